"""What has happened that bears on a mood, read from what the other parts have stored."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise

from sqlalchemy import bindparam, select

from app.base import journal
from app.base.database import Transaction
from app.growth.mood.rules import Sign, sign_of
from app.memory import lately
from app.memory.on_record import Talk
from app.memory.words import telling, topics_in
from app.sources import past_ratings

TOPIC, JOKE = "topic", "joke"
FEWEST_WORDS, MOST_PHRASES, LONGEST_WORD = 4, 4, 24
_THANKS = re.compile(r"(?<!no )\b(?:thanks?|thx|cheers|appreciate\w*)\b", re.IGNORECASE)
_LAUGH = re.compile(
    r"(?i)\b(?:a?(?:ha){2,}h?|(?:he){2,}|lol|lmao)\b|[:;]-?[)D](?!\w)|[\U0001f600-\U0001f60e\U0001f923]"
)
# Such a message may yet become a private task, or be a request to forget.
_NOT_SHARED = re.compile(r"\b(?:remind\w*|remember|forget|private\w*|secret|password)\b", re.IGNORECASE)
_ENTRIES = journal.view.c
_DECIDED = select(_ENTRIES.at, _ENTRIES.kind).where(
    _ENTRIES.at >= bindparam("since"),
    _ENTRIES.at < bindparam("before"),
    (_ENTRIES.kind == "approved") | (_ENTRIES.kind == "denied"),
)


def verdicts(tx: Transaction, since: datetime, before: datetime) -> list[tuple[datetime, str | None, Sign]]:
    """Ratings and decided approvals, each with the assistant that it is for. None is the primary."""
    return [
        *((at, whose, sign_of(rating)) for at, whose, rating in lately.rated(tx, since, before)),
        *((each.at, None, sign_of(each.rating)) for each in past_ratings.given(tx, since, before)),
        *((at, None, kind) for at, kind in tx.execute(_DECIDED, {"since": since, "before": before})),
    ]


def signs_in(talk: Talk) -> Iterator[Sign]:
    yield "message"
    if talk.task_ids:
        yield "task"
    if talk.said.endswith("?"):
        yield "question"
    if _THANKS.search(talk.said):
        yield "thanks"
    if _LAUGH.search(talk.said):
        yield "laugh"


def mentioned_in(said: str) -> Iterator[tuple[str, str, str]]:
    """The kind, the key and the words of each. A joke is two telling words in a row, said with a laugh."""
    if _NOT_SHARED.search(said):
        return
    if _LAUGH.search(said):
        clauses = (re.findall(r"[^\W\d_]+", each) for each in re.split(r"[.,!?;:]", _LAUGH.sub(".", said)))
        pairs = [pair for words in clauses for pair in pairwise(words) if all(map(_tells, pair))]
        yield from ((JOKE, words.casefold(), words) for words in map(" ".join, pairs[:MOST_PHRASES]))
    elif len(said.split()) >= FEWEST_WORDS:
        yield from ((TOPIC, min(telling(word)), word) for word in topics_in([said]))


def _tells(word: str) -> bool:
    return len(word) <= LONGEST_WORD and bool(topics_in([word]))
