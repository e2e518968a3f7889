"""Telling the channels some seconds ahead what is about to ring, so that a voice is ready at its time."""

from collections import defaultdict
from contextlib import suppress
from datetime import datetime, timedelta

from app.base.clock import Alarm, Clock
from app.base.database import Database, Transaction, new_id
from app.base.errors import KithError
from app.base.work import Coalesced, Work
from app.delivery import inbox
from app.delivery.dispatcher import Dispatcher
from app.delivery.message import Message, Parcel
from app.delivery.quiet import quiet_at
from app.schedule import claim, store, telling
from app.schedule.store import SELECT_TASKS, tasks
from app.schedule.task import Task

LEAD = timedelta(seconds=6)
# What follows closely on the next wake would otherwise get less than its lead.
HORIZON = 2 * LEAD
MOST_FORESEEN = 12
MOMENTS_PREPARED = 3


class Ahead:
    """Nothing depends on it: a reminder that it missed only starts to speak later."""

    def __init__(self, database: Database, clock: Clock, dispatcher: Dispatcher) -> None:
        self._database = database
        self._clock = clock
        self._dispatcher = dispatcher
        self._alarm: Alarm | None = None
        self._message_ids: dict[tuple[str, datetime], str] = {}
        """A message's id picks its wording, so the claim must give it the one that it was prepared with."""
        self.work = Work()
        self._preparing = Coalesced(self._prepare, self.work)

    @property
    def has_phone(self) -> bool:
        return bool(self._dispatcher.remote)

    def start(self) -> None:
        if self._dispatcher.prepares:
            self._alarm = self._clock.alarm(self._preparing.request)

    def expect(self, wake: datetime | None) -> None:
        if not self._alarm:
            return
        near = wake is not None and wake - LEAD <= self._clock.now()
        self._alarm.set(wake - LEAD if wake and not near else None)
        if near:
            self._preparing.request()

    def take_ids(self) -> claim.Reserved:
        """Of what is due by now. Each is given out once, as an id must never be used twice."""
        now = self._clock.now()
        return {key: self._message_ids.pop(key) for key in list(self._message_ids) if key[1] <= now}

    async def stop(self) -> None:
        self.expect(None)
        self._alarm = None
        await self.work.drain(seconds=0)

    async def _prepare(self) -> None:
        # The runner reports a database, or a task, that cannot be read.
        with suppress(KithError, ValueError, KeyError):
            firing, ringing = await self._database.read(lambda tx: _soon(tx, self._clock.now()), urgent=True)
            coming: defaultdict[datetime, list[Parcel]] = defaultdict(list)
            for task in firing:
                if telling.is_instant(task) and (at := task.next_fire):
                    message_id = self._message_ids.setdefault((task.id, at), new_id())
                    message = telling.reminder(task, message_id, due_at=at, now=at)
                    coming[at] += [Parcel(message, channel) for channel in message.channels]
            for message in ringing:
                if at := message.ring_again_at:
                    coming[at] += [Parcel(message, channel, again=True) for channel in message.channels]
            for at in sorted(coming)[:MOMENTS_PREPARED]:
                if at > self._clock.now():
                    await self._dispatcher.prepare(coming[at], at)


def _soon(tx: Transaction, now: datetime) -> tuple[list[Task], list[Message]]:
    if quiet_at(tx, now).speechless:
        return [], []
    firing = SELECT_TASKS.where(tasks.c.next_fire <= now + HORIZON).order_by(tasks.c.next_fire).limit(MOST_FORESEEN)
    return store.fetch(tx, firing), inbox.ringing_again(tx, by=now + HORIZON, limit=MOST_FORESEEN)
