"""The user's current work and ratings, for export and import."""

from typing import Annotated

from pydantic import Field
from sqlalchemy import select

from app.base.database import Transaction
from app.base.sheets import Record, Sheet
from app.sources.work_tables import current_work, ratings

WORK = Sheet(current_work)
RATINGS = Sheet(ratings, {"rating": Annotated[int, Field(ge=1, le=10)]}, required=("rating",))


def add_ratings(tx: Transaction, rows: list[Record]) -> None:
    known = {tuple(row) for row in tx.execute(select(ratings.c.at, ratings.c.rating))}
    RATINGS.add(tx, [row for row in rows if (row["at"], row["rating"]) not in known])
