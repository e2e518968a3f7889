"""The heartbeat: when it looks, and the doors to its parts, which load when they are first needed."""

import asyncio
import logging
import re
from datetime import datetime, timedelta
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from app.autonomy.approval import Approval, Sequel
from app.autonomy.approvals import Approvals
from app.base.clock import Clock
from app.base.database import Database, StorageError
from app.base.errors import BadInput, KithError, Unavailable
from app.base.events import Changed, Events, WindowWanted
from app.base.health import Caution, Health
from app.base.live_settings import LiveSettings, SettingsChanged
from app.base.work import Coalesced, Work
from app.delivery import inbox
from app.delivery.dispatcher import Dispatcher, Offer
from app.delivery.message import Message
from app.heartbeat import rhythm
from app.heartbeat.beat import Beat, Cause
from app.heartbeat.parts import Parts
from app.identity.registry import Registry
from app.llm.gateway import Gateway
from app.schedule.here import Here
from app.schedule.runner import Runner
from app.schedule.task import DeadlineSaved
from app.schedule.tasks import Tasks
from app.sources.items import Refreshed
from app.sources.service import Sources
from app.sources.work import Signals, WorkChanged
from app.when.reading import Context

if TYPE_CHECKING:
    from app.conversation.requests import Plan
    from app.heartbeat.beating import Beating
    from app.heartbeat.explaining import Explaining
    from app.heartbeat.quieting import Quieting
    from app.heartbeat.watching import Watches

log = logging.getLogger(__name__)
_SECTIONS = ("da", "notify", "calendars", "mailboxes")


def can_join(message: Message) -> bool:
    """The link comes from whoever sent the invitation, so it may open nothing but a web page."""
    return message.kind == "nudge" and bool(re.fullmatch(r"(?i)https?://[^\s/]\S*", message.link or ""))


def can_quiet(message: Message) -> bool:
    return message.kind == "nudge" and (message.subject or "").startswith(("meeting:", "mail:", "work:", "deadline:"))


def _tells_of_quieting(message: Message) -> bool:
    return message.kind == "notice" and (message.subject or "").startswith("quieted:")


class Heartbeat:
    def __init__(
        self,
        *,
        database: Database,
        clock: Clock,
        events: Events,
        settings: LiveSettings,
        here: Here,
        registry: Registry,
        gateway: Gateway,
        dispatcher: Dispatcher,
        runner: Runner,
        tasks: Tasks,
        approvals: Approvals,
        sources: Sources,
        work: Work,
    ) -> None:
        self._parts = Parts(database, clock, settings, here, registry, gateway, tasks, sources)
        self._events = events
        self._work = work
        self.signals = Signals(database, clock)
        self._beating: Beating | None = None
        self._under_way: dict[Cause, asyncio.Task[Beat | KithError | None]] = {}
        self._deadline: datetime | None = None
        self._started = self._failed = False
        self._following = Coalesced(self._follow, work)
        self._following_deadlines = Coalesced(self._follow_deadlines, work)
        self._news = Coalesced(self._take_in_news, work)
        runner.register(rhythm.REGULAR.job, self._when_due)
        approvals.register("heartbeat", self._decided)
        dispatcher.in_meeting = self._in_meeting
        dispatcher.offer(Offer("Join", can_join, self.join, "did not work", at_desk=True))
        dispatcher.offer(Offer("Why?", can_quiet, self._show_why, at_desk=True))
        dispatcher.offer(Offer("Less like this", can_quiet, lambda each: self.quieting.less_like_and_tell(each)))
        dispatcher.offer(Offer("Undo", _tells_of_quieting, lambda each: self.quieting.undo_notice(each)))

    @cached_property
    def watches(self) -> "Watches":
        from app.heartbeat.watching import Watches

        return Watches(self._parts)

    @cached_property
    def quieting(self) -> "Quieting":
        from app.heartbeat.quieting import Quieting

        return Quieting(self._parts)

    @cached_property
    def explaining(self) -> "Explaining":
        from app.heartbeat.explaining import Explaining

        return Explaining(self._parts)

    async def run(self) -> Beat:
        """Refreshes the sources and beats now. Whoever asks meanwhile gets the same beat."""
        if isinstance(outcome := await asyncio.shield(self._begin("asked")), KithError):
            raise outcome
        return outcome or await self.run()

    async def hear(self, text: str, context: Context) -> "Plan | None":
        """For a sentence about the watch list. Changes nothing."""
        from app.heartbeat.hearing import plan_for

        return await plan_for(text, self.watches)

    async def join(self, message_id: str) -> None:
        def browse(link: str) -> bool:
            import webbrowser

            return webbrowser.open(link)

        database = self._parts.database
        if not can_join(message := await database.read(lambda tx: inbox.get(tx, message_id))):
            raise BadInput("That message has no web address to join.")
        if not await asyncio.to_thread(browse, message.link or ""):
            raise Unavailable("This desktop has no browser to open the meeting.", f"Its address is {message.link}")
        if message.live:
            await database.record(lambda tx: inbox.close(tx, [message], "acknowledged", self._parts.clock.now()))

    def register_check(self, health: Health) -> None:
        health.register("heartbeat", self._check)

    async def start(self) -> None:
        if not self._started:
            self._started = True
            self._events.subscribe(Changed, self._changed)
            self._events.subscribe(DeadlineSaved, self._following_deadlines.request)
            self._events.subscribe(WorkChanged, self._following.request)
            self._events.subscribe(SettingsChanged, self._settings_changed)
            self._events.subscribe(Refreshed, self._refreshed)
        self._deadline = None
        self._following.request()
        self._following_deadlines.request()

    def _changed(self, _event: Changed) -> None:
        """Many kinds of change can end a deadline, but only saving its task can begin one."""
        if self._deadline or self._failed:
            self._following_deadlines.request()
        if self._beating and self._beating.awaits_resume:
            self._news.request()

    def _settings_changed(self, change: SettingsChanged) -> None:
        if any(getattr(change.before, name) != getattr(change.after, name) for name in _SECTIONS):
            self._following.request()

    def _refreshed(self, refreshed: Refreshed) -> None:
        if refreshed.changed or not self._beating or self._beating.outdated:
            self._news.request()

    async def _follow(self) -> None:
        database, clock, settings = self._parts.database, self._parts.clock, self._parts.settings
        if self._deadline or not await database.read(lambda tx: rhythm.is_idle(tx, settings.now)):
            await database.record(lambda tx: rhythm.follow(tx, settings.now, clock.now(), clock.zone()))
            self._news.request()

    async def _follow_deadlines(self) -> None:
        try:
            before, self._deadline = self._deadline, await self._parts.database.read(rhythm.next_deadline)
        except StorageError:
            # The runner announces an outage, and its end is a change.
            self._failed = True
            return
        if self._deadline != before or self._failed:
            self._failed = False
            self._news.request()

    async def _take_in_news(self) -> None:
        # What its own refresh brings is for a beat that was asked for to report.
        if asked := self._under_way.get("asked"):
            await asyncio.wait([asked])
        if self._parts.settings.now.da.enabled:
            await self._beat("news")

    async def _when_due(self, subject: str) -> None:
        """Returns at once, since quitting waits for the runner's jobs, and a model may be slow."""
        if subject:
            self._work.spawn(self._beat("moment"))
        elif "asked" not in self._under_way:
            self._begin("schedule")

    def _begin(self, cause: Cause) -> asyncio.Task[Beat | KithError | None]:
        if cause not in self._under_way or self._under_way[cause].done():
            job = self._under_way[cause] = self._work.spawn(self._beat(cause))
            job.add_done_callback(lambda _: self._under_way.get(cause) is job and self._under_way.pop(cause))
        return self._under_way[cause]

    async def _beat(self, cause: Cause) -> Beat | KithError | None:
        try:
            return await (await self._loaded()).beat(cause)
        except KithError as error:
            log.warning("A beat failed: %s", type(error).__name__)
            # The next write that succeeds shows that it is worth another look.
            self._failed = isinstance(error, StorageError)
            return error

    async def _loaded(self) -> "Beating":
        if self._beating is None:
            module = await asyncio.to_thread(import_module, "app.heartbeat.beating")
            self._beating = self._beating or module.Beating(self._parts)
        return self._beating

    async def _decided(self, approval: Approval) -> Sequel:
        return await (await (await self._loaded()).judge()).decided(approval)

    async def _in_meeting(self, at: datetime) -> bool:
        settings = self._parts.settings.now
        if not (settings.calendars and settings.da.chime_in_meetings):
            return False
        from app.heartbeat.facts import occupies

        return any(occupies(each, at) for each in await self._parts.sources.events(at, at + timedelta(seconds=1)))

    async def _show_why(self, message_id: str) -> None:
        self._events.publish(WindowWanted(f"inbox/{message_id}"))

    async def _check(self) -> str:
        if not self._parts.settings.now.da.enabled:
            return "It is switched off."
        if self._beating and self._beating.trouble and self._parts.gateway.connected:
            raise Caution(self._beating.trouble, "The rules still run. `kith heartbeat log` has each beat.")
        return "It is on, and no judgement has failed."
