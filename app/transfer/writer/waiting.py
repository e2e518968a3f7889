"""An import is one transaction, during which nothing can ring. A long one lets what is about to ring go first."""

import asyncio
from collections.abc import Callable
from datetime import datetime, timedelta

from app.base.clock import Clock
from app.base.database import Database, Transaction
from app.schedule.finding import next_ring
from app.transfer.arrival import Arrival, Conversation

ITEMS_IN_A_SECOND, ROWS_IN_A_SECOND = 500, 5000
"""On a slow machine. Rows, such as turns, are saved many at once."""
UNNOTICED = timedelta(seconds=1)
TO_RING = timedelta(seconds=2)
LONGEST_WAIT = timedelta(minutes=1)


async def let_reminders_ring(arrival: Arrival, database: Database, clock: Clock, tell: Callable[[], None]) -> None:
    """`tell` is called before each wait."""
    if (takes := _writing_time(arrival)) <= UNNOTICED:
        return

    def coming(tx: Transaction) -> datetime | None:
        return next_ring(tx, since=(now := clock.now()), now=now)

    latest = clock.now() + LONGEST_WAIT
    while (at := await database.read(coming)) and at < min(clock.now() + takes, latest):
        alarm = clock.alarm((rung := asyncio.Event()).set)
        alarm.set(at + TO_RING)
        tell()
        try:
            await rung.wait()
        finally:
            alarm.set(None)


def _writing_time(arrival: Arrival) -> timedelta:
    rows = sum(len(each.value.turns) for each in arrival.of(Conversation))
    rows += sum(map(len, arrival.belongings.rows.values())) if arrival.belongings else 0
    return timedelta(seconds=len(arrival.items) / ITEMS_IN_A_SECOND + rows / ROWS_IN_A_SECOND)
