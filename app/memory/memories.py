"""The way in to memory. Its services load when they are first used, so that it costs nothing until then."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from sqlalchemy import select

from app.base.clock import Clock
from app.base.database import Database
from app.base.events import Events
from app.base.home import OWNER_ONLY_FILE, Home
from app.base.live_settings import LiveSettings, SettingsChanged
from app.base.work import Work
from app.delivery.dispatcher import Dispatcher, Offer
from app.identity.registry import Registry
from app.llm.gateway import Gateway
from app.memory.parts import Parts
from app.memory.recall.service import Recall
from app.memory.turn import Ended, Spoke
from app.memory.turn_store import conversations
from app.schedule import upkeep
from app.schedule.here import Here
from app.schedule.runner import Runner
from app.schedule.task import Upkeep
from app.when.schedule import Recurring

if TYPE_CHECKING:
    from app.memory.forgetting import Forgetting
    from app.memory.keeping import Keeping
    from app.memory.listening import Listening
    from app.memory.memory import Memory
    from app.memory.past import Past
    from app.memory.reviewing import Reviewing
    from app.memory.self_memory import SelfMemory
    from app.memory.summarising import Summarising

REVIEW, PROMISE, SCRUB, RETENTION = Upkeep("review"), Upkeep("promise"), Upkeep("scrub"), Upkeep("retention")
DAY_SECONDS = 86_400


class Memories:
    def __init__(
        self,
        home: Home,
        database: Database,
        clock: Clock,
        events: Events,
        settings: LiveSettings,
        here: Here,
        registry: Registry,
        gateway: Gateway,
        dispatcher: Dispatcher,
        runner: Runner,
        recall: Recall,
        work: Work,
    ) -> None:
        self.parts = Parts(home, database, clock, settings, here, registry, gateway, recall, work)
        self._lock = asyncio.Lock()
        # There from an engine's first conversation until it stops in good order.
        self._sign = home.data / "talking"
        self._started = self._signed = False
        self._after_crash: asyncio.Future[bool] | None = None
        events.subscribe(Spoke, self._spoke)
        events.subscribe(Ended, lambda event: work.spawn(self.reviewing.ended(event.conversation_id)))
        events.subscribe(SettingsChanged, self._follow_settings)
        runner.register(REVIEW.job, self._review)
        runner.register(PROMISE.job, lambda turn_id: self.listening.note_promises(turn_id))
        runner.register(SCRUB.job, self._scrub)
        runner.register(RETENTION.job, lambda _: self.forgetting.expire())
        dispatcher.offer(Offer("Review", lambda each: each.subject == REVIEW.job, lambda _: self.reviewing.summarise()))

    @cached_property
    def keeping(self) -> "Keeping":
        from app.memory.keeping import Keeping

        return Keeping(self.parts)

    @cached_property
    def forgetting(self) -> "Forgetting":
        from app.memory.forgetting import Forgetting

        return Forgetting(self.parts, self._lock)

    @cached_property
    def past(self) -> "Past":
        from app.memory.past import Past

        return Past(self.parts)

    @cached_property
    def own(self) -> "SelfMemory":
        from app.memory.self_memory import SelfMemory

        return SelfMemory(self.parts)

    @cached_property
    def reviewing(self) -> "Reviewing":
        from app.memory.reviewing import Reviewing

        return Reviewing(self.parts, lambda: self._summarising, lambda: self.forgetting)

    @cached_property
    def _summarising(self) -> "Summarising":
        from app.memory.summarising import Summarising

        return Summarising(self.parts, self._lock)

    @cached_property
    def listening(self) -> "Listening":
        from app.memory.listening import Listening

        return Listening(self.parts)

    async def named(self, ids: Sequence[str]) -> list["Memory"]:
        """In that order, without those that are gone."""
        return await self.keeping.named(ids) if ids else []

    async def start(self) -> None:
        self._started = True
        await self._schedule_retention()
        if not await self._offered_a_review():
            await self._take_up()

    async def close(self) -> None:
        if "listening" in vars(self):
            await self.listening.close()
        if self._signed:
            self._sign.unlink(missing_ok=True)

    def _spoke(self, event: Spoke) -> None:
        if self._started and not self._signed and self.parts.gateway.connected:
            with suppress(OSError):
                self._sign.touch(OWNER_ONLY_FILE)
                self._signed = True
        self.listening.spoke(event.conversation_id)
        self.reviewing.spoke()

    def _follow_settings(self, change: SettingsChanged) -> None:
        if self._started and change.before.memory != change.after.memory:
            self.parts.work.spawn(self._schedule_retention(anew=True))
        if self._started and change.before.model != change.after.model:
            self.parts.work.spawn(self._take_up())

    async def _take_up(self) -> None:
        behind = conversations.c.summarised_through < conversations.c.exchanges
        waits = select(conversations.c.id).where(conversations.c.off_record | (behind & self.parts.gateway.connected))
        if await self.parts.database.read(lambda tx: tx.execute(waits.limit(1)).first()):
            await self.reviewing.take_up()

    async def _offered_a_review(self) -> bool:
        """Whether the user was asked after a crash, and has not spoken since. The job may get here before `start`."""

        async def look() -> bool:
            if self._signed or not self._sign.exists():
                return False
            self._sign.unlink(missing_ok=True)
            return await self.reviewing.offer()

        self._after_crash = self._after_crash or asyncio.ensure_future(look())
        return await self._after_crash and not self._signed

    async def _review(self, _subject: str) -> None:
        await self.reviewing.on_time(summarises=not await self._offered_a_review())

    async def _scrub(self, _subject: str) -> None:
        from app.memory.scrubbing import scrub

        await scrub(self.parts, any_size=True)

    async def _schedule_retention(self, *, anew: bool = False) -> None:
        database, now, zone = self.parts.database, self.parts.clock.now(), self.parts.clock.zone()
        wanted = self.parts.settings.now.memory.history_days > 0
        armed = await database.read(lambda tx: upkeep.next_run(tx, RETENTION)) is not None
        if armed and (anew or not wanted):
            await database.record(lambda tx: upkeep.disarm(tx, RETENTION))
        if wanted and (anew or not armed):
            daily = Recurring(every_seconds=DAY_SECONDS, start=now + timedelta(seconds=1))
            await database.record(
                lambda tx: upkeep.repeat(tx, RETENTION, "Erase old history", daily, now=now, zone=zone)
            )
