"""How well a turn or a memory answers a question: a weighted sum of signs."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from datetime import datetime
from operator import mul
from typing import NamedTuple

from app.memory.recall.matches import TOLD_WITHIN, Term
from app.memory.recall.question import Question

CLOSE, WIDE = 2, 8
"""Turns to either side."""
TURNS_HALF_LIFE_DAYS, MEMORIES_HALF_LIFE_DAYS = 90, 180
USUAL_LENGTH = 600
RELATED = 0.25
"""The likeness from which something is worth showing though it has none of the words."""


class Signs(NamedTuple):
    """Those of words are the weights of the question's words that are there, and those of meaning are cosines."""

    words: float = 0
    words_in_question_before: float = 0
    words_close_by: float = 0
    words_in_wide_window: float = 0
    meaning: float = 0
    meaning_close_by: float = 0
    named_speaker: float = 0
    in_period: float = 0
    soon_after_period: float = 0
    asks: float = 0
    tells_when: float = 0
    holds_a_name: float = 0
    opens_conversation: float = 0


WEIGHTS = Signs(1.2, 1.3, 1.1, 1.5, 3.6, 6.3, 2.7, 5.0, 2.8, -1.1, 2.0, 0.6, 0.6)
"""Fitted by `benchmarks/recall.py`. The rest are set by judgement, since its conversations cannot tell them."""
BARE_QUESTION, STOCK_REPLY, LONG_WINDED, FRESH_TURN = -6.5, -2.5, -1.0, 0.3
A_MEMORY, IMPORTANCE, PINNED, FRESH_MEMORY, MEMORY_IN_PERIOD = 1.5, 2.0, 1.0, 0.8, 2.0


class Said(NamedTuple):
    """What is known of a turn without reading it."""

    key: int
    place: int
    at: datetime
    role: str
    speaker: frozenset[str]
    """The words of the name."""
    asks: float
    names: bool
    dated: bool
    length: int
    stock: bool
    """A reply in Kith's own words, which only repeats what was said or found."""


class Scored(NamedTuple):
    score: float
    key: int
    signs: Signs


def rank_turns(
    question: Question, terms: Sequence[Term], said: Mapping[int, Said], likeness: Mapping[int, float], now: datetime
) -> list[Scored]:
    """Without those that have nothing to do with the question."""
    found = {key: _words_at(key, terms) for key in said}
    meaning = {key: likeness.get(key, _guessed_likeness(found[key][0])) for key in said}
    # A question that was asked before is very like this one, and that says nothing of the turns around it.
    lent = {key: each for key, each in meaning.items() if said[key].asks < 1}
    needs_context = len(question.words) + len(question.speakers) > 1 and any(term.keys for term in terms)
    scored = []
    for key, turn in said.items():
        own, before, close, wide = found[key]
        signs = Signs(
            own,
            before if key - 1 in said and said[key - 1].asks else 0,
            close,
            wide,
            meaning[key],
            max(meaning[key], *[lent.get(near, 0) for near in range(key - CLOSE, key + CLOSE + 1)]),
            _named(question, turn),
            *_in_and_after(question, turn.at),
            turn.asks,
            turn.dated and question.asks_when,
            turn.names,
            3 / (2 + turn.place),
        )
        by_itself = own or signs.words_in_question_before or likeness.get(key, 0) >= RELATED
        by_context = needs_context and (close or (likeness and signs.meaning_close_by >= RELATED))
        by_who_or_when = signs.in_period or (question.speakers and signs.named_speaker)
        if by_itself or by_context or by_who_or_when:
            scored.append(Scored(sum(map(mul, signs, WEIGHTS)) + _standing(turn, now), key, signs))
    return scored


def rank_memory(
    question: Question,
    terms: Sequence[Term],
    key: int,
    likeness: float | None,
    *,
    at: datetime,
    importance: float,
    pinned: bool,
    now: datetime,
) -> Scored | None:
    """As a turn that is its own context."""
    own, in_period = _words_at(key, terms)[0], _in_and_after(question, at)[0]
    if not (own or (likeness or 0) >= RELATED or (in_period and not question.words)):
        return None
    meaning = _guessed_likeness(own) if likeness is None else likeness
    signs = Signs(own, 0, own, own, meaning, meaning)
    standing = A_MEMORY + IMPORTANCE * (importance - 0.5) + PINNED * pinned + MEMORY_IN_PERIOD * in_period
    freshness = FRESH_MEMORY * _freshness(at, now, MEMORIES_HALF_LIFE_DAYS)
    return Scored(sum(map(mul, signs, WEIGHTS)) + standing + freshness, key, signs)


def as_share(score: float) -> float:
    """From 0 to 1, in the same order."""
    return round(1 / (1 + math.exp((8 - score) / 4)), 4)


def _words_at(key: int, terms: Sequence[Term]) -> tuple[float, float, float, float]:
    """In the entry, only in the one before it, close by, and in the wide window."""
    own = before = close = wide = 0.0
    for _, weight, keys, _ in terms:
        if near := keys[bisect_left(keys, key - WIDE) : bisect_right(keys, key + WIDE)]:
            wide += weight
            if key in near:
                own += weight
            elif key - 1 in near:
                before += weight
            if near[bisect_left(near, key - CLOSE) : bisect_right(near, key + CLOSE)]:
                close += weight
    return own, before, close, wide


def _guessed_likeness(words: float) -> float:
    """For an entry that has no vector, so that it can be ranked among those that have."""
    return 0.1 + 0.2 * words


def _named(question: Question, turn: Said) -> float:
    """In "what did Ann tell Bob?" the first is the likelier."""
    if question.speakers:
        return 1 if question.speakers[0] in turn.speaker else 0.5 * (not turn.speaker.isdisjoint(question.speakers))
    return 0.5 * (turn.role == question.role)


def _in_and_after(question: Question, at: datetime) -> tuple[bool, bool]:
    if not question.period:
        return False, False
    first, end = question.period
    return first <= at < end, end <= at < end + TOLD_WITHIN


def _standing(turn: Said, now: datetime) -> float:
    return (
        BARE_QUESTION * (turn.asks == 1)
        + STOCK_REPLY * turn.stock
        + LONG_WINDED * math.log(max(1, turn.length / USUAL_LENGTH))
        + FRESH_TURN * _freshness(turn.at, now, TURNS_HALF_LIFE_DAYS)
    )


def _freshness(at: datetime, now: datetime, half_life_days: int) -> float:
    return math.pow(0.5, max(0, (now - at).total_seconds()) / 86400 / half_life_days)
