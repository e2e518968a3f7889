"""How much has been said, and how it was rated, without any of its words."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import func, select

from app.base.database import Transaction
from app.memory.turn_store import conversations, turns

RATINGS_FROM = timedelta(days=30)
"""Bounds the search, as most replies are never rated."""
_WITH_THREAD = turns.join(conversations, conversations.c.id == turns.c.conversation_id)
_SAID_BY_USER = (turns.c.role == "user", conversations.c.kind.in_(["main", "side"]))


@dataclass(frozen=True, slots=True)
class Interactions:
    count: int
    last_at: datetime | None


def interactions(tx: Transaction, *, since: datetime) -> Interactions:
    """What the user has said since then, and when they last spoke at all."""
    count = select(func.count()).select_from(_WITH_THREAD).where(*_SAID_BY_USER, turns.c.at >= since)
    last = select(turns.c.at).select_from(_WITH_THREAD).where(*_SAID_BY_USER).order_by(turns.c.at.desc()).limit(1)
    return Interactions(tx.execute(count).scalar_one(), tx.execute(last).scalar())


def rated_replies(tx: Transaction, now: datetime, *, limit: int) -> list[tuple[datetime, int]]:
    query = select(turns.c.at, turns.c.rating).where(turns.c.at >= now - RATINGS_FROM, turns.c.rating.is_not(None))
    return [(at, rating) for at, rating in tx.execute(query.order_by(turns.c.at.desc()).limit(limit))][::-1]


def last_active(tx: Transaction, assistant_id: str) -> datetime | None:
    query = select(func.max(conversations.c.last_at)).filter_by(assistant_id=assistant_id)
    latest: datetime | None = tx.execute(query).scalar()
    return latest


def cost_of_job(tx: Transaction, task_id: str, *, since: datetime, until: datetime) -> float:
    """Of the runs of a prompt task that began in between."""
    began = select(turns.c.conversation_id).select_from(_WITH_THREAD).where(turns.c.at.between(since, until))
    began = began.where(turns.c.task_id == task_id, turns.c.role == "user", conversations.c.kind == "job")
    total = select(func.total(turns.c.cost)).where(turns.c.conversation_id.in_(began.correlate(None)))
    return float(tx.execute(total).scalar_one())
