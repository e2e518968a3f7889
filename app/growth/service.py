"""The way in to growth. Its services load when they are first used, so that it costs nothing until then."""

import asyncio
from dataclasses import replace
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from sqlalchemy import delete, insert, select

from app.autonomy.approvals import Approvals
from app.base.clock import Clock
from app.base.database import Database, Transaction
from app.base.events import Events
from app.base.live_settings import LiveSettings, SettingsChanged
from app.base.work import Coalesced, Work
from app.base.zones import wall
from app.delivery.dispatcher import Dispatcher, Offer
from app.delivery.message import Message
from app.growth.parts import ACCEPTED, ASKER, DIARY, GROWTH, OFFER, OFFERED, Parts
from app.growth.tables import states, work_notes
from app.identity import store
from app.identity.registry import PrimaryChanged, Registry
from app.llm.gateway import Gateway
from app.memory import derived
from app.memory.memory import Erased
from app.schedule import upkeep
from app.schedule.runner import Runner
from app.sources.work import WorkChanged, current
from app.when.schedule import Recurring

if TYPE_CHECKING:
    from app.growth.diary import Diary
    from app.growth.log import Log
    from app.growth.offers import Offers
    from app.growth.opinions import Opinions
    from app.growth.reins import Reins
    from app.growth.weekly import Weekly

WORK_WAITS_FOR = timedelta(days=90)
"""For a diary that is switched off, and so never takes the notes of work away."""


@derived.eraser
def _forget(tx: Transaction, gone: derived.Gone) -> None:
    from app.growth.erasing import forget

    forget(tx, gone)


def _offers(message: Message) -> bool:
    return (message.subject or "").startswith(OFFERED)


def _was_accepted(message: Message) -> bool:
    return (message.subject or "").startswith(ACCEPTED)


class Growth:
    def __init__(
        self,
        *,
        database: Database,
        clock: Clock,
        events: Events,
        settings: LiveSettings,
        registry: Registry,
        gateway: Gateway,
        dispatcher: Dispatcher,
        runner: Runner,
        approvals: Approvals,
        work: Work,
    ) -> None:
        self._parts = Parts(database, clock, settings, registry, gateway, asyncio.Lock())
        self._work = work
        self._started = False
        self._arranged: tuple[bool, bool, str, str] | None = None
        self._arranging = Coalesced(self._arrange, work)
        events.subscribe(PrimaryChanged, self._follow)
        events.subscribe(SettingsChanged, self._follow)
        events.subscribe(WorkChanged, self._note_work)
        # Forgetting may have taken a learned preference out of the identity.
        events.subscribe(Erased, lambda _: work.spawn(registry.load()))
        runner.register(DIARY.job, self._write_on_time)
        runner.register(GROWTH.job, self._grow_on_time)
        runner.register(OFFER.job, lambda _: self.offers.on_time())
        approvals.register(ASKER, lambda approval: self.offers.decided(approval))
        dispatcher.offer(Offer("Change it", _offers, lambda each: self.offers.answer_message(each, accepted=True)))
        dispatcher.offer(Offer("Leave it", _offers, lambda each: self.offers.answer_message(each, accepted=False)))
        dispatcher.offer(Offer("Undo", _was_accepted, lambda each: self.log.undo_message(each)))

    @cached_property
    def diary(self) -> "Diary":
        from app.growth.diary import Diary

        return Diary(self._parts)

    @cached_property
    def opinions(self) -> "Opinions":
        from app.growth.opinions import Opinions

        return Opinions(self._parts)

    @cached_property
    def log(self) -> "Log":
        from app.growth.log import Log

        return Log(self._parts)

    @cached_property
    def reins(self) -> "Reins":
        from app.growth.reins import Reins

        return Reins(self._parts)

    @cached_property
    def offers(self) -> "Offers":
        from app.growth.offers import Offers

        return Offers(self._parts)

    @cached_property
    def weekly(self) -> "Weekly":
        from app.growth.weekly import Weekly

        return Weekly(self._parts, self.diary, self.offers)

    async def start(self) -> None:
        self._started, self._arranged = True, None
        self._follow()

    async def for_prompt(self, assistant_id: str) -> str:
        """That assistant's own confident opinions."""
        return await self.opinions.for_prompt(assistant_id)

    @property
    def _wanted(self) -> tuple[bool, bool, str, str]:
        da = self._parts.settings.now.da
        return self._parts.registry.primary is not None, da.enabled, da.diary_schedule, da.growth_schedule

    def _follow(self, *_cause: object) -> None:
        if self._started and self._wanted != self._arranged:
            self._arranging.request()

    async def _arrange(self) -> None:
        """The two tasks exist only while there is an assistant, and `[da]` is enabled."""
        database, clock = self._parts.database, self._parts.clock
        met, enabled, writes, grows = self._arranged = self._wanted
        jobs = ((DIARY, "Write the diary", writes), (GROWTH, "Grow", grows))

        def schedule(tx: Transaction) -> None:
            from app.growth import state

            for job, description, line in jobs:
                upkeep.repeat(tx, job, description, Recurring(cron=(line,)), now=clock.now(), zone=clock.zone())
            state.switch_on(tx, clock.now())

        def switch_off(tx: Transaction) -> None:
            from app.growth import state

            for job in (DIARY, GROWTH, OFFER):
                upkeep.disarm(tx, job)
            for assistant in store.everyone(tx):
                state.save(tx, replace(state.of(tx, assistant), switched_off=True))

        def look(tx: Transaction) -> tuple[bool, bool]:
            off = tx.execute(select(states.c.assistant_id).filter_by(switched_off=True).limit(1)).first()
            return upkeep.next_run(tx, DIARY) is not None, off is not None

        if not met:
            return
        armed, off = await database.read(look)
        if enabled or armed or not off:
            await database.record(schedule if enabled else switch_off)
        # An assistant that has known only commands has days to make up, and no missed task to say so.
        if enabled and not (armed or off):
            born = (await self._parts.registry.get()).created_at
            if wall(born, clock.zone()).date() < self._parts.today:
                self._work.spawn(self.diary.on_time())

    def _note_work(self, _event: WorkChanged) -> None:
        def note(tx: Transaction) -> None:
            if work := current(tx):
                tx.execute(insert(work_notes), {"at": work.touched_at, "title": work.title, "phase": work.phase})
                tx.execute(delete(work_notes).where(work_notes.c.at < work.touched_at - WORK_WAITS_FOR))

        if self._parts.registry.primary:
            self._work.spawn(self._parts.database.record(note))

    async def _write_on_time(self, _subject: str) -> None:
        if self._parts.settings.now.da.enabled:
            await self.diary.on_time()

    async def _grow_on_time(self, _subject: str) -> None:
        if self._parts.settings.now.da.enabled:
            await self.weekly.on_time()
