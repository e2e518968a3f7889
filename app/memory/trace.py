"""How the words of something forgotten are recognised in other text, and cut out of it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import ceil

from app.memory.words import gist, pieces, sentences, telling

GONE = "[forgotten]"
SAYS_IT = 0.75
"""The share of its words that a sentence anywhere must hold."""
FEWEST_TO_SHARE = 3
ANCHORS = 3
# Letters with digits, or a long number. An hour, an ordinal, a measure and a year are none.
_CODE = re.compile(r"(?!\d+(?:[ap]m|st|nd|rd|th|m?g|kg|km|cm|ml|min)$|(?:19|20)\d\d$|\d+00$)(?=.*\d)[a-z\d]{4,}")


@dataclass(frozen=True, slots=True)
class _One:
    words: frozenset[str]
    gist: str


class Trace:
    def __init__(self, texts: Iterable[str]) -> None:
        texts = [text for text in texts if text]
        parts = dict.fromkeys(part for text in texts for part in (text, *sentences(text)))
        self._each = [_One(words, gist(part)) for part in parts if (words := telling(part)) or part in texts]
        self._words = frozenset(word for each in self._each for word in each.words)
        self._codes = frozenset(filter(_CODE.fullmatch, self._words))
        names = (name for text in texts for name in re.findall(r"(?<=\w )[A-Z]\w+", text))
        self._rare = self._codes | telling(" ".join(names))
        self.anchors = sorted({anchor for part in parts for anchor in _anchors(part)} | self._codes)
        """Text that `says` it holds one of these, short of another spelling."""

    def touches(self, text: str) -> bool:
        """One word is enough, where the text is known to be about it."""
        return not self._words.isdisjoint(telling(text)) or self._is_said(text)

    def echoes(self, text: str) -> bool:
        """For an exchange in which a model had it in view."""
        held = telling(text)
        shared = any(each.words and len(held & each.words) >= min(len(each.words), 2) for each in self._each)
        return shared or not self._rare.isdisjoint(held) or self.says(text)

    def says(self, text: str) -> bool:
        """For any text at all, and so it takes nearly the whole of it in one sentence."""
        return any(map(self._is_said, sentences(text)))

    def cut(self, text: str, *, closely: bool) -> str:
        """Without the sentences that say it or, `closely`, those that touch it."""
        unwanted: Callable[[str], bool] = self.touches if closely else self._is_said
        kept = [GONE if part.strip() and unwanted(part) else part for part in pieces(text)]
        return re.sub(rf"{re.escape(GONE)}(?:\s*{re.escape(GONE)})+", GONE, "".join(kept))

    def _is_said(self, sentence: str) -> bool:
        held = telling(sentence)
        return not self._codes.isdisjoint(held) or any(
            len(held & each.words) >= ceil(SAYS_IT * len(each.words))
            if len(each.words) >= FEWEST_TO_SHARE
            else each.words <= held and f" {each.gist} " in f" {gist(sentence)} "
            for each in self._each
        )


def _anchors(text: str) -> list[str]:
    """The longest words as they were written, less any ending."""
    written = re.findall(r"[^\W_]+", text)
    found = []
    for word in sorted(filter(telling, written), key=len, reverse=True)[:ANCHORS] or written[:1]:
        root = min(telling(word), default=word)
        found.append(root if word.lower().startswith(root) else word[:4])
    return found
