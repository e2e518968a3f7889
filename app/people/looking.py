"""Taking in what has happened since the last look. A look that finds nothing new writes nothing."""

import asyncio
from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import func, select

from app.base.database import Database, Transaction
from app.base.events import Changed
from app.base.live_settings import LiveSettings
from app.delivery.inbox import waiting
from app.delivery.quiet import quiet_at
from app.people import following, observing, store, tables
from app.schedule import finding, triggers
from app.schedule.here import Here
from app.sources.items import Event, Mail
from app.sources.service import Sources

MEETINGS_RECALLED = timedelta(days=7)
EVENTS_KEPT_FOR = timedelta(hours=12)
_RAISED = select(waiting.c.task_id).where(waiting.c.task_id.in_(select(tables.relationships.c.task_id)))


class Looking:
    def __init__(self, database: Database, settings: LiveSettings, here: Here, sources: Sources) -> None:
        self._database = database
        self._settings = settings
        self._here = here
        self._sources = sources
        self._turn = asyncio.Lock()
        self._events: list[Event] = []
        self._read_at: datetime | None = None
        self._mail_is_new = True
        self._as_it_was: object = None

    def doubt(self, *, calendars: bool = False, mail: bool = False) -> None:
        """Something has changed that a look cannot notice by itself."""
        self._as_it_was = None
        self._read_at = None if calendars else self._read_at
        self._mail_is_new |= mail

    async def look(self, *, raises: bool) -> bool:
        """Whether Kith knows anyone. Only a running engine `raises` follow-ups."""
        async with self._turn:
            try:
                while (known := await self._look(raises)) is None:
                    self.doubt(mail=True)
            except BaseException:
                self.doubt(calendars=True, mail=True)
                raise
            return known

    async def _look(self, raises: bool) -> bool | None:
        now = self._here.context().now
        if not self._read_at or abs(now - self._read_at) > EVENTS_KEPT_FOR:
            self._read_at = now
            ahead = following.MEETING_SOON + EVENTS_KEPT_FOR
            self._events = await self._sources.events(now - MEETINGS_RECALLED, now + ahead)
        known, signs = await self._database.read(self._signs)
        if signs == self._as_it_was or not (known or self._as_it_was is None or self._guests_were_met(now)):
            return known
        self._as_it_was, mail_is_new, self._mail_is_new = signs, self._mail_is_new, False
        mail = await self._sources.mail() if known and mail_is_new else []
        return await self._database.write(lambda tx: self._take_in(tx, mail, raises), quiet=True)

    def _guests_were_met(self, now: datetime) -> bool:
        return any(each.guests and each.end <= now for each in self._events)

    def _signs(self, tx: Transaction) -> tuple[bool, object]:
        """Whether there is anyone, and all that can change a look's outcome without a word to `doubt`."""
        context = self._here.context()
        done = finding.done_digest(tx, since=context.now - observing.REMINDERS_RECALLED)
        ended = sum(each.end <= context.now for each in self._events)
        stored = done, tx.execute(_RAISED).all(), quiet_at(tx, context.now)
        return bool(store.count(tx)), (ended, str(context.zone), *stored)

    def _take_in(self, tx: Transaction, mail: Sequence[Mail], raises: bool) -> bool | None:
        context, before = self._here.context(), _changes(tx)
        whole = observing.meetings(tx, [each for each in self._events if each.end <= context.now], context.now)
        if whole:
            if mail:
                observing.mail(tx, mail)
            observing.reminders(tx, context.now)
            following.settle(tx, context)
            triggers.recheck(tx, context.now)
        if whole and raises:
            coming = [each for each in self._events if each.end > context.now]
            following.raise_due(tx, coming, context, self._settings.now.notify)
        if _changes(tx) != before:
            tx.emit(Changed())
        return bool(store.count(tx)) if whole else None


def _changes(tx: Transaction) -> int:
    return int(tx.execute(select(func.total_changes())).scalar_one())
