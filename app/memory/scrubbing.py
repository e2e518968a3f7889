"""Getting deleted words out of the file itself, without ever making a reminder late."""

import asyncio
from datetime import datetime, time, timedelta

from app.base.database import StorageError, Transaction
from app.base.zones import instant, wall
from app.memory.memories import SCRUB
from app.memory.parts import Parts
from app.schedule import upkeep
from app.schedule.finding import next_ring

REWRITTEN_IN_A_SECOND = 20 * 2**20
"""Bytes, on a slow disk."""
REWRITTEN_AT_ONCE = 64 * 2**20
"""A larger file waits for the night, since nothing can be saved meanwhile."""
NIGHT = time(4)
MARGIN = timedelta(seconds=1)
AGAIN_AFTER = timedelta(minutes=7)
LOG_TRIES, LOG_PAUSE_SECONDS = 10, 0.1


def owe(tx: Transaction, now: datetime, *, at: datetime | None = None) -> None:
    """In the transaction that deletes, so that a crash cannot leave the rest undone."""
    upkeep.arm(tx, SCRUB, "Wipe what was forgotten from the file", at=at or now + AGAIN_AFTER, now=now)


async def scrub(parts: Parts, *, any_size: bool = False) -> bool:
    """False if some of it is left to the job of upkeep."""
    database, later = parts.database, None
    try:
        await parts.recall.scrub()
        size = (await asyncio.to_thread(database.path.stat)).st_size
        if size > REWRITTEN_AT_ONCE and not any_size:
            later = _tonight(parts)
        until = parts.clock.now() + MARGIN + timedelta(seconds=size / REWRITTEN_IN_A_SECOND)
        rewritten = not later and not await database.read(lambda tx: _rings_by(tx, until, parts.clock.now()))
        if rewritten:
            await database.rewrite()
        done = await _empty_log(parts) and rewritten
    except StorageError:
        done = False
    await database.record(lambda tx: upkeep.disarm(tx, SCRUB) if done else owe(tx, parts.clock.now(), at=later))
    return done


async def _empty_log(parts: Parts) -> bool:
    for _ in range(LOG_TRIES):
        if await parts.database.empty_log():
            return True
        await asyncio.sleep(LOG_PAUSE_SECONDS)
    return False


def _rings_by(tx: Transaction, until: datetime, now: datetime) -> bool:
    ring = next_ring(tx, since=now - MARGIN, now=now, besides=[SCRUB])
    return bool(ring and ring <= until)


def _tonight(parts: Parts) -> datetime:
    here = wall(parts.clock.now(), parts.clock.zone())
    day = here.date() + timedelta(days=here.time() >= NIGHT)
    return instant(datetime.combine(day, NIGHT), parts.clock.zone())
