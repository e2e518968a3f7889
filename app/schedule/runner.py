"""The one runner. It sleeps until the database says that something is due, and reads no task's words."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime, timedelta

from sqlalchemy import func, select

from app.base.clock import Alarm, Clock
from app.base.database import Database, Transaction
from app.base.errors import BadInput, KithError
from app.base.events import Changed, Events
from app.base.health import Caution
from app.base.work import Coalesced, Work
from app.delivery import inbox
from app.schedule import claim, runs, store, waiting
from app.schedule.ahead import Ahead
from app.schedule.claim import Started
from app.schedule.outage import Outage
from app.schedule.replan import is_stale, replan
from app.schedule.script import run_script
from app.schedule.task import Outcome, Postponed, Prompt, Script, Task, Upkeep
from app.when.summary import length_in_words

log = logging.getLogger(__name__)

RETRY_AFTER = timedelta(seconds=3)
STALLED_AFTER = timedelta(seconds=60)
CATCH_UP_SECONDS = 2
SCRIPTS_AT_ONCE = 64
PROMPTS_AT_ONCE = 4
_NEXT_FIRE = select(func.min(store.tasks.c.next_fire))

Prompter = Callable[[Task, runs.Run], Awaitable[Outcome | Postponed]]


class Runner:
    def __init__(self, database: Database, clock: Clock, events: Events, outage: Outage, ahead: Ahead) -> None:
        self._database = database
        self._clock = clock
        self._events = events
        self._outage = outage
        self._ahead = ahead
        self._jobs: dict[str, Callable[[str], Awaitable[object]]] = {}
        self.prompter: Prompter | None = None
        self._prompt_slots = asyncio.Semaphore(PROMPTS_AT_ONCE)
        self._slots = asyncio.Semaphore(SCRIPTS_AT_ONCE)
        self._alarm: Alarm | None = None
        self._cancels: list[Callable[[], None]] = []
        self._recovered = False
        self.turns = Work()
        self.actions = Work()
        self._turn = Coalesced(self._take_turn, self.turns)

    def register(self, job: str, perform: Callable[[str], Awaitable[object]]) -> None:
        """Names a job of upkeep, which is given its subject and fails by raising."""
        self._jobs[job] = perform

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
        self._alarm, self._cancels = None, []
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
            return claim.claim_now(tx, task, self._clock.now())

        async def claim_and_perform() -> None:
            for started in await self._database.write(claim_extra):
                await self._perform(started)

        await asyncio.shield(self.actions.spawn(claim_and_perform()))
        return await self._database.read(lambda tx: store.get(tx, task_id))

    async def run_if_stopped(self, task_id: str) -> None:
        """For a task that is due at once. A command that works by itself has no timer to fire it."""
        if not self._alarm:
            now, zone = self._clock.now(), self._clock.zone()
            for started in await self._database.write(lambda tx: claim.claim_due(tx, now, zone, {}, only=task_id)):
                self.actions.spawn(self._perform(started))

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
        if isinstance(task.action, Prompt) and self._alarm:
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
        wakes = (tx.execute(_NEXT_FIRE).scalar(), inbox.next_wake(tx, now), runs.next_retry(tx))
        return min(filter(None, wakes), default=None)

    async def _fire(self) -> None:
        recovered, self._recovered = self._recovered, True
        reserved = self._ahead.take_ids()

        def fire(tx: Transaction) -> list[Started]:
            now, zone = self._clock.now(), self._clock.zone()
            if not recovered:
                inbox.recover(tx, now)
                claim.interrupt(tx, runs.running(tx), now)
            replan(tx, now, zone)
            started = claim.claim_due(tx, now, zone, reserved)
            inbox.wake(tx, now)
            return started + claim.claim_waiting(tx, now)

        try:
            for started in await self._database.write(fire):
                self.actions.spawn(self._perform(started))
        except BaseException:
            self._recovered &= recovered
            raise

    async def _perform(self, started: Started) -> None:
        task, run = started.task, started.run

        def interrupt(tx: Transaction) -> None:
            same = [each for each in runs.running(tx) if (each.task_id, each.due_at) == (task.id, run.due_at)]
            claim.interrupt(tx, same, self._clock.now())

        try:
            async with self._prompt_slots if isinstance(task.action, Prompt) else self._slots:
                outcome = await self._outcome(task, run)
        except asyncio.CancelledError:
            await self._database.record(interrupt)
            raise
        if isinstance(outcome, Postponed):
            await self._database.record(lambda tx: waiting.postpone(tx, run, outcome, self._clock.now()))
        else:
            await self._database.record(lambda tx: claim.finish(tx, started, outcome, self._clock.now()))

    async def _outcome(self, task: Task, run: runs.Run) -> Outcome | Postponed:
        try:
            match task.action:
                case Script():
                    return await run_script(task.action)
                case Prompt() if self.prompter:
                    return await self.prompter(task, run)
                case Upkeep(job, subject):
                    await self._jobs[job](subject)
        except KithError as error:
            return Outcome(error.remedy, error.title.rstrip("."))
        except Exception as error:
            log.exception("The action of task %s broke", task.id)
            return Outcome(failure=f"Kith met an error of its own ({type(error).__name__})")
        return Outcome()
