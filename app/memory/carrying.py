"""Conversations and memories, for export and import."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field
from sqlalchemy import select

from app.base.database import Transaction
from app.base.sheets import Record, Share, Sheet, Text
from app.memory import memory_store, shelf, turn_store
from app.memory.memory import MAX_MEMORY, Category, Memory, Origin
from app.memory.turn import Call, Kind, Role, State, Thread, Turn


def _keep_threads(tx: Transaction, rows: Sequence[Record]) -> None:
    """There is one lasting conversation, so any other arrives archived."""
    taken, threads = turn_store.lasting(tx) is not None, []
    for row in rows:
        lasting = (row["kind"], row["state"]) == ("main", "open")
        threads.append(Thread(**row | {"state": "archived", "ended_at": row["last_at"]} if lasting and taken else row))
        taken |= lasting
    turn_store.add_threads(tx, threads)


def _keep_turns(tx: Transaction, rows: Sequence[Record]) -> None:
    """What was under way, or waited for an approval, does not go on here."""
    ended = [row | {"state": "stopped"} if row["state"] in ("running", "waiting") else row for row in rows]
    turn_store.add_turns(tx, [Turn(**row) for row in ended])


def _keep_memories(tx: Transaction, rows: Sequence[Record]) -> None:
    for row in rows:
        shelf.add(tx, Memory(**row))


THREADS = Sheet(
    turn_store.conversations,
    kinds={"kind": Kind, "state": Literal["open", "archived", "closed"], "topics": tuple[Text, ...]},
    usual={"kind": "imported", "state": "archived", "topics": []},
    shown=("kind", "state", "topics", "ended_at"),
    nested=("topics",),
    keep=_keep_threads,
)
TURNS = Sheet(
    turn_store.turns,
    kinds={"role": Role, "state": State, "call": Call},
    usual={"state": "done"},
    required=("role", "text"),
    nested=("call",),
    spaced=("memory_ids",),
    keep=_keep_turns,
)
MEMORIES = Sheet(
    memory_store.memories,
    kinds={
        "text": Annotated[Text, Field(min_length=1, max_length=MAX_MEMORY)],
        "category": Category,
        "origin": Origin,
        "importance": Share,
    },
    usual={"origin": "imported", "importance": 0.5, "mentions": 1},
    required=("text", "category"),
    shown=("rationale", "conversation_id"),
    left_out=("gist", "slot", "searched"),
    numbered=True,
    keep=_keep_memories,
)
TELLINGS = Sheet(memory_store.tellings)
PROMISES = Sheet(memory_store.promises, {"closed_as": Literal["fulfilled", "dropped"]}, required=("text",))
STRATEGIES = Sheet(memory_store.strategies, required=("situation", "approach"))


def instructions(tx: Transaction) -> str:
    return tx.execute(select(memory_store.instructions.c.text)).scalar() or ""
