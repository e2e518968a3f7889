"""Which rings of must-do reminders an ntfy server should hold, and when to look again."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime, timedelta, tzinfo
from itertools import islice
from operator import attrgetter

from app.base.clock import Clock
from app.base.database import Database, Transaction
from app.base.errors import KithError
from app.base.live_settings import LiveSettings
from app.base.sections.phone import PhoneChannel
from app.delivery import inbox
from app.delivery.channel import Announcement, RetryLater
from app.delivery.message import Message, Parcel
from app.delivery.phone import held
from app.delivery.phone.held import Ring
from app.delivery.phone.ntfy import NtfyChannel
from app.delivery.phone.service import Phone
from app.delivery.quiet import quiet_at
from app.schedule import runs, store, telling, upkeep
from app.schedule.store import SELECT_TASKS, tasks
from app.schedule.task import Notify, Task, Upkeep
from app.when.fires import fires

log = logging.getLogger(__name__)

HORIZON = timedelta(hours=71)
"""ntfy takes nothing over three days ahead."""
MOST_HANDED = 20
RETRY_AFTER = tuple(timedelta(seconds=seconds) for seconds in (10, 30, 60, 120, 300, 900))
_COMING = SELECT_TASKS.where(tasks.c.must_do, tasks.c.next_fire.is_not(None)).order_by(tasks.c.next_fire)
_MOST_CONSIDERED = 200


class Handover:
    def __init__(self, database: Database, clock: Clock, settings: LiveSettings, phone: Phone, job: str) -> None:
        self._database = database
        self._clock = clock
        self._settings = settings
        self._phone = phone
        self._job = Upkeep(job)
        self._failures: dict[str, int] = {}
        self._retry_at: dict[str, datetime] = {}
        self._known: dict[str, NtfyChannel] = {}
        """Also those that have left the settings, and may have something to give back."""

    def hurry(self) -> None:
        self._retry_at.clear()

    async def make_pass(self) -> bool:
        """Whether anything is left undone."""
        now, zone = self._clock.now(), self._clock.zone()
        asking = {each.name for each in self._settings.now.channels if each.hand_ahead}
        coming, holders, armed = await self._database.read(
            lambda tx: (_coming(tx, now, zone) if asking else {}, held.holders(tx, now), upkeep.next_run(tx, self._job))
        )
        near = [ring for ring in coming if ring.at - now <= HORIZON]
        wanted = {ring: self._worded(ring, coming[ring]) for ring in near}
        self._retry_at = {name: at for name, at in self._retry_at.items() if name in asking | holders and at > now}
        for name in sorted((asking | holders) - self._retry_at.keys()):
            await self._bring_in_line(name, wanted if name in asking else {})
        entering = [ring.at - HORIZON for ring in coming if ring not in wanted]
        if (again := min([*entering, *self._retry_at.values()], default=None)) != armed:
            await self._database.write(lambda tx: self._arm(tx, again))
        return bool(self._retry_at)

    def _arm(self, tx: Transaction, at: datetime | None) -> None:
        if at:
            upkeep.arm(tx, self._job, "Hand must-do reminders to ntfy", at=at, now=self._clock.now())
        else:
            upkeep.disarm(tx, self._job)

    def _worded(self, ring: Ring, message: Message) -> Announcement:
        # The id picks the wording, which must be the same at each pass.
        parcel = Parcel(replace(message, id=ring.sequence), "ntfy")
        return self._phone.dispatcher.announcing.for_phone([parcel], ring.at)

    async def _bring_in_line(self, name: str, wanted: Mapping[Ring, Announcement]) -> None:
        self._phone.follow_settings()
        if isinstance(current := self._phone.channels.get(name), NtfyChannel):
            self._known[name] = current
        channel = self._known.get(name) or NtfyChannel(PhoneChannel(name=name, kind="ntfy"), self._clock)
        try:
            await held.bring_in_line(channel, wanted, self._database, self._clock)
        except KithError as error:
            channel.doubt()
            failures = self._failures[name] = self._failures.get(name, 0) + 1
            wait = RETRY_AFTER[min(failures, len(RETRY_AFTER)) - 1]
            asked = timedelta(seconds=error.seconds if isinstance(error, RetryLater) else 0)
            self._retry_at[name] = self._clock.now().replace(microsecond=0) + max(wait, min(asked, HORIZON))
            self._phone.handing_trouble[name] = error
            if failures == 1:
                log.warning("Reminders cannot be handed to %s: %s", name, error)
        else:
            self._phone.handing_trouble.pop(name, None)
            if self._failures.pop(name, None):
                log.info("Reminders are handed to %s again", name)


def _coming(tx: Transaction, now: datetime, zone: tzinfo) -> dict[Ring, Message]:
    """The soonest, in order, with the message that each will be."""
    paused = quiet_at(tx, now).paused
    rings = {
        Ring(each.task_id, each.ring_again_at): each
        for each in inbox.snoozed(tx)
        if each.must_do and each.task_id and each.ring_again_at
    }
    for task in store.fetch(tx, _COMING.limit(_MOST_CONSIDERED)):
        if _is_certain(task) and not (paused and task.respects_pause):
            for at in _fires(tx, task, now, zone):
                rings[Ring(task.id, at)] = telling.reminder(task, "", due_at=at, now=at)
    soonest = sorted((ring for ring in rings if ring.at > now), key=attrgetter("at", "task_id"))
    return {ring: rings[ring] for ring in soonest[:MOST_HANDED]}


def _is_certain(task: Task) -> bool:
    """The server can neither run an action nor ask a gate."""
    return isinstance(task.action, Notify) and not (task.follow and task.follow.gates)


def _fires(tx: Transaction, task: Task, now: datetime, zone: tzinfo) -> Iterator[datetime]:
    """Up to the first that is beyond the horizon."""
    if not (at := task.next_fire):
        return
    yield at
    taken = runs.taken_ahead(tx, task.id, now)
    later = (each for each in fires(task.schedule, after=max(at, now), zone=zone) if each not in taken)
    for following in islice(later, MOST_HANDED):
        if at - now > HORIZON:
            return
        yield (at := following)
