"""The exchanges of a stretch of time, with only those words that may be reflected on."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Row, bindparam, case, func, select

from app.base.database import Transaction
from app.base.text import one_line
from app.memory.trace import GONE
from app.memory.turn_store import conversations, turns
from app.memory.words import without_log_lines

LONGEST_TURN = 1000
_A_COMMAND = re.compile(r"\b(?:remind\w*|remember|forget)\b", re.IGNORECASE)
_WITHHELD = turns.c.outside_through.is_not(None) | (turns.c.role == "tool") | (conversations.c.kind == "job")
_TURNS = (
    select(
        *turns.c["conversation_id", "exchange", "at", "role", "by_model", "rating", "task_id", "memory_ids"],
        case((_WITHHELD, ""), else_=func.substr(turns.c.text, 1, LONGEST_TURN)).label("text"),
        *conversations.c["assistant_id", "kind"],
    )
    .join_from(turns, conversations, conversations.c.id == turns.c.conversation_id)
    .where(turns.c.at >= bindparam("since"), turns.c.at < bindparam("before"))
    .where(~conversations.c.off_record, conversations.c.kind != "imported")
    .order_by(turns.c.at, turns.c.seq)
)


@dataclass(frozen=True, slots=True)
class Talk:
    """One exchange."""

    at: datetime
    conversation_id: str
    number: int
    assistant_id: str | None
    job: bool
    said: str
    """Empty where it was outside text, a job, or about a task, which may be private."""
    reply: str
    """Only a model's, as Kith's own may list private tasks."""
    ratings: tuple[int, ...]
    task_ids: frozenset[str]


def talks(tx: Transaction, since: datetime, before: datetime) -> list[Talk]:
    """What is off the record is not even counted."""
    exchanges: dict[tuple[str, int], list[Row[*tuple[Any, ...]]]] = {}
    for row in tx.execute(_TURNS, {"since": since, "before": before}):
        exchanges.setdefault((row.conversation_id, row.exchange), []).append(row)
    return [_talk(rows) for rows in exchanges.values() if rows[0].role == "user"]


def _talk(rows: list[Row[*tuple[Any, ...]]]) -> Talk:
    first, task_ids = rows[0], frozenset(row.task_id for row in rows if row.task_id)
    commanded = not any(row.by_model for row in rows) and (
        any(row.memory_ids for row in rows) or _A_COMMAND.search(first.text)
    )
    said = "" if task_ids or commanded else _cleaned(first.text)
    return Talk(
        first.at,
        first.conversation_id,
        first.exchange,
        first.assistant_id,
        first.kind == "job",
        said,
        _cleaned(" ".join(row.text for row in rows if said and row.role == "assistant" and row.by_model)),
        tuple(row.rating for row in rows if row.rating is not None),
        task_ids,
    )


def _cleaned(text: str) -> str:
    return one_line(without_log_lines(text.replace(GONE, "")))
