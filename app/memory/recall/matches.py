"""Where a question's words and days occur, and which entries are therefore worth a closer look."""

import json
import math
from bisect import bisect_left
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import text

from app.base.database import Transaction
from app.memory.recall import word_index
from app.memory.recall.question import Question
from app.memory.recall.word_index import MEMORIES, TURNS
from app.memory.recall.words import SPEAKER_MARK

ASIDE = 0.2
"""What a speaker's name or a word of time counts for as a word that was said."""
SHORTEST_BEGINNING = 3
STRETCH_BITS = 3
LOOKED_AT = 10
"""Times as many entries as there are to be leads."""
TOLD_WITHIN = timedelta(days=8)
"""People tell of a day for about a week after it."""

_HOW_MANY = {
    MEMORIES: text("SELECT -min(key) FROM recall_entries"),
    TURNS: text("SELECT max(turn) FROM recall_entries"),
}
_DURING = text(
    """SELECT json_group_array(key) FROM (SELECT key FROM recall_entries INDEXED BY ix_recall_entries_at
    WHERE at >= :first AND at < :end AND (key < 0) = :memories ORDER BY at DESC LIMIT :most)"""
)


class Effort(NamedTuple):
    keys: int
    """Read from the index, for all the words together. Of a word that has more, the latest count."""
    added_up: int
    """Of those, from the rarest word on. A commoner word only adds to what the rarer ones found."""
    leads: int


THOROUGH = Effort(keys=100_000, added_up=4000, leads=28)
HURRIED = Effort(keys=5000, added_up=800, leads=10)


class Term(NamedTuple):
    word: str
    weight: float
    keys: list[int]
    """In rising order."""
    exact: bool = True
    """False for a word that only begins like those that were found."""

    def is_at(self, key: int) -> bool:
        place = bisect_left(self.keys, key)
        return self.keys[place : place + 1] == [key]


@dataclass(frozen=True, slots=True)
class Matches:
    terms: list[Term]
    leads: list[int]


def match(tx: Transaction, question: Question, among: range, effort: Effort) -> Matches:
    if (total := tx.execute(_HOW_MANY[among]).scalar() or 0) <= 0:
        return Matches([], [])
    shares = dict.fromkeys(question.time_words, ASIDE) | dict.fromkeys(question.words, 1.0)
    shares |= dict.fromkeys(question.speakers, ASIDE if among == TURNS and question.words else 1.0)
    if among == TURNS and not question.words:
        shares |= {SPEAKER_MARK + name: ASIDE for name in question.speakers}
    terms = []
    for word, share in shares.items():
        most = math.ceil(effort.keys * share**2 / len(shares))
        keys, exact = word_index.holding(tx, word, among, most=most), True
        if not keys and len(word) >= SHORTEST_BEGINNING and question.text.lower().endswith(word):
            # The stemmer would turn a last y into i.
            keys, exact = word_index.holding(tx, word.removesuffix("y"), among, most=most, prefix=True), False
        terms.append(Term(word, share * _rarity(keys, total, cut=len(keys) == most and among == TURNS), keys, exact))
    # As a vector of length 1, or less if it has nothing but asides.
    length = math.hypot(*(term.weight / shares[term.word] ** (not question.words) for term in terms)) or 1
    terms = [term._replace(weight=term.weight / length) for term in terms]
    return Matches(terms, _leads(terms + _during(tx, question, among, effort), among, effort))


def _rarity(keys: list[int], total: int, *, cut: bool) -> float:
    """BM25's, as if there were a few more entries, so that a word of the only memory is not taken for a common one."""
    holding = min(total, len(keys) * keys[-1] / (keys[-1] - keys[0] + 1)) if cut else len(keys)
    total = max(total, len(keys)) + 20
    return math.log(1 + (total - holding + 0.5) / (holding + 0.5))


def _during(tx: Transaction, question: Question, among: range, effort: Effort) -> list[Term]:
    """The period, and the days after it, as if each were a word."""
    if not question.period:
        return []
    first, end = question.period
    found = []
    for weight, span in ((1.0, (first, end)), (0.6, (end, end + TOLD_WITHIN))):
        since, until = (round(moment.timestamp() * 1000) for moment in span)
        values = {"first": since, "end": until, "memories": among == MEMORIES, "most": effort.keys // 4}
        found.append(Term("", weight, sorted(json.loads(tx.execute(_DURING, values).scalar_one()))))
    return found


def _leads(terms: list[Term], among: range, effort: Effort) -> list[int]:
    """By the words of the entry, and then of the stretch of conversation that it lies in. The latest among equals."""
    own: dict[int, float] = {}
    stretches: dict[int, float] = {}
    room, bits = effort.added_up, STRETCH_BITS if among == TURNS else 0
    for term in sorted(terms, key=lambda term: len(term.keys)):
        keys = term.keys[-room:] if room > 0 else []
        if len(keys) < len(term.keys):
            keys += own.keys() & term.keys
        room -= len(term.keys)
        _add(own, keys, term.weight)
        _add(stretches, [key >> bits for key in keys], term.weight)
    likely = sorted(sorted(own, key=abs), key=own.__getitem__)[-LOOKED_AT * effort.leads :]
    return sorted(likely, key=lambda key: own[key] + stretches[key >> bits])[-effort.leads :]


def _add(sums: dict[int, float], keys: list[int], weight: float) -> None:
    """Python itself loops only over those that were there already."""
    added = dict.fromkeys(keys, weight)
    for key in added.keys() & sums.keys():
        added[key] += sums[key]
    sums |= added
