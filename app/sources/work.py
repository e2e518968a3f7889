"""Signals from the user or their scripts: what they are working on, and how well Kith is doing."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Annotated

from pydantic import Field
from sqlalchemy import delete, insert, select

from app.base.clock import Clock
from app.base.database import Database, Transaction
from app.base.errors import BadInput
from app.base.text import one_line
from app.base.validation import Whole
from app.sources.work_tables import current_work, ratings

MAX_TITLE = 200
MAX_PHASE = 60


@dataclass(frozen=True, slots=True)
class CurrentWork:
    title: str
    phase: str
    started_at: datetime
    touched_at: datetime
    """When it was last set, which is the only sign of progress that Kith gets."""


@dataclass(frozen=True, slots=True)
class WorkChanged:
    """The current work was set or cleared."""


@dataclass(frozen=True, slots=True)
class Rating:
    at: datetime
    rating: int


def current(tx: Transaction) -> CurrentWork | None:
    row = tx.execute(select(current_work)).first()
    return CurrentWork(*row) if row else None


def latest_ratings(tx: Transaction, *, limit: int) -> list[Rating]:
    query = select(ratings.c.at, ratings.c.rating).order_by(ratings.c.seq.desc()).limit(limit)
    return [Rating(*row) for row in tx.execute(query)][::-1]


class Signals:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    async def work(self) -> CurrentWork | None:
        return await self._database.read(current)

    async def set_work(self, title: str, phase: str | None = None) -> CurrentWork:
        """Setting the same work again notes progress, and keeps its phase unless another is given."""
        if not (title := _line(title, "title", MAX_TITLE)):
            raise BadInput("The work needs a title.", 'Try `kith work set "the quarterly report"`.')
        phase = None if phase is None else _line(phase, "phase", MAX_PHASE)

        def save(tx: Transaction) -> CurrentWork:
            before, now = current(tx), self._clock.now()
            if not before or before.title.casefold() != title.casefold():
                before = CurrentWork(title, "", now, now)
            work = CurrentWork(title, before.phase if phase is None else phase, before.started_at, now)
            _clear(tx)
            tx.execute(insert(current_work), asdict(work))
            return work

        return await self._database.write(save)

    async def clear_work(self) -> CurrentWork | None:
        """Gives what it was."""
        return await self._database.write(_clear)

    async def rate(self, rating: Annotated[Whole, Field(ge=1, le=10)]) -> Rating:
        given = Rating(self._clock.now(), rating)
        await self._database.write(lambda tx: tx.execute(insert(ratings), asdict(given)).close())
        return given


def _clear(tx: Transaction) -> CurrentWork | None:
    before = current(tx)
    tx.execute(delete(current_work))
    tx.emit(WorkChanged())
    return before


def _line(text: str, name: str, limit: int) -> str:
    if len(line := one_line(text)) > limit:
        raise BadInput(f"The {name} has {len(line):,} characters, and the limit is {limit:,}.", "Shorten it.")
    return line
