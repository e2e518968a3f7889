"""People: when Kith looks at them, and the doors to the parts, which load when they are first needed."""

import asyncio
import logging
from datetime import timedelta
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from sqlalchemy import select

from app.base.clock import Clock
from app.base.database import Database, StorageError, Transaction
from app.base.events import Changed, Events
from app.base.live_settings import LiveSettings, SettingsChanged
from app.base.work import Coalesced, Work
from app.people.tables import handles, people
from app.schedule import kinds
from app.schedule.answers import Answers
from app.schedule.board import Board
from app.schedule.here import Here
from app.schedule.runner import Runner
from app.sources.items import Event, Refreshed
from app.sources.service import Sources

if TYPE_CHECKING:
    from app.people.book import Book
    from app.people.items import Attendee, Merge, Person
    from app.people.looking import Looking

log = logging.getLogger(__name__)


class PeopleChanged:
    """The user or an import has changed someone."""


def vip_addresses(tx: Transaction) -> frozenset[str]:
    """With the domains of organisations, and without any that is only suggested."""
    marked = select(people.c.whole_id).where(people.c.vip)
    theirs = select(people.c.id).where(people.c.whole_id.in_(marked))
    sure = select(handles.c.handle).where(handles.c.standing == "sure", handles.c.platform != "phone")
    return frozenset(tx.execute(sure.where(handles.c.person_id.in_(theirs))).scalars())


def _condition(test: str, words: str) -> kinds.Kind:
    return kinds.Kind(
        lambda situation, params: getattr(import_module("app.people.conditions"), test)(situation, params),
        lambda params: words.format(params.get("person") or "the one whom it is about"),
        {"person": kinds.or_else(kinds.TEXT, None)},
    )


kinds.GATES["contact_overdue"] = _condition("is_overdue", "you are overdue with {}")
kinds.CHECKS["contact_made"] = _condition("was_contacted", "you have been in touch with {}")


class People:
    def __init__(
        self,
        *,
        database: Database,
        clock: Clock,
        events: Events,
        settings: LiveSettings,
        here: Here,
        runner: Runner,
        sources: Sources,
        answers: Answers,
        work: Work,
    ) -> None:
        self._database = database
        self._events = events
        self._settings = settings
        self._here = here
        self._sources = sources
        self.board, self.answers = Board(database, clock), answers
        """For a sentence about a person that is about a reminder too."""
        self._looking: Looking | None = None
        self._started = self._anyone = False
        self._look = Coalesced(self._take_look, work)
        sources.marked = vip_addresses
        runner.register("people", self._when_due)

    @cached_property
    def book(self) -> "Book":
        from app.people.book import Book

        return Book(self._database, self._here, self._catch_up)

    async def anyone(self) -> bool:
        return await self._database.read(lambda tx: bool(tx.execute(select(people.c.id).limit(1)).first()), urgent=True)

    async def all(self, search: str = "", limit: int | None = None) -> "list[Person]":
        return await self.book.all(search, limit=limit) if await self.anyone() else []

    async def due(self, within: timedelta = timedelta()) -> "list[Person]":
        """The longest overdue first."""
        return await self.book.due(within) if await self.anyone() else []

    async def vips(self) -> "list[Person]":
        return await self.book.all(vip=True) if await self.anyone() else []

    async def in_event(self, event: Event) -> "list[Attendee]":
        return await self.book.in_event(event) if event.guests or await self.anyone() else []

    async def merge(self, keep: str, other: str) -> "Merge":
        return await self.book.merge(keep, other)

    async def unmerge(self, merge_id: str) -> "Merge":
        return await self.book.unmerge(merge_id)

    async def merges(self, limit: int | None = None) -> "list[Merge]":
        return await self.book.merges(limit=limit)

    async def start(self) -> None:
        """Again after a restore."""
        if not self._started:
            self._started = True
            self._events.subscribe(Changed, self._changed)
            self._events.subscribe(PeopleChanged, lambda _: self._doubt(mail=True))
            self._events.subscribe(SettingsChanged, self._settings_changed)
            self._events.subscribe(Refreshed, self._refreshed)
        if await self.anyone() or self._looking:
            self._doubt(calendars=True, mail=True)

    def _changed(self, _event: Changed) -> None:
        if self._anyone:
            self._look.request()

    def _settings_changed(self, change: SettingsChanged) -> None:
        if self._anyone and (change.before.time, change.before.notify) != (change.after.time, change.after.notify):
            self._doubt()

    def _refreshed(self, refreshed: Refreshed) -> None:
        """A meeting that ends changes no calendar, so every refresh is a reason to look."""
        if refreshed.calendars or (refreshed.mail and self._anyone):
            self._doubt(calendars=refreshed.calendars, mail=refreshed.mail)
        elif self._settings.now.calendars:
            self._look.request()

    async def _when_due(self, _subject: str) -> None:
        self._doubt()

    def _doubt(self, *, calendars: bool = False, mail: bool = False) -> None:
        if self._looking:
            self._looking.doubt(calendars=calendars, mail=mail)
        self._look.request()

    async def _take_look(self) -> None:
        try:
            self._anyone = await (await self._loaded()).look(raises=True)
        except StorageError as error:
            # The runner announces an outage, and its end is a change.
            log.warning("People could not be looked at: %s", type(error).__name__)
            self._anyone = True

    async def _catch_up(self) -> None:
        """For a command that works with no engine running."""
        if not self._started:
            looking = await self._loaded()
            looking.doubt(mail=True)
            await looking.look(raises=False)

    async def _loaded(self) -> "Looking":
        if self._looking is None:
            module = await asyncio.to_thread(import_module, "app.people.looking")
            self._looking = self._looking or module.Looking(self._database, self._settings, self._here, self._sources)
        return self._looking
