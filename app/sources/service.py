"""Keeping calendars and mailboxes up to date, and reading what is known of them.

Reading never waits for a server and never parses: it gives what the last good refresh stored. So ask `standing`
before taking an empty answer for "nothing there".
"""

import asyncio
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from sqlalchemy import select

from app.base.clock import Clock
from app.base.database import Database, Transaction
from app.base.errors import KithError, NotFound
from app.base.events import Changed, Events
from app.base.health import Caution, Health
from app.base.live_settings import LiveSettings, SettingsChanged
from app.base.text import counted, quoted
from app.base.validation import Limit
from app.base.work import Coalesced, Work
from app.schedule import upkeep
from app.schedule.agenda import Agenda, Item
from app.schedule.runner import Runner
from app.schedule.task import Upkeep
from app.sources import tables
from app.sources.awaiting import Endings
from app.sources.items import Event, Kind, Mail, Marked, Refreshed, Standing
from app.when.schedule import Recurring

if TYPE_CHECKING:
    from app.sources.refresher import Refresher
    from app.sources.setup import Setup
    from app.sources.source import Source

REGULAR, AGAIN = Upkeep("sources"), Upkeep("sources", "again")
TITLE = "Check calendars and mail"
AGAIN_AFTER = timedelta(minutes=1)
"""A laptop's network is often not back yet when it wakes."""
FRESH_SECONDS = 5


class Sources:
    def __init__(
        self,
        database: Database,
        clock: Clock,
        events: Events,
        settings: LiveSettings,
        runner: Runner,
        agenda: Agenda,
        work: Work,
    ) -> None:
        self._database = database
        self._clock = clock
        self._events = events
        self._settings = settings
        self._work = work
        self._cancels: list[Callable[[], None]] = []
        self._zone = clock.zone()
        self.marked: Marked = lambda _: ()
        self._endings = Endings(database, clock, settings, lambda: self._sources("calendar"), work)
        self._following = Coalesced(self._follow_settings, work)
        runner.register(REGULAR.job, self._when_due)
        agenda.register(self._for_agenda)

    @property
    def any(self) -> bool:
        """Whether a calendar or a mailbox is set up."""
        return bool(self._settings.now.calendars or self._settings.now.mailboxes)

    async def events(self, since: datetime, until: datetime) -> list[Event]:
        """Those that are under way at any time in between, by their start. From yesterday to two months ahead."""
        return await self._events_during(since, until, anywhere=False)

    async def event(self, event_id: str, *, fresh: bool = False) -> Event | None:
        """None if it is gone, cancelled or declined.

        `fresh` asks its calendar first. If that fails or takes over five seconds, the last good data answers.
        """
        from app.sources.calendar import store

        source_id, _, key = event_id.partition(":")
        if not (source := self._refresher.sources.get(source_id)):
            return None
        if fresh:
            await self._refresh_within(FRESH_SECONDS, [source])
        row = await self._database.read(lambda tx: store.one(tx, source_id, key))
        state = (await self._refresher.states()).get(source_id)
        return store.event_of(row, source, source.name(state.title)) if row and state else None

    async def mail(
        self,
        *,
        unread: bool | None = None,
        vip: bool | None = None,
        backlog: bool | None = None,
        seen_since: datetime | None = None,
        limit: Limit = None,
    ) -> list[Mail]:
        """Of each mailbox's recent mail, newest first and each id once. None leaves a condition out."""
        if not (mailboxes := {each.id: each for each in self._sources("mailbox")}):
            return []
        from app.sources.mail.store import find

        return await self._database.read(
            lambda tx: find(
                tx,
                mailboxes,
                self.marked(tx),
                unread=unread,
                vip=vip,
                backlog=backlog,
                seen_since=seen_since,
                limit=limit,
            )
        )

    async def unread_count(self) -> int:
        """In all mailboxes, however old, as of each one's last success."""
        return sum(each.count or 0 for each in await self.standing(kind="mailbox"))

    async def standing(self, *, kind: Kind | None = None, limit: Limit = None) -> list[Standing]:
        """Calendars first, each kind as the settings list it."""
        if not (sources := self._sources(kind)):
            return []
        from app.sources.state import State, standing

        known, now = await self._refresher.states(), self._clock.now()
        return [standing(each, known.get(each.id) or State(each.id), now) for each in sources][:limit]

    async def refresh(self) -> Refreshed:
        """Waits for every source, or its time-out. A failure is not raised: it shows in `standing`."""
        return await self._refresh(self._sources())

    async def try_again(self, name: str | None = None) -> list[Standing]:
        """For the user: one source, by its name or id, or all. Even a password that was refused is tried again."""
        wanted = await self._named(name)
        await self._refresh([each for each in self._sources() if each.id in wanted], insist=True)
        return [each for each in await self.standing() if each.id in wanted]

    @cached_property
    def setup(self) -> "Setup":
        from app.sources.setup import Setup

        def retry(secret: str) -> None:
            self._work.spawn(self._refresh([each for each in self._sources() if each.secret == secret], insist=True))

        return Setup(self._settings, self._clock, self._refresher, retry)

    def register_check(self, health: Health) -> None:
        health.register("sources", self._check)

    async def start(self) -> None:
        if not self._cancels:
            self._cancels = [
                self._events.subscribe(SettingsChanged, self._settings_changed),
                self._events.subscribe(Changed, self._endings.changed),
                self._clock.watch(self._follow_zone),
            ]
        self._following.request()
        self._endings.following.request()

    async def close(self) -> None:
        cancels, self._cancels = self._cancels, []
        for cancel in cancels:
            cancel()

    @cached_property
    def _refresher(self) -> "Refresher":
        from app.sources.refresher import Refresher

        return Refresher(self._database, self._clock, self._settings, lambda tx: self.marked(tx))

    def _sources(self, kind: Kind | None = None) -> "list[Source]":
        return [each for each in self._refresher.sources.values() if kind in (None, each.kind)] if self.any else []

    async def _named(self, name: str | None) -> set[str]:
        wanted = (name or "").strip().lower()
        found = {each.id for each in await self.standing() if wanted in ("", each.id, each.name.lower())}
        if wanted and not found:
            raise NotFound(f"There is no calendar or mailbox {quoted(wanted)}.", "`kith sources` lists them.")
        return found

    async def _refresh(self, sources: "list[Source]", *, insist: bool = False) -> Refreshed:
        if not sources:
            return Refreshed()
        self._refresher.telling = running = bool(self._cancels)
        if not running:
            await self._refresher.forget_removed()
        refreshed = await self._refresher.refresh(sources, insist=insist)
        self._events.publish(refreshed)
        return refreshed

    async def _refresh_within(self, seconds: float, sources: "list[Source]") -> None:
        """What takes longer goes on in the background."""
        await asyncio.wait([self._work.spawn(self._refresh(sources))], timeout=seconds)

    async def _when_due(self, subject: str) -> None:
        """Returns at once, since quitting waits for the runner's jobs, and a server may be slow."""
        if subject in (REGULAR.subject, AGAIN.subject):
            self._work.spawn(self._refresh_failing() if subject else self._refresh_all())

    async def _refresh_all(self) -> None:
        # Each by itself, so that the news of a quick one does not wait for a slow one.
        await asyncio.gather(*(self._refresh([source]) for source in self._sources()))
        if await self._newly_failing():
            now = self._clock.now()
            await self._database.write(lambda tx: upkeep.arm(tx, AGAIN, TITLE, at=now + AGAIN_AFTER, now=now))

    async def _refresh_failing(self) -> None:
        await self._refresh(await self._newly_failing())

    async def _newly_failing(self) -> "list[Source]":
        known = await self._refresher.states() if self.any else {}
        return [each for each in self._sources() if (its := known.get(each.id)) and its.failures == 1 and not its.told]

    def _settings_changed(self, change: SettingsChanged) -> None:
        if (change.before.calendars, change.before.mailboxes) != (change.after.calendars, change.after.mailboxes):
            self._following.request()

    def _follow_zone(self) -> None:
        before, self._zone = self._zone, self._clock.zone()
        if str(before) != str(self._zone):
            self._work.spawn(self._refresh(self._sources("calendar")))

    async def _follow_settings(self) -> None:
        def look(tx: Transaction) -> tuple[bool, bool]:
            return bool(upkeep.next_run(tx, REGULAR)), bool(tx.execute(select(tables.sources.c.id).limit(1)).first())

        def plan(tx: Transaction) -> None:
            from app.sources.state import EVERY

            now, zone = self._clock.now(), self._clock.zone()
            if self.any:
                every = Recurring(every_seconds=int(EVERY.total_seconds()), start=now + EVERY)
                upkeep.repeat(tx, REGULAR, TITLE, every, now=now, zone=zone)
            else:
                upkeep.disarm(tx, REGULAR)
                upkeep.disarm(tx, AGAIN)

        planned, stored = await self._database.read(look)
        if self._settings.problem and not self.any:
            # A mistake in the file has removed nothing.
            return
        if planned != self.any:
            await self._database.write(plan)
        if stored and await self._refresher.forget_removed():
            self._events.publish(Refreshed(calendars=True, mail=True))
        if self.any:
            self._work.spawn(self._refresh_all())

    async def _events_during(self, since: datetime, until: datetime, *, anywhere: bool) -> list[Event]:
        if not self._settings.now.calendars:
            return []
        from app.sources.calendar.lookup import events_during
        from app.sources.calendar.rows import Span

        return await events_during(self._database, self._refresher, Span(since, until), anywhere=anywhere)

    async def _for_agenda(self, since: datetime, until: datetime) -> list[Item]:
        """A running engine keeps what is on servers fresh, so only files, and what is new, need a look."""
        waiting = {each.id for each in await self.standing(kind="calendar") if each.status == "waiting"}
        running = bool(self._cancels)
        await self._refresh(
            [each for each in self._sources("calendar") if not running or each.way == "file" or each.id in waiting]
        )
        return [
            Item(
                each.start,
                each.title,
                source="calendar",
                until=each.end,
                day=each.day,
                event_id=each.id,
                calendar=each.source,
                location=each.location,
                link=each.link,
                hosted_model=each.hosted_model,
            )
            for each in await self._events_during(since, until, anywhere=True)
        ]

    async def _check(self) -> str:
        if not (standing := await self.standing()):
            return "No calendar or mailbox is set up."
        if failing := [each for each in standing if each.failure]:
            told = " ".join(f"{quoted(each.name)} cannot be read. {each.failure}" for each in failing)
            raise KithError(told, failing[0].remedy)
        if warned := [each for each in standing if each.warnings]:
            raise Caution(f"{quoted(warned[0].name)}: {warned[0].warnings[0]}", "`kith sources` lists every warning.")
        if waiting := [each for each in standing if each.status == "waiting"]:
            raise Caution(f"{quoted(waiting[0].name)} has not been read yet.", "`kith sources refresh` reads it now.")
        return f"{counted(len(standing), 'source')}, with no failure."
