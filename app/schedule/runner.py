"""The one runner. It sleeps until the database says that something is due, and reads no task's words."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime, timedelta

from sqlalchemy import func, select

from app.base.clock import Alarm, Clock
from app.base.database import Database, Transaction
from app.base.errors import BadInput, KithError
from app.base.events import Changed, Events
from app.base.health import Caution
from app.base.live_settings import LiveSettings
from app.base.work import Coalesced, Work
from app.delivery import inbox
from app.delivery.message import Parcel
from app.schedule import claim, cues, ending, runs, store, waiting
from app.schedule.ahead import Ahead
from app.schedule.claim import Moment, Started
from app.schedule.kinds import CONTEXTS, Provider
from app.schedule.outage import Outage
from app.schedule.performing import Output, Performer, Prompter
from app.schedule.replan import is_stale, replan
from app.schedule.task import Compose, Prompt, Script, Task
from app.when.schedule import Anchor
from app.when.summary import length_in_words

RETRY_AFTER = timedelta(seconds=3)
STALLED_AFTER = timedelta(seconds=60)
CATCH_UP_SECONDS = 2
SCRIPTS_AT_ONCE = 64
PROMPTS_AT_ONCE = 4
_NEXT_FIRE = select(func.min(store.tasks.c.next_fire))
_NEXT_STARTS = select(_NEXT_FIRE.scalar_subquery(), cues.NEXT_DUE.scalar_subquery())


class Runner:
    def __init__(self, database: Database, clock: Clock, events: Events, outage: Outage, ahead: Ahead) -> None:
        self._database = database
        self._clock = clock
        self._events = events
        self._outage = outage
        self._ahead = ahead
        self.settings: LiveSettings | None = None
        """For the gates."""
        self._stopped = False
        self._alarm: Alarm | None = None
        self._cancels: list[Callable[[], None]] = []
        self._recovered = False
        self.turns = Work()
        self.actions = Work()
        self._turn = Coalesced(self._take_turn, self.turns)
        self._performer = Performer(
            database, clock, self.actions, lambda: ahead.has_phone, scripts=SCRIPTS_AT_ONCE, prompts=PROMPTS_AT_ONCE
        )
        events.subscribe(cues.Cued, self._fire_cued_if_stopped)

    @property
    def prompter(self) -> Prompter | None:
        return self._performer.prompter

    @prompter.setter
    def prompter(self, prompter: Prompter | None) -> None:
        self._performer.prompter = prompter

    def register_composer(self, name: str, compose: Prompter) -> None:
        """Names the part that makes the text of a `Compose` action."""
        self._performer.composers[name] = compose

    def register_context(self, name: str, provider: Provider) -> None:
        """Names something that a prompt task may ask to be given."""
        self._performer.contexts[name] = provider
        CONTEXTS.add(name)

    def register_output(self, destination: str, output: Output) -> None:
        self._performer.outputs[destination] = output

    def register(self, job: str, perform: Callable[[str], Awaitable[object]]) -> None:
        """Names a job of upkeep, which is given its subject and fails by raising."""
        self._performer.jobs[job] = perform

    def start(self) -> None:
        self._alarm = self._clock.alarm(self.look)
        self._ahead.start()
        self._cancels = [self._clock.watch(self.look), self._events.subscribe(Changed, self._turn.request)]
        self.look()

    def look(self) -> None:
        self._turn.request()

    def recover(self) -> None:
        """Deals with what the stored data says was under way, as at a start."""
        self._recovered = False
        self.look()

    async def stop(self, *, seconds: float) -> None:
        """Scripts get so long to finish. The rest are ended, and recorded as interrupted."""
        for cancel in self._cancels:
            cancel()
        if self._alarm:
            self._alarm.set(None)
        self._alarm, self._cancels, self._stopped = None, [], True
        await self.turns.finished()
        await self._ahead.stop()
        await self.actions.drain(seconds=seconds)

    async def catch_up_with_zone(self) -> None:
        """For a command that works with no engine running, so that it shows the times that would apply."""
        if await self._database.read(lambda tx: is_stale(tx, self._clock.now(), self._clock.zone())):
            await self._database.write(lambda tx: replan(tx, self._clock.now(), self._clock.zone()))

    async def run_now(self, task_id: str) -> Task:
        """Returns when a script has ended."""

        def claim_extra(tx: Transaction) -> list[Started]:
            task = store.get(tx, task_id)
            if any(run.task_id == task.id and self._may_be_running(task, run) for run in runs.running(tx)):
                raise BadInput("That task is running now.", "Wait until it ends.")
            return claim.claim_now(tx, task, self._moment())

        async def claim_and_perform() -> None:
            for started in await self._database.write(claim_extra):
                await self._performer.perform(started)

        await asyncio.shield(self.actions.spawn(claim_and_perform()))
        return await self._database.read(lambda tx: store.get(tx, task_id))

    async def run_if_stopped(self, task_id: str) -> None:
        """For a task that is due at once. A command that works by itself has no timer to fire it."""
        if not self._alarm:
            for started in await self._database.write(lambda tx: claim.claim_due(tx, self._moment(), {}, only=task_id)):
                self.actions.spawn(self._performer.perform(started))

    async def hurry_prompts(self) -> None:
        """Those that wait for a model try again now."""
        if await self._database.read(runs.next_retry):
            await self._database.record(lambda tx: waiting.hurry(tx, self._clock.now()))

    async def check(self) -> str:
        if self._outage.cause:
            raise KithError(f"Reminders are waiting: {self._outage.cause.title}", self._outage.cause.remedy)
        if not self._alarm:
            raise Caution("Kith is not running, so nothing will ring.", "Start it with `kith`.")
        if await self._lateness() > STALLED_AFTER:
            # The machine may only just have woken, which is no stall.
            self.look()
            with suppress(TimeoutError):
                await asyncio.wait_for(self.turns.finished(), CATCH_UP_SECONDS)
        if (late := await self._lateness()) > STALLED_AFTER:
            raise KithError(f"The runner has stalled: a task is {length_in_words(late)} late.", "Restart Kith.")
        return "Running, with nothing late."

    async def _lateness(self) -> timedelta:
        soonest: datetime | None = await self._database.read(lambda tx: tx.execute(_NEXT_FIRE).scalar())
        return self._clock.now() - soonest if soonest else timedelta()

    def _may_be_running(self, task: Task, run: runs.Run) -> bool:
        if isinstance(task.action, Prompt | Compose) and self._alarm:
            return True
        limit = task.action.timeout_seconds if isinstance(task.action, Script) else STALLED_AFTER.total_seconds()
        return (self._clock.now() - run.started_at).total_seconds() <= limit

    async def _take_turn(self) -> None:
        if not self._alarm:
            return
        try:
            wake = await self._database.read(self._next_wake, urgent=True)
            if self._database.behind or not self._recovered or (wake and wake <= self._clock.now()):
                # The commit announces a change, and so asks for the turn that sets the alarm.
                await self._fire()
                wake = None
            self._outage.end()
            self._ahead.expect(wake)
        except Exception as error:
            await self._outage.report(error)
            wake = self._clock.now() + RETRY_AFTER
        if self._alarm:
            self._alarm.set(wake)

    def _next_wake(self, tx: Transaction) -> datetime | None:
        now = self._clock.now()
        if is_stale(tx, now, self._clock.zone()):
            return now
        wakes = (*tx.execute(_NEXT_STARTS).one(), inbox.next_wake(tx, now), runs.next_retry(tx))
        return min(filter(None, wakes), default=None)

    async def _fire(self) -> None:
        recovered, self._recovered = self._recovered, True
        reserved = self._ahead.take_ids()

        def fire(tx: Transaction) -> tuple[list[Started], list[Parcel]]:
            moment = self._moment()
            now = moment.now
            if not recovered:
                inbox.recover(tx, now)
                ending.interrupt(tx, runs.running(tx), now)
            replan(tx, now, moment.zone)
            started = claim.claim_due(tx, moment, reserved)
            _climb(tx, moment)
            started += claim.claim_waiting(tx, now) + claim.claim_cued(tx, moment)
            anchors = set(filter(None, map(_anchor, started)))
            return started, inbox.keep_back(tx, anchors) if anchors else []

        try:
            started, kept = await self._database.write(fire)
        except BaseException:
            self._recovered &= recovered
            raise
        for each in started:
            if not _anchor(each):
                self.actions.spawn(self._performer.perform(each))
        for anchor in dict.fromkeys(filter(None, map(_anchor, started))):
            group = [each for each in started if _anchor(each) == anchor]
            waiting_for_it = [parcel for parcel in kept if parcel.message.anchor == anchor]
            self.actions.spawn(self._performer.together(anchor, group, waiting_for_it))

    def _moment(self) -> Moment:
        return Moment(
            self._clock.now(), self._clock.zone(), self.settings.now if self.settings else None, self._ahead.has_phone
        )

    def _fire_cued_if_stopped(self, cued: cues.Cued) -> None:
        """A command that works by itself has no timer, and must still do what follows from it."""

        def claim_cued(tx: Transaction) -> list[Started]:
            moment = self._moment()
            started = [each for made in cued.made for each in claim.claim_due(tx, moment, {}, only=made)]
            return started + claim.claim_cued(tx, moment)

        async def fire() -> None:
            await asyncio.gather(*map(self._performer.perform, await self._database.write(claim_cued)))
            soonest = await self._database.read(lambda tx: tx.execute(cues.NEXT_DUE).scalar())
            if soonest and soonest <= self._clock.now():
                self._fire_cued_if_stopped(cues.Cued())

        if not (self._alarm or self._stopped):
            self.actions.spawn(fire())


def _anchor(started: Started) -> str:
    schedule = started.task.schedule
    return schedule.anchor if isinstance(schedule, Anchor) else ""


def _climb(tx: Transaction, moment: Moment) -> None:
    if inbox.followed(tx, due_by=moment.now):
        from app.schedule.ladders import climb

        climb(tx, moment)
    else:
        inbox.wake(tx, moment.now)
