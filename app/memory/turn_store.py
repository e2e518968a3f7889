"""The tables of conversations and their turns."""

import json
from collections.abc import Sequence
from dataclasses import asdict, fields
from datetime import datetime
from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Float,
    ForeignKey,
    Index,
    Integer,
    Row,
    Table,
    Text,
    and_,
    insert,
    select,
    text,
    update,
)

from app.base.database import Instant, Transaction, metadata
from app.base.errors import NotFound
from app.memory.turn import Call, Spoke, Thread, Turn

conversations = Table(
    "conversations",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("started_at", Instant, nullable=False),
    Column("last_at", Instant, nullable=False, index=True),
    Column("state", Text, nullable=False),
    Column("ended_at", Instant),
    Column("assistant_id", Text),
    Column("off_record", Boolean, nullable=False),
    Column("exchanges", Integer, nullable=False),
    Column("digest", Text, nullable=False),
    Column("digest_through", Integer, nullable=False),
    Column("summary", Text, nullable=False),
    Column("topics", Text, nullable=False),
    Column("summarised_through", Integer, nullable=False),
    Index(None, "kind", unique=True, sqlite_where=text("kind = 'main' AND state = 'open'")),
)

turns = Table(
    "turns",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("conversation_id", ForeignKey("conversations.id", ondelete="CASCADE"), nullable=False),
    Column("exchange", Integer, nullable=False),
    Column("at", Instant, nullable=False, index=True),
    Column("role", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("speaker", Text),
    Column("ref", Text),
    Column("by_model", Boolean, nullable=False),
    Column("reasoning", Text, nullable=False),
    Column("call", Text),
    Column("outside_through", Integer),
    Column("note", Text, nullable=False),
    Column("cost", Float, nullable=False),
    Column("rating", Integer),
    Column("task_id", Text),
    Column("memory_ids", Text, nullable=False),
    Column("via", Text),
    Index(None, "conversation_id", "exchange"),
    Index(None, "state", sqlite_where=text("state = 'running'")),
    # An index knows a turn by its number, which must therefore never pass to another.
    sqlite_autoincrement=True,
)

TRUSTED_TALK = and_(turns.c.by_model, turns.c.outside_through.is_(None), turns.c.role != "tool", turns.c.text != "")
"""What the user and a model said to each other with no outside text in view."""
_THREAD_FIELDS = tuple(field.name for field in fields(Thread))
_TURN_FIELDS = tuple(field.name for field in fields(Turn))
_Row = Row[*tuple[Any, ...]]


def thread_of(row: _Row) -> Thread:
    stored: dict[str, Any] = {name: row._mapping[name] for name in _THREAD_FIELDS}
    stored["topics"] = tuple(json.loads(row.topics))
    return Thread(**stored)


def turn_of(row: _Row) -> Turn:
    """From a row of the whole table."""
    stored: dict[str, Any] = dict(zip(_TURN_FIELDS, row[1:], strict=True))
    stored["memory_ids"] = tuple(stored["memory_ids"].split())
    if stored["call"]:
        call = json.loads(stored["call"])
        stored["call"] = Call(**call | {name: tuple(call[name]) for name in ("addresses", "sources")})
    return Turn(**stored)


def threads(tx: Transaction, *where: ColumnElement[bool], limit: int | None = None, offset: int = 0) -> list[Thread]:
    """The latest first."""
    query = select(conversations).where(*where).order_by(conversations.c.last_at.desc(), conversations.c.seq.desc())
    return [thread_of(row) for row in tx.execute(query.limit(limit).offset(offset))]


def find_thread(tx: Transaction, conversation_id: str) -> Thread | None:
    return next(iter(threads(tx, conversations.c.id == conversation_id)), None)


def thread(tx: Transaction, conversation_id: str) -> Thread:
    if not (found := find_thread(tx, conversation_id)):
        raise NotFound(f"There is no conversation {conversation_id[:40]!r}.", "`kith history list` shows the ids.")
    return found


def lasting(tx: Transaction) -> Thread | None:
    row = tx.execute(select(conversations).where(text("kind = 'main' AND state = 'open'"))).first()
    return thread_of(row) if row else None


def add_threads(tx: Transaction, new: Sequence[Thread]) -> None:
    rows = [
        {name: getattr(each, name) for name in _THREAD_FIELDS} | {"topics": json.dumps(each.topics)} for each in new
    ]
    tx.execute_many(insert(conversations), rows)


def change_thread(tx: Transaction, conversation_id: str, **values: object) -> None:
    values |= {"topics": json.dumps(values["topics"])} if "topics" in values else {}
    tx.execute(update(conversations).filter_by(id=conversation_id).values(values))


def turns_of(
    tx: Transaction,
    conversation_id: str,
    *where: ColumnElement[bool],
    after: int = 0,
    through: int | None = None,
    **having: object,
) -> list[Turn]:
    """Those of the exchanges after that one, in order. `having` gives values that their fields must have."""
    query = select(turns).filter_by(conversation_id=conversation_id, **having).where(turns.c.exchange > after, *where)
    query = query if through is None else query.where(turns.c.exchange <= through)
    return [turn_of(row) for row in tx.execute(query.order_by(turns.c.exchange, turns.c.seq))]


def by_model_or_since(exchange: int) -> ColumnElement[bool]:
    return turns.c.by_model | (turns.c.exchange >= exchange)


def beginnings(tx: Transaction, conversation_id: str, *, since: datetime) -> list[tuple[int, datetime]]:
    """When each exchange began, in order."""
    asked = select(turns.c.exchange, turns.c.at).filter_by(conversation_id=conversation_id, role="user")
    return [(exchange, at) for exchange, at in tx.execute(asked.where(turns.c.at >= since).order_by(turns.c.exchange))]


def last_run_of(tx: Transaction, task_id: str) -> list[Turn]:
    asked = select(turns.c.conversation_id).filter_by(task_id=task_id, role="user")
    return turns_of(tx, tx.execute(asked.order_by(turns.c.at.desc()).limit(1)).scalar() or "")


def find_turn(tx: Transaction, turn_id: str) -> Turn | None:
    row = tx.execute(select(turns).filter_by(id=turn_id)).first()
    return turn_of(row) if row else None


def add_turns(tx: Transaction, new: Sequence[Turn]) -> None:
    tx.execute_many(insert(turns), [_row(turn) for turn in new])
    for conversation_id in dict.fromkeys(turn.conversation_id for turn in new):
        tx.emit(Spoke(conversation_id))


def save_turn(tx: Transaction, turn: Turn) -> None:
    """One that was forgotten meanwhile stays gone."""
    tx.execute(update(turns).filter_by(id=turn.id).values(_row(turn)))
    tx.emit(Spoke(turn.conversation_id))


def _row(turn: Turn) -> dict[str, Any]:
    return {name: getattr(turn, name) for name in _TURN_FIELDS} | {
        "call": turn.call and json.dumps(asdict(turn.call)),
        "memory_ids": " ".join(turn.memory_ids),
    }
