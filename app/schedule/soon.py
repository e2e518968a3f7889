"""The user's tasks as the heartbeat needs them: what comes soon, and what has a deadline."""

from collections import Counter
from datetime import datetime

from sqlalchemy import func, or_, select

from app.base.database import Transaction
from app.delivery.inbox import waiting
from app.schedule.store import PUBLIC_DESCRIPTION, USERS_OWN, tasks

_UNANSWERED = tasks.c.id.in_(select(waiting.c.task_id))

deadlines = (
    select(tasks.c.id, tasks.c.deadline)
    .where(tasks.c.deadline.is_not(None), tasks.c.last_done.is_(None), USERS_OWN)
    .where(or_(tasks.c.status == "active", _UNANSWERED))
    .subquery("deadlines")
)
"""A view that other packages may join: one row for each task that has a deadline and is still to be done."""


def firing(tx: Transaction, *, by: datetime, limit: int) -> list[tuple[str, datetime]]:
    """What each may be called in public, and when it fires."""
    query = select(PUBLIC_DESCRIPTION, tasks.c.next_fire).where(tasks.c.next_fire <= by, USERS_OWN)
    return [(text, at) for text, at in tx.execute(query.order_by(tasks.c.next_fire).limit(limit))]


def jobs_by_assistant(tx: Transaction) -> Counter[str]:
    """The active jobs of each, by the name or id that they give, in lower case."""
    whose = func.lower(func.json_extract(tasks.c.action, "$.da"))
    query = select(whose, func.count()).where(tasks.c.status == "active", tasks.c.action.contains('"da": '))
    return Counter({name: count for name, count in tx.execute(query.group_by(whose))})  # noqa: C416
