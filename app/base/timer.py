"""APScheduler as an alarm clock that neither sleep nor a changed clock can fool."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from importlib import metadata

from app.base.thrift import skipped

# APScheduler searches every installed package three times for plug-ins, which are needed only to name one in a string.
with skipped(metadata, "entry_points", gives=()):
    from apscheduler.job import Job
    from apscheduler.jobstores.base import JobLookupError
    from apscheduler.schedulers.asyncio import AsyncIOScheduler
    from apscheduler.triggers.date import DateTrigger

LONGEST_SLEEP = 25.0
TICK_EVERY = 20.0
# Qt rounds a timer by up to 5% of its length, except one that is shorter than 20 ms.
AIM = 0.9
EXACT_BELOW = 0.019
MILLISECOND = 0.001


def sleep_for(remaining: float | None) -> float:
    """A timer stands still while the machine sleeps, so none is long, and each ends before the time it aims at."""
    if remaining is None:
        return LONGEST_SLEEP
    return remaining + MILLISECOND if remaining < EXACT_BELOW else min(remaining * AIM, LONGEST_SLEEP)


class Timer(AsyncIOScheduler):  # type: ignore[misc]
    """Reads the wall clock each time it wakes, and calls `tick` two or three times a minute."""

    def __init__(self, tick: Callable[[], None]) -> None:
        super().__init__(timezone=UTC, job_defaults={"misfire_grace_time": None})
        self._tick = tick
        self._ticked = time.monotonic()

    def alarm(self, ring: Callable[[], None]) -> "JobAlarm":
        return JobAlarm(self, ring)

    def _start_timer(self, wait_seconds: float | None) -> None:
        if not self.running:
            return
        until_tick = self._ticked + LONGEST_SLEEP - time.monotonic()
        if until_tick <= LONGEST_SLEEP - TICK_EVERY:
            self._ticked, until_tick = time.monotonic(), LONGEST_SLEEP
            self._eventloop.call_soon(self._tick)
        super()._start_timer(min(sleep_for(wait_seconds), until_tick))


class JobAlarm:
    def __init__(self, timer: Timer, ring: Callable[[], None]) -> None:
        self._timer = timer
        self._ring = ring
        self._at: datetime | None = None
        self._job: Job | None = None

    def set(self, at: datetime | None) -> None:
        if at == self._at:
            return
        if self._job:
            with suppress(JobLookupError):
                self._job.remove()
        self._at = at
        self._job = self._timer.add_job(self._rung, DateTrigger(at, UTC), [at]) if at else None

    async def _rung(self, at: datetime) -> None:
        """A coroutine, because APScheduler would run a plain function on another thread."""
        if at == self._at:
            self._at = self._job = None
        self._ring()
