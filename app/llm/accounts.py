"""Sets a call's worst case aside before it is made, and enters what it really cost afterwards."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta

from app.base.clock import Clock
from app.base.database import Database, Transaction, new_id
from app.base.live_settings import LiveSettings
from app.base.work import Work
from app.base.zones import instant, wall
from app.llm import ledger
from app.llm.draft import Draft
from app.llm.errors import OverBudget, OverCeiling
from app.llm.gateway import BudgetReached
from app.llm.prices import Price, Usage, most_usage
from app.llm.request import Request, Schema
from app.llm.wording import dollars

HELD_RETRY = timedelta(minutes=1)
LEAST_SHORTENED = 1024
RAISE_IT = "You can raise it under Settings, Models."


@dataclass(slots=True)
class Bill:
    """Filled in when the call has ended."""

    usage: Usage
    cost: float = 0.0


def within_ceiling(request: Request, schema: Schema | None, price: Price) -> Request:
    """Few answers use half of their room, so a long prompt first takes from that. Raises `OverCeiling`."""
    if request.ceiling is None or price.free:
        return request
    most = most_usage(request, schema)
    if (worst := price.at_most(most)) <= request.ceiling:
        return request
    if (room := price.output_within(most.input, request.ceiling)) >= max(request.max_output / 2, LEAST_SHORTENED):
        return replace(request, max_output=room)
    raise OverCeiling(
        f"This could cost up to {dollars(worst)}, and the limit for one action is {dollars(request.ceiling)}.",
        "Ask for less, or raise the limit on the Assistant page.",
        worst_case=worst,
    )


class Accounts:
    def __init__(self, database: Database, clock: Clock, settings: LiveSettings) -> None:
        self._database = database
        self._clock = clock
        self._settings = settings
        self.work = Work()

    @asynccontextmanager
    async def paying(
        self, request: Request, schema: Schema | None, model: str, price: Price, draft: Draft
    ) -> AsyncIterator[Bill]:
        """Raises `OverBudget` rather than enter."""
        call = self._call(request, model)
        worst = 0.0 if price.free else price.at_most(most_usage(request, schema))
        bill, refusal = Bill(Usage()), None
        outcome: ledger.Outcome = "failed"
        try:
            if worst and (refusal := await self._database.write(lambda tx: self._reserve(tx, call, worst), quiet=True)):
                raise refusal
            yield bill
            outcome = "done"
        except asyncio.CancelledError:
            outcome = "cancelled"
            raise
        finally:
            if refusal is None:
                bill.usage = draft.usage(request)
                bill.cost = price.of(bill.usage)
                write = ledger.settle if worst else ledger.enter
                entry = self._database.record(lambda tx: write(tx, call, outcome, bill.cost, bill.usage))
                await asyncio.shield(self.work.spawn(entry))

    async def enter_failure(self, request: Request, model: str) -> None:
        """For a call that could not be sent."""
        call = self._call(request, model)
        await self._database.record(lambda tx: ledger.enter(tx, call, "failed", 0.0, Usage()))

    def _call(self, request: Request, model: str) -> ledger.Call:
        now = self._clock.now()
        day = wall(now, self._clock.zone()).date()
        return ledger.Call(new_id(), now, day, request.purpose, request.assistant_id, model)

    def _reserve(self, tx: Transaction, call: ledger.Call, worst: float) -> OverBudget | None:
        """The transaction holds the database's one write lock, so no other call, in any process, comes between."""
        budget, spent = self._settings.now.model.daily_budget, ledger.spent(tx, call.day, call.at)
        if spent.leaves_room(worst, budget):
            ledger.enter(tx, call, "reserved", worst, Usage())
            return None
        title = (
            f"Today's budget of {dollars(budget)} for the model is reached: {dollars(spent.total)} is "
            f"{'spent or set aside' if spent.held else 'spent'}, and the next call could cost {dollars(worst)}."
        )
        remedy = f"It starts afresh at midnight. {RAISE_IT}" if worst <= budget else RAISE_IT
        if soon := spent.leaves_room(worst - spent.held, budget):
            remedy = f"There may be room again once the calls under way have ended. {RAISE_IT}"
        if not ledger.was_refused(tx, call.day):
            ledger.note_refusal(tx, call)
            tx.emit(BudgetReached(f"{title} Reminders are not affected. {remedy}"))
        midnight = instant(datetime.combine(call.day + timedelta(days=1), time()), self._clock.zone())
        return OverBudget(title, remedy, retry_at=min(midnight, call.at + HELD_RETRY) if soon else midnight)
