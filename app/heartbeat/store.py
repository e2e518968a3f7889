"""The record of beats, and of the facts that have been dealt with."""

import json
from collections.abc import Collection
from dataclasses import asdict, fields
from datetime import datetime, timedelta
from typing import Any, Literal

from sqlalchemy import ColumnElement, delete, func, select, update
from sqlalchemy.dialects.sqlite import insert

from app.base.database import Transaction
from app.heartbeat.beat import Beat
from app.heartbeat.rhythm import DEADLINE_KEY
from app.heartbeat.tables import beats, facts

State = Literal["settled", "judging", "open"]
"""One is `open` again when the model gave no usable answer."""
BEATS_KEPT = 1000
FACTS_KEPT = timedelta(days=30)
JUDGING_LASTS = timedelta(minutes=15)
"""After that, the process that was asking the model is taken to have died."""
MOST_BAD_ANSWERS = 3
_FIELDS = tuple(field.name for field in fields(Beat))


def save_beat(tx: Transaction, beat: Beat) -> None:
    row = asdict(beat) | {name: json.dumps(getattr(beat, name), ensure_ascii=False) for name in ("facts", "context")}
    tx.execute(insert(beats).on_conflict_do_update(index_elements=["id"], set_=row), row)
    tx.execute(delete(beats).where(beats.c.seq <= select(func.max(beats.c.seq)).scalar_subquery() - BEATS_KEPT))


def newest_beats(tx: Transaction, *where: ColumnElement[bool], limit: int | None) -> list[Beat]:
    query = select(*(beats.c[name] for name in _FIELDS)).where(*where).order_by(beats.c.seq.desc()).limit(limit)
    return [_beat_of(row._asdict()) for row in tx.execute(query)]


def _beat_of(stored: dict[str, Any]) -> Beat:
    stored.update(facts=tuple(json.loads(stored["facts"])), context=json.loads(stored["context"]))
    return Beat(**stored)


def taken(tx: Transaction, keys: Collection[str], now: datetime) -> set[str]:
    """Those that are settled, or that a model is judging."""
    if not keys:
        return set()
    judging = (facts.c.state == "judging") & facts.c.at.between(now - JUDGING_LASTS, now + JUDGING_LASTS)
    return set(tx.execute(select(facts.c.key).where(_among(keys), (facts.c.state == "settled") | judging)).scalars())


def mark(tx: Transaction, keys: Collection[str], state: State, now: datetime) -> None:
    statement = insert(facts).on_conflict_do_update(index_elements=["key"], set_={"state": state, "at": now})
    tx.execute_many(statement, [{"key": key, "state": state, "at": now, "bad_answers": 0} for key in keys])


def note_bad_answer(tx: Transaction, keys: Collection[str]) -> bool:
    """Each such answer is paid for, so the facts are given up in the end. True if any now was."""
    tx.execute(update(facts).where(_among(keys)).values(bad_answers=facts.c.bad_answers + 1))
    hopeless = update(facts).where(_among(keys), facts.c.bad_answers >= MOST_BAD_ANSWERS)
    return bool(tx.execute(hopeless.values(state="settled")).rowcount)


def prune_facts(tx: Transaction, still_true: Collection[str], now: datetime) -> None:
    old = (facts.c.at < now - FACTS_KEPT, ~_among(still_true), facts.c.key.not_in(select(DEADLINE_KEY)))
    tx.execute(delete(facts).where(*old))


def _among(keys: Collection[str]) -> ColumnElement[bool]:
    return facts.c.key.in_(select(func.json_each(json.dumps(list(keys))).table_valued("value").c.value))
