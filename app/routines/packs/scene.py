"""How things stand at one moment, read as an item asks for it."""

import asyncio
from datetime import date, datetime, time, timedelta

from app.base.database import Transaction
from app.base.zones import instant, wall
from app.delivery import inbox
from app.heartbeat import facts, nudge
from app.memory import activity
from app.routines.packs.parts import Parts
from app.schedule import finding, habits, triggers
from app.schedule.board import Lines, Section
from app.schedule.task import Task
from app.sources import work
from app.sources.items import Event, Kind, Mail

MOST_TASKS = 200
MOST_MESSAGES = 1000
FRESH_FOR = timedelta(minutes=6)
"""A little longer than the sources' own round."""
PATIENCE_SECONDS = 10
WEEK = timedelta(days=7)


class Scene:
    def __init__(self, parts: Parts) -> None:
        self.parts = parts
        self.now, self.zone = parts.clock.now(), parts.clock.zone()
        self.today = self.day_of(self.now)
        self.settings = parts.settings.now
        self._freshened = False

    def day_of(self, at: datetime) -> date:
        return wall(at, self.zone).date()

    def at(self, day: date, clock: time = time.min) -> datetime:
        return instant(datetime.combine(day, clock), self.zone)

    def midnight(self, days_ahead: int = 0) -> datetime:
        """The one that begins that day."""
        return self.at(self.today + timedelta(days_ahead))

    async def is_stale(self, kind: Kind) -> bool:
        return any(each.stale for each in await self.parts.sources.standing(kind=kind))

    async def events(self, since: datetime, until: datetime) -> list[Event]:
        """One that is in two calendars counts once."""
        await self._freshen()
        found = await self.parts.sources.events(since, until)
        return list({(each.title.casefold(), each.start, each.end): each for each in found}.values())

    async def meetings(self, since: datetime, until: datetime) -> list[Event]:
        """Those that take the user's time."""
        return [each for each in await self.events(since, until) if each.is_meeting]

    async def mail(self, *, unread: bool | None = None) -> list[Mail]:
        await self._freshen()
        return await self.parts.sources.mail(unread=unread)

    async def announced(self) -> set[str]:
        """The ids of the mails that the heartbeat has spoken of this week."""

        def read(tx: Transaction) -> set[str]:
            sent = inbox.sent_between(tx, self.now - WEEK, self.now, limit=MOST_MESSAGES)
            nudges = filter(None, (nudge.find(tx, each.id) for each in sent if each.kind == "nudge"))
            return {fact.key.removeprefix("mail:") for each in nudges for fact in each.facts if fact.kind == "mail"}

        return await self.parts.database.read(read)

    async def tasks(self, section: Section) -> Lines:
        return await self.parts.board.lines([section], limit=MOST_TASKS)

    async def deadlines(self, until: datetime) -> list[Task]:
        """Of the user's tasks that are not done, soonest first."""
        return await self.parts.database.read(
            lambda tx: finding.undone_with_deadline(tx, self.now, until, limit=MOST_TASKS)
        )

    async def acts(self, since: datetime) -> list[habits.Act]:
        """What the user has done with their own reminders."""
        return await self.parts.database.read(lambda tx: habits.acts(tx, since, self.midnight(1)))

    async def work(self) -> work.CurrentWork | None:
        """None if it has stalled, which is for the heartbeat to say."""
        found = await self.parts.database.read(work.current)
        return found if found and self.now - found.touched_at <= facts.STALLED_AFTER else None

    async def last_heard(self) -> datetime | None:
        return await self.parts.database.read(lambda tx: last_heard(tx, self.now))

    async def _freshen(self) -> None:
        """After a night's sleep the morning's items are due before the sources' own round has ended."""
        if self._freshened:
            return
        self._freshened, sources = True, self.parts.sources
        read_at = [each.last_success for each in await sources.standing() if each.status != "refused"]
        if any(at is None or self.now - at > FRESH_FOR for at in read_at):
            await asyncio.wait([self.parts.work.spawn(sources.refresh())], timeout=PATIENCE_SECONDS)


def last_heard(tx: Transaction, now: datetime) -> datetime | None:
    return max(filter(None, (triggers.last_active(tx), activity.interactions(tx, since=now).last_at)), default=None)


def arrived(mail: Mail) -> datetime:
    return mail.at if mail.backlog else mail.seen_at
