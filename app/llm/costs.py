"""What the model has cost, read from the ledger."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Annotated, Any, Literal

from pydantic import Field
from sqlalchemy import ColumnElement, func, null, select

from app.base.clock import Clock
from app.base.database import Database, Transaction
from app.base.live_settings import LiveSettings
from app.base.validation import Limit
from app.base.zones import wall
from app.identity import store
from app.identity.registry import named
from app.llm import ledger
from app.llm.tables import model_calls

USUAL_DAYS = 30
MAX_DAYS = 36_500
REMOVED = "(removed)"
Days = Annotated[int, Field(ge=1, le=MAX_DAYS)]
By = Literal["day", "purpose", "assistant", "model"]
_calls = model_calls.c
_KEYS: dict[By, ColumnElement[Any]] = {
    "day": _calls.day,
    "purpose": _calls.purpose,
    "assistant": _calls.assistant_id,
    "model": _calls.model,
}


@dataclass(frozen=True, slots=True)
class Spend:
    """A sum of calls. What it was not summed by is None."""

    day: date | None
    purpose: str | None
    assistant: str | None
    model: str | None
    calls: int
    failed: int
    cancelled: int
    input_tokens: int
    cached_tokens: int
    output_tokens: int
    cost: float


@dataclass(frozen=True, slots=True)
class Today:
    day: date
    spent: float
    budget: float
    reached: bool
    """Whether the budget has refused a call."""


@dataclass(frozen=True, slots=True)
class Overview:
    today: Today
    days: list[Spend]
    """Those with a call, newest first."""
    purposes: list[Spend]
    assistants: list[Spend]
    models: list[Spend]
    ever: bool


class Costs:
    def __init__(self, database: Database, clock: Clock, settings: LiveSettings) -> None:
        self._database = database
        self._clock = clock
        self._settings = settings

    async def listed(
        self, *, days: Days = USUAL_DAYS, by: By | None = None, da: str | None = None, limit: Limit = None
    ) -> list[Spend]:
        """Newest first, then dearest. With no `by`, for each day, purpose and assistant."""
        keys: tuple[By, ...] = (by,) if by else ("day", "purpose", "assistant")
        return await self._database.read(lambda tx: _sums(tx, self._since(days), keys, da=da, limit=limit))

    async def today(self) -> Today:
        return await self._database.read(self._today)

    async def overview(self, days: int = USUAL_DAYS) -> Overview:
        def read(tx: Transaction) -> Overview:
            by_day, purposes, assistants, models = (_sums(tx, self._since(days), (key,)) for key in _KEYS)
            ever = tx.execute(select(_calls.seq).limit(1)).first() is not None
            return Overview(self._today(tx), by_day, purposes, assistants, models, ever)

        return await self._database.read(read)

    def _since(self, days: int) -> date:
        return wall(self._clock.now(), self._clock.zone()).date() - timedelta(days=days - 1)

    def _today(self, tx: Transaction) -> Today:
        day, budget = self._since(1), self._settings.now.model.daily_budget
        return Today(day, round(ledger.spent(tx, day, self._clock.now()).total, 8), budget, ledger.was_refused(tx, day))


def _sums(
    tx: Transaction, since: date, keys: tuple[By, ...], *, da: str | None = None, limit: int | None = None
) -> list[Spend]:
    cost = func.round(func.total(_calls.cost), 8)
    query = (
        select(
            *(column if key in keys else null() for key, column in _KEYS.items()),
            func.count(),
            *(func.count().filter(_calls.outcome == outcome) for outcome in ("failed", "cancelled")),
            *(func.sum(_calls[f"{kind}_tokens"]) for kind in ("input", "cached", "output")),
            cost,
        )
        .where(_calls.day >= since.isoformat(), *([_calls.assistant_id == named(tx, da).id] if da else []))
        .group_by(*(_KEYS[key] for key in keys))
        .order_by(*([_calls.day.desc()] if "day" in keys else []), cost.desc(), func.count().desc())
        .limit(limit)
    )
    names = {each.id: each.name for each in store.everyone(tx)} if "assistant" in keys else {}
    return [
        Spend(day and date.fromisoformat(day), purpose, who and names.get(who, REMOVED), *rest)
        for day, purpose, who, *rest in tx.execute(query)
    ]
