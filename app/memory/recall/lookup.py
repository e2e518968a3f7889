"""The two readings of the database that make a search: for leads, and for a closer look at them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from heapq import nlargest
from typing import Literal

from sqlalchemy import select, text

from app.base.database import Transaction
from app.memory.recall import word_index, words
from app.memory.recall.hit import Hit
from app.memory.recall.matches import Effort, Matches, Term, match
from app.memory.recall.question import Question, Span, read_question
from app.memory.recall.ranking import CLOSE, Said, Scored, as_share, rank_memory, rank_turns
from app.memory.recall.sureness import is_sure
from app.memory.recall.tables import PLACE_BITS, entries
from app.memory.recall.word_index import MEMORIES, TURNS
from app.when.reading import Context

Only = Literal["memory", "turn"] | None

_ENTRIES = "json_each(:keys) k CROSS JOIN recall_entries e ON e.key = k.value"
_SAID = text(
    f"""SELECT e.key, e.at, t.role, t.speaker, e.asks, e.names, e.dated, length(e.words), t.by_model
    FROM {_ENTRIES} CROSS JOIN turns t ON t.seq = e.turn CROSS JOIN conversations c ON c.seq = e.key >> {PLACE_BITS}
    WHERE e.words != '' AND (c.kind != 'job' OR coalesce(c.assistant_id = :assistant, 1))"""
)
_TURNS = text(
    f"""SELECT e.key, t.id, t.ref, t.text, t.conversation_id, t.speaker, t.outside_through
    FROM {_ENTRIES} CROSS JOIN turns t ON t.seq = e.turn"""
)
_MEMORIES = text(
    f"""SELECT e.key, e.at, m.id, m.text, m.importance, m.pinned, m.conversation_id
    FROM {_ENTRIES} CROSS JOIN memories m ON m.seq = -e.key WHERE coalesce(m.assistant_id = :assistant, 1)"""
)


@dataclass(frozen=True, slots=True)
class Leads:
    question: Question
    memories: Matches
    turns: Matches


def find_leads(tx: Transaction, query: str, context: Context, only: Only, effort: Effort) -> Leads:
    def is_speaker(word: str) -> bool:
        return only != "memory" and bool(word_index.holding(tx, words.SPEAKER_MARK + word, TURNS, most=1))

    def anything_during(span: Span) -> bool:
        return bool(
            tx.execute(select(entries.c.key).where(entries.c.at >= span[0], entries.c.at < span[1]).limit(1)).first()
        )

    question, nothing = read_question(query, context, is_speaker, anything_during), Matches([], [])
    return Leads(
        question,
        nothing if only == "turn" else match(tx, question, MEMORIES, effort._replace(leads=3 * effort.leads)),
        nothing if only == "memory" else match(tx, question, TURNS, effort),
    )


def best_hits(
    tx: Transaction, leads: Leads, likeness: Mapping[int, float], *, assistant_id: str | None, limit: int, now: datetime
) -> list[Hit]:
    """`likeness` has the cosine of each entry that was compared by meaning."""
    found = _memory_hits(tx, leads, likeness, assistant_id, limit, now)
    said = turns_said(tx, leads, likeness, assistant_id)
    best = nlargest(limit, rank_turns(leads.question, leads.turns.terms, said, likeness, now))
    rows = {row.key: row for row in tx.execute(_TURNS, {"keys": _listed(each.key for each in best)})} if best else {}
    for scored in best:
        row, turn = rows[scored.key], said[scored.key]
        hit = Hit(
            row.id,
            row.ref,
            row.text,
            turn.at,
            as_share(scored.score),
            "turn",
            row.conversation_id,
            row.speaker or turn.role,
            outside=row.outside_through is not None,
            sure=_answers(leads, turn, row.text, scored, likeness.get(turn.key)),
        )
        found.append((scored.score, hit))
    return [hit for _, hit in nlargest(limit, found, key=lambda each: each[0])]


def turns_said(
    tx: Transaction, leads: Leads, likeness: Mapping[int, float], assistant_id: str | None
) -> dict[int, Said]:
    """The leads, their neighbours and what was compared, as far as that assistant may see them."""
    keys = {lead + step for lead in leads.turns.leads for step in range(-CLOSE, CLOSE + 1)}
    if not (keys := keys | {key for key in likeness if key > 0}):
        return {}
    name_of, moment = cache(lambda speaker: frozenset(words.split(speaker or ""))), cache(_moment)
    rows = tx.execute(_SAID, {"keys": _listed(keys), "assistant": assistant_id}).all()
    return {
        key: Said(
            key,
            key % 2**PLACE_BITS,
            moment(at),
            role,
            name_of(speaker),
            asks,
            names,
            dated,
            length,
            stock=role == "assistant" and not (by_model or speaker),
        )
        for key, at, role, speaker, asks, names, dated, length, by_model in rows
    }


def _memory_hits(
    tx: Transaction, leads: Leads, likeness: Mapping[int, float], assistant_id: str | None, limit: int, now: datetime
) -> list[tuple[float, Hit]]:
    if not (keys := {*leads.memories.leads, *(key for key in likeness if key < 0)}):
        return []
    question, terms, ranked = leads.question, leads.memories.terms, []
    for row in tx.execute(_MEMORIES, {"keys": _listed(keys), "assistant": assistant_id}).all():
        standing = {"at": _moment(row.at), "importance": row.importance, "pinned": row.pinned}
        if scored := rank_memory(question, terms, row.key, likeness.get(row.key), now=now, **standing):
            ranked.append((scored.score, -row.key, row))
    found = []
    for score, _, row in nlargest(limit, ranked):
        sure = is_sure(question, row.text, _held(terms, row.key), likeness.get(row.key), memory=True)
        hit = Hit(row.id, None, row.text, _moment(row.at), as_share(score), "memory", row.conversation_id, sure=sure)
        found.append((score, hit))
    return found


def _answers(leads: Leads, turn: Said, said: str, scored: Scored, likeness: float | None) -> bool:
    question, signs = leads.question, scored.signs
    if turn.asks == 1 or turn.stock:
        return False
    if (question.period and not signs.in_period) or (question.speakers and not signs.named_speaker):
        return False
    # A reply's vector holds the question before it, so "I have no idea" can be very like that question.
    likeness = None if signs.words_in_question_before else likeness
    return not question.words or is_sure(question, said, _held(leads.turns.terms, turn.key), likeness, memory=False)


def _held(terms: Iterable[Term], key: int) -> set[str]:
    return {term.word for term in terms if term.exact and term.is_at(key)}


def _listed(keys: Iterable[int]) -> str:
    return json.dumps(sorted(keys))


def _moment(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds / 1000, UTC)
