"""Refreshing the sources, each by itself, and saying once when one keeps failing."""

import asyncio
import logging
import traceback
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, TypeVar

from app.base.children.apart import ChildBroke
from app.base.clock import Clock
from app.base.database import Database, StorageError, Transaction, new_id
from app.base.errors import KithError
from app.base.live_settings import LiveSettings
from app.base.network import too_slow
from app.base.sections.sources import Mailbox
from app.base.text import quoted
from app.delivery import inbox
from app.delivery.message import DESKTOP, Message
from app.schedule import triggers
from app.sources import state as states
from app.sources.attempt import Attempt
from app.sources.calendar import store as calendars
from app.sources.calendar.rows import Span, View
from app.sources.errors import Busy, NotACalendar, Refused
from app.sources.items import VIP_MAIL, Marked, Refreshed
from app.sources.passwords import Passwords
from app.sources.readers import Readers, time_limit
from app.sources.source import Source, own_addresses, sources_in
from app.sources.state import State

if TYPE_CHECKING:
    from app.sources.microsoft.tokens import Tokens

log = logging.getLogger(__name__)
LONGEST_REST = timedelta(hours=1)
Value = TypeVar("Value")
Save = Callable[[Transaction], bool]
"""Stores what was read, and says whether that changed anything."""


class Refresher:
    def __init__(self, database: Database, clock: Clock, settings: LiveSettings, marked: Marked) -> None:
        self._database = database
        self._marked = marked
        self._clock = clock
        self._settings = settings
        self.passwords = Passwords(clock)
        self.readers = Readers()
        self.telling = False
        """Whether failures go to the inbox. A command's own process shows them itself."""
        self._tokens: Tokens | None = None
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._begun: defaultdict[str, int] = defaultdict(int)
        self._refused: dict[str, object] = {}
        self._resting: dict[str, datetime] = {}

    @property
    def sources(self) -> dict[str, Source]:
        return sources_in(self._settings.now, self._settings.path.parent)

    @property
    def tokens(self) -> "Tokens":
        from app.sources.microsoft.tokens import Tokens

        self._tokens = self._tokens or Tokens(self._clock)
        return self._tokens

    def attempt(self, source: Source, state: State | None = None) -> Attempt:
        cursor = state.cursor if state else {}
        return Attempt(source, self.passwords.get, lambda *of: self.tokens.get(*of), self.readers, cursor)

    def doubt(self, source: Source) -> None:
        """Its secrets may have changed, so they are read again when they are next needed."""
        self.passwords.doubt(source.secret, *source.secrets)
        if self._tokens:
            self._tokens.forget(source.secret)

    def view(self, source: Source, span: Span) -> View:
        return View(span, str(self._clock.zone()), own_addresses(source, self._settings.now))

    async def states(self) -> Mapping[str, State]:
        stored = await self._database.read(states.every_state)
        return {source_id: stored.get(source_id) or State(source_id) for source_id in {*self.sources, *stored}}

    async def refresh(self, wanted: Iterable[Source], *, insist: bool = False) -> Refreshed:
        """`insist` is the user's own wish, for which even a password that was refused is tried again."""
        sources = list(wanted)
        outcomes = await asyncio.gather(*(self._in_turn(source, insist) for source in sources))
        changed = {source.kind for source, outcome in zip(sources, outcomes, strict=True) if outcome}
        if changed:
            await self._database.lighten()
        return Refreshed(calendars="calendar" in changed, mail="mailbox" in changed)

    async def forget_removed(self) -> bool:
        def remove(tx: Transaction) -> None:
            for source_id in gone - self.sources.keys():
                states.remove(tx, source_id)
                self._withdraw(tx, source_id)

        if gone := (await self.states()).keys() - self.sources.keys():
            await self._database.write(remove)
        return bool(gone)

    async def bounded(self, source: Source, reading: Awaitable[Value]) -> Value:
        """Whatever goes wrong, and however slowly, becomes a `KithError` that is safe to show."""
        try:
            async with time_limit(source.entry.timeout_seconds):
                return await reading
        except TimeoutError:
            raise too_slow(source.where, source.entry.timeout_seconds) from None
        except KithError:
            raise
        except Exception as error:
            # The error's own words may quote an address or an entry.
            trace = error if isinstance(error, ChildBroke) else "".join(traceback.format_tb(error.__traceback__))
            log.error("Reading the source %s broke with %s:\n%s", source.id, type(error).__name__, trace)
            raise KithError("Kith met an error of its own.", "The log has the details.") from None

    async def note_failure(self, source: Source, error: KithError) -> bool:
        """Whether it was not failing before."""

        def note(tx: Transaction) -> bool:
            before = states.every_state(tx).get(source.id) or State(source.id)
            after = states.failed(before, error, now := self._clock.now())
            if not before.failure:
                log.warning("The %s %s cannot be read: %s", source.kind, source.id, error.title)
            if self.telling and states.worth_telling(after):
                self._withdraw(tx, source.id)
                inbox.post(tx, [_notice(source, after, now)])
                after = replace(after, told=True)
            states.save(tx, after)
            return not before.failure

        return await self._database.write(lambda tx: source.id in self.sources and note(tx))

    async def _in_turn(self, source: Source, insist: bool) -> bool:
        """Of the callers who wait for one refresh to end, only the first makes another."""
        asked_after = self._begun[source.id]
        waits = self._locks[source.id].locked()
        async with self._locks[source.id]:
            state, current = (await self.states()).get(source.id), self.sources.get(source.id)
            if not (state and current):
                return False
            served = self._begun[source.id] > asked_after or (waits and state.failure and source.way != "file")
            if served and not insist:
                return False
            self._begun[source.id] += 1
            return await self._refresh(current, state, insist)

    async def _refresh(self, source: Source, state: State, insist: bool) -> bool:
        if insist or state.refused:
            self.doubt(source)
        if not insist and source.id in self._resting and self._clock.now() < self._resting[source.id]:
            return False
        try:
            if not insist and state.refused and self._refused.get(source.id) == await self._credentials(source):
                return False
            pull = self._pull_calendar if source.kind == "calendar" else self._pull_mailbox
            after, save = await self.bounded(source, pull(source, state))
        except StorageError:
            raise
        except KithError as error:
            if isinstance(error, Refused) and not insist and not state.refused and await self._was_outdated(source):
                return await self._refresh(source, state, insist=True)
            return await self._failed(source, error)

        def store(tx: Transaction) -> bool:
            if states.every_state(tx).get(source.id, State(source.id)).cursor != state.cursor:
                # A restore or another process came between, so the changes would be to something else.
                return False
            states.save(tx, states.succeeded(after, self._clock.now()))
            if state.failure:
                log.info("The %s %s can be read again", source.kind, source.id)
                self._withdraw(tx, source.id)
            return save(tx) or bool(state.failure) or not state.succeeded_at or after.count != state.count

        return await self._database.write(lambda tx: source.id in self.sources and store(tx))

    async def _failed(self, source: Source, error: KithError) -> bool:
        if isinstance(error, Refused):
            self._refused[source.id] = await self._credentials(source)
        elif isinstance(error, Busy):
            self._resting[source.id] = self._clock.now() + min(timedelta(seconds=error.seconds), LONGEST_REST)
        elif isinstance(error, NotACalendar):
            self.doubt(source)
        return await self.note_failure(source, error)

    async def _was_outdated(self, source: Source) -> bool:
        """Whether the keyring has a newer password than the one that was remembered."""
        if not self.passwords.remembers(source.secret):
            return False
        used = await self._credentials(source)
        self.doubt(source)
        return await self._credentials(source) != used

    async def _credentials(self, source: Source) -> object:
        """What must change for a refusal to be worth another try. It is kept only in memory."""
        try:
            return source.entry, [await self.passwords.get(each) for each in sorted({source.secret, *source.secrets})]
        except KithError:
            return source.entry, None

    async def _pull_calendar(self, source: Source, state: State) -> tuple[State, Save]:
        from app.sources.calendar.pull import pull_calendar, span_to_keep

        view = self.view(source, span_to_keep(state.cursor, self._clock.now()))
        cursor, read = await pull_calendar(
            self.attempt(source, state),
            view,
            lambda: self._database.read(lambda tx: calendars.packed_copy(tx, source.id)),
        )
        if read is None:
            return replace(state, cursor=cursor), lambda _: False
        changes = await self._database.read(lambda tx: calendars.difference(tx, source.id, read.rows))

        def save(tx: Transaction) -> bool:
            calendars.save(tx, source.id, changes, read.copy)
            return bool(changes)

        return replace(state, cursor=cursor, title=read.title, count=read.entries, warnings=read.warnings), save

    async def _pull_mailbox(self, source: Source, state: State) -> tuple[State, Save]:
        from app.sources.mail import store as mail
        from app.sources.mail.pull import pull_mailbox
        from app.sources.mail.vips import announce

        known = await self._database.read(lambda tx: mail.known(tx, source.id))
        listing = await pull_mailbox(self.attempt(source, state), known)

        def save(tx: Transaction) -> bool:
            now = self._clock.now()
            if listing.arrived and isinstance(source.entry, Mailbox) and triggers.awaited(tx, VIP_MAIL):
                announce(tx, mail.news(tx, source.id, listing), source.entry, self._marked(tx), now)
            return mail.save(tx, source.id, listing, known, now)

        return replace(state, cursor=listing.cursor, count=listing.unread), save

    def _withdraw(self, tx: Transaction, source_id: str) -> None:
        if still_open := [each for each in inbox.about(tx, _subject(source_id)) if each.live]:
            inbox.close(tx, still_open, "expired", self._clock.now())


def _notice(source: Source, state: State, now: datetime) -> Message:
    words = f"The {source.kind} {quoted(source.name(state.title))} cannot be read. {state.failure} {state.remedy}"
    # A calendar names itself.
    outside, subject = bool(state.title and not source.entry.name), _subject(source.id)
    return Message(
        new_id(), words.strip(), now, now, channels=(DESKTOP,), source="upkeep", subject=subject, outside=outside
    )


def _subject(source_id: str) -> str:
    return f"source:{source_id}"
