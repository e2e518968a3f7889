"""The user's fires and events over a stretch of days, in order."""

import asyncio
import heapq
from collections.abc import Awaitable, Callable, Container, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta, tzinfo
from itertools import islice, takewhile
from operator import attrgetter
from typing import Literal

from app.base.clock import Clock
from app.base.database import Database, Transaction
from app.base.errors import BadInput
from app.base.validation import Limit
from app.base.zones import instant, wall
from app.delivery import inbox
from app.delivery.message import Message
from app.schedule import runs, store
from app.schedule.here import Here
from app.schedule.moments import moment_from
from app.schedule.plan import MOMENT
from app.schedule.store import SELECT_TASKS, USERS_OWN, tasks
from app.schedule.task import Task
from app.when.fires import fires

MAX_DAYS = 3660
MAX_ITEMS = 200_000
DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True, order=True)
class Item:
    at: datetime
    title: str
    task_id: str = field(default="", compare=False)
    source: Literal["task", "calendar"] = field(default="task", compare=False)
    until: datetime | None = field(default=None, compare=False)
    day: date | None = field(default=None, compare=False)
    """The first day of an all-day event, whose `at` and `until` are midnights."""
    event_id: str = field(default="", compare=False)
    calendar: str = field(default="", compare=False)
    location: str = field(default="", compare=False)
    link: str | None = field(default=None, compare=False)
    hosted_model: bool = field(default=True, compare=False)
    """Whether a hosted model may see its text."""

    @property
    def all_day(self) -> bool:
        return self.day is not None

    def record(self, written: Callable[[object], object]) -> dict[str, object]:
        """Its public JSON."""
        record = {"at": written(self.day or self.at), "title": self.title, "source": self.source}
        if self.source == "task":
            return record | {"task_id": self.task_id}
        until = self.day + timedelta(round((self.until - self.at) / DAY)) if self.day and self.until else self.until
        about = {name: getattr(self, name) for name in ("all_day", "event_id", "calendar", "location", "link")}
        return record | {"until": written(until)} | about


Listed = Callable[[datetime, datetime], Awaitable[list[Item]]]
"""Gives what is under way at any time in between."""


class Agenda:
    def __init__(self, database: Database, clock: Clock, here: Here) -> None:
        self._database = database
        self._clock = clock
        self._here = here
        self._others: list[Listed] = []

    def register(self, listed: Listed) -> None:
        self._others.append(listed)

    async def days(self, *, start: str | None = None, days: int = 7, limit: Limit = None) -> list[Item]:
        """From `start`, or now, up to the same time on the wall so many days later."""
        if not 1 <= days <= MAX_DAYS:
            raise BadInput(f"The number of days must be from 1 to {MAX_DAYS:,}.")
        context = self._here.context()
        since = context.now if start is None else moment_from(start, context.zone)
        return await self.between(
            since, instant(wall(since, context.zone) + timedelta(days), context.zone), limit=limit
        )

    async def between(self, since: datetime, until: datetime, *, limit: Limit = None) -> list[Item]:
        """`since` is included and `until` is not. An event that is still under way at `since` is included too."""
        others = [item for listed in self._others for item in await listed(since, until)]
        others.sort(key=attrgetter("at"))
        now, zone = self._clock.now(), self._clock.zone()
        coming = tasks.c.next_fire < until
        relevant = coming if since >= now else tasks.c.status.in_(["active", "completed"])

        def read(tx: Transaction) -> tuple[list[Task], list[Message], Mapping[str, set[datetime]]]:
            taken = runs.taken(tx, coming, since=tasks.c.next_fire)
            return store.fetch(tx, SELECT_TASKS.where(USERS_OWN, relevant)), inbox.snoozed(tx), taken

        found, snoozed, taken = await self._database.read(read)
        again = [Item(each.ring_again_at, each.text, each.task_id or "") for each in snoozed if each.ring_again_at]

        def merge() -> list[Item]:
            streams = [_items(task, since, now, zone, taken.get(task.id, ())) for task in found]
            own = heapq.merge(sorted(item for item in again if item.at >= since), *streams)
            merged = heapq.merge(others, own, key=attrgetter("at")) if others else own
            wanted = MAX_ITEMS + 1 if limit is None else min(limit, MAX_ITEMS + 1)
            return list(islice(takewhile(lambda item: item.at < until, merged), wanted))

        items = await asyncio.to_thread(merge)
        if len(items) > MAX_ITEMS:
            raise BadInput(f"That is more than {MAX_ITEMS:,} entries.", "Ask for fewer days, or give --limit.")
        return items


def _items(task: Task, since: datetime, now: datetime, zone: tzinfo, taken: Container[datetime]) -> Iterator[Item]:
    """The past follows the schedule. The future starts at the next fire, which a snooze or an early Done has moved."""
    past_ends = min(now, task.next_fire or task.changed_at + MOMENT)
    if since < past_ends:
        for at in takewhile(lambda at: at < past_ends, fires(task.schedule, after=since - MOMENT, zone=zone)):
            yield Item(at, task.description, task.id)
    if task.next_fire:
        if task.next_fire >= since:
            yield Item(task.next_fire, task.description, task.id)
        for at in fires(task.schedule, after=max(task.next_fire, since - MOMENT), zone=zone):
            if at not in taken:
                yield Item(at, task.description, task.id)
