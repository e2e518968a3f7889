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
# An hour, an ordinal, a measure, a year and a round sum are no code.
_NUMBERED = re.compile(r"(?!\d+(?:[ap]m|st|nd|rd|th|m?g|kg|km|cm|ml|min)$|(?:19|20)\d\d$|\d+00$)(?=.*\d)[a-z\d]{4,}")
_OF_A_SECRET = re.compile(r"\b(?:pass(?:word|code|phrase)|pin|code|key|token)\b", re.IGNORECASE)
DIGITS_IN_A_CODE = 3


@dataclass(frozen=True, slots=True)
class _One:
    words: frozenset[str]
    gist: str

    def is_in(self, sentence: str, held: frozenset[str]) -> bool:
        """The shorter it is, the more exactly it must stand there."""
        if len(self.words) >= FEWEST_TO_SHARE:
            return len(held & self.words) >= ceil(SAYS_IT * len(self.words))
        if not (self.words and self.words <= held):
            return False
        return f" {self.gist} " in f" {gist(sentence)} " if " " in self.gist else self.gist == gist(sentence)


class Trace:
    def __init__(self, texts: Iterable[str]) -> None:
        texts = [text for text in texts if text]
        # A "Thanks." inside a longer text is no trace of it.
        long = (part for text in texts for part in sentences(text) if len(telling(part)) > 1)
        parts = dict.fromkeys([*texts, *long])
        self._each = [_One(telling(part), gist(part)) for part in parts]
        self._words = frozenset(word for each in self._each for word in each.words)
        numbered, secret = frozenset(filter(_NUMBERED.fullmatch, self._words)), any(map(_OF_A_SECRET.search, texts))
        self._codes = frozenset(word for word in numbered if secret or sum(map(str.isdigit, word)) >= DIGITS_IN_A_CODE)
        names = (name for text in texts for name in re.findall(r"(?<=\w )[A-Z]\w+", text))
        self._rare = numbered | telling(" ".join(names))
        self.anchors = sorted({anchor for part in parts for anchor in _anchors(part)} | self._codes)
        """Text that `says` it holds one of these, short of another spelling."""

    def touches(self, text: str) -> bool:
        """One word is enough, where the text is known to be about it."""
        return not self._words.isdisjoint(telling(text))

    def echoes(self, text: str, *, asked: str) -> bool:
        """For an exchange in which a model had it in view: whether it brought in what the user had not said."""
        held = telling(text)
        brought = held - telling(asked)
        shared = any(brought & each.words and len(held & each.words) >= min(len(each.words), 2) for each in self._each)
        return shared or not self._rare.isdisjoint(brought)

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
        return not self._codes.isdisjoint(held) or any(each.is_in(sentence, held) for each in self._each)


def _anchors(text: str) -> list[str]:
    """The longest words as they were written, less any ending."""
    written = re.findall(r"[^\W_]+", text)
    found = []
    for word in sorted(filter(telling, written), key=len, reverse=True)[:ANCHORS] or written[:1]:
        root = min(telling(word), default=word)
        found.append(root if word.lower().startswith(root) else word[:4])
    return found
