"""What a turn's sentences do, and which of them stand for it in a search by meaning."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from app.memory.recall.words import STOP_WORDS
from app.when.wording import WEEKDAY_NAMES

LONGEST_READ = 1500
LONGEST_QUESTION = 400
FEW_WORDS = 10

_BETWEEN = re.compile(r"(?<=[.!?])\s+|(?<=[\u3002\uff01\uff1f])|\n+")
# People leave the mark out, above all in quick-ask.
_UNMARKED_QUESTION = re.compile(
    r"(?:(?:wh(?:at|ere|en|o|y|ich)|how)(?:['\u2019]?s|(?: \w+)? (?:is|are|was|were|do|does|did|have|has|can|should))"
    r"|(?:did|do|does|have|can|could) (?:i|you|we)) [^.!]*",
    re.IGNORECASE,
)
# After a word in lower case, which leaves out the start of a sentence and "Hey Ann".
_PROPER_NAME = re.compile(r'\b(?!thanks |you )[a-z]+ ["\u201c]?[A-Z][a-z]')
_A_TIME = re.compile(
    rf"\b(?:yesterday|today|tonight|tomorrow|ago|last|next|week|weekend|month|year|recently|{'|'.join(WEEKDAY_NAMES)})\b",
    re.IGNORECASE,
)
_TRIMMINGS = re.compile(r"['\u2019](?:s|m|re|ve|ll|d)\b|[,!\"()-]|\.(?= |$)")
_SAY_NOTHING = STOP_WORDS - {"i", "my", "not"}


class Traits(NamedTuple):
    asks: float
    """The share of it that is questions."""
    names: bool
    dated: bool


def traits(text: str) -> Traits:
    told, asked = _told_and_asked(text)
    share = len("".join(asked)) / (len("".join(told + asked)) or 1)
    return Traits(share, bool(_PROPER_NAME.search(text)), bool(_A_TIME.search(text)))


def passage(text: str, before: str, speakers: Iterable[str]) -> str:
    """What it tells, after what the turn before it asked: "Since May" means little alone.

    Its own questions go to the next turn. The speakers' names go, as they would make all greetings alike.
    """
    told, asked = _told_and_asked(text)
    whole = " ".join([" ".join(_told_and_asked(before)[1])[-LONGEST_QUESTION:], *told] if told else asked)
    if names := "|".join(re.escape(name) for name in sorted(speakers) if name[:1].isupper()):
        return re.sub(rf",? ?\b(?:{names})\b", "", whole).strip() or text[:LONGEST_READ]
    return whole.strip() or text[:LONGEST_READ]


def terse(text: str) -> str:
    """Half the tokens, which MiniLM embeds in half the time and finds just as well. A short text has none to spare."""
    if text.count(" ") < FEW_WORDS:
        return text
    return " ".join(word for word in _TRIMMINGS.sub(" ", text).split() if word.lower() not in _SAY_NOTHING) or text


def _told_and_asked(text: str) -> tuple[list[str], list[str]]:
    told: list[str] = []
    asked: list[str] = []
    for sentence in filter(None, _BETWEEN.split(text.strip()[:LONGEST_READ])):
        asks = sentence.endswith(("?", "\uff1f", "?!")) or _UNMARKED_QUESTION.fullmatch(sentence)
        (asked if asks else told).append(sentence)
    return told, asked
