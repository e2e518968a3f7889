"""The question that Kith has asked, kept on disk so that the answer may come through any door."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Column, Integer, Table, Text, delete, insert, select

from app.base.database import Instant, Transaction, metadata

OPEN_FOR = timedelta(minutes=10)

_questions = Table(
    "questions",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("asked_at", Instant, nullable=False),
    Column("sentence", Text, nullable=False),
    Column("task_ids", Text, nullable=False),
    Column("proposed", Text, nullable=False, server_default=""),
)


@dataclass(frozen=True, slots=True)
class Question:
    sentence: str
    """What the user said that left something open."""
    task_ids: tuple[str, ...] = ()
    """None while a new reminder lacks its time, several while Kith asks which, and one for any other question."""
    proposed: str = ""
    """The time that a model took it to mean, which a yes accepts."""


def open_question(tx: Transaction, now: datetime) -> Question | None:
    row = tx.execute(select(_questions).where(_questions.c.asked_at.between(now - OPEN_FOR, now))).first()
    return Question(row.sentence, tuple(json.loads(row.task_ids)), row.proposed) if row else None


def asked_at(tx: Transaction) -> datetime:
    """Of the question that is open."""
    at: datetime = tx.execute(select(_questions.c.asked_at)).scalar_one()
    return at


def keep(tx: Transaction, question: Question | None, now: datetime) -> None:
    tx.execute(delete(_questions))
    if question:
        row = {"asked_at": now, "sentence": question.sentence, "task_ids": json.dumps(question.task_ids)}
        tx.execute(insert(_questions), row | {"proposed": question.proposed})
