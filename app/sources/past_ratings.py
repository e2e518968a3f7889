"""The ratings of a stretch of time."""

from datetime import datetime

from sqlalchemy import bindparam, select

from app.base.database import Transaction
from app.sources.work import Rating
from app.sources.work_tables import ratings

_GIVEN = select(ratings.c.at, ratings.c.rating).where(
    ratings.c.at >= bindparam("since"), ratings.c.at < bindparam("before")
)


def given(tx: Transaction, since: datetime, before: datetime) -> list[Rating]:
    return [Rating(*row) for row in tx.execute(_GIVEN, {"since": since, "before": before})]
