"""Carrying out the actions of claimed runs, and recording what came of them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from app.base.clock import Clock
from app.base.database import Database, Transaction
from app.base.errors import KithError
from app.base.work import Work
from app.delivery import inbox
from app.delivery.message import Parcel
from app.schedule import ending, runs, telling, waiting
from app.schedule.claim import Started
from app.schedule.kinds import Provider
from app.schedule.runs import Run
from app.schedule.script import run_script
from app.schedule.task import Compose, Notify, Outcome, Postponed, Prompt, Script, Task, Upkeep

log = logging.getLogger(__name__)

GATHER_SECONDS = 20.0
"""How long the messages of an anchor wait for the slowest of them."""

Prompter = Callable[[Task, Run], Awaitable[Outcome | Postponed]]
Output = Callable[[Task, Outcome], Awaitable[None]]
"""Takes a run's text somewhere, and fails by raising."""


class Performer:
    def __init__(
        self, database: Database, clock: Clock, work: Work, has_phone: Callable[[], bool], *, scripts: int, prompts: int
    ) -> None:
        """So many scripts and prompts may run at once."""
        self._database = database
        self._clock = clock
        self._work = work
        self._has_phone = has_phone
        self._prompt_slots = asyncio.Semaphore(prompts)
        self._slots = asyncio.Semaphore(scripts)
        self.jobs: dict[str, Callable[[str], Awaitable[object]]] = {}
        self.composers: dict[str, Prompter] = {}
        self.contexts: dict[str, Provider] = {}
        self.outputs: dict[str, Output] = {"file": self._file}
        self.prompter: Prompter | None = None

    async def perform(self, started: Started, gathered: Callable[[Transaction], None] | None = None) -> None:
        task, run = started.task, started.run

        def interrupt(tx: Transaction) -> None:
            same = [each for each in runs.running(tx) if (each.task_id, each.due_at) == (task.id, run.due_at)]
            ending.interrupt(tx, same, self._clock.now())

        def end(tx: Transaction) -> None:
            if isinstance(outcome, Postponed):
                waiting.postpone(tx, run, outcome, self._clock.now())
            else:
                ending.finish(tx, started, outcome, self._clock.now(), has_phone=self._has_phone())
            if gathered:
                gathered(tx)

        try:
            async with self._prompt_slots if isinstance(task.action, Prompt) else self._slots:
                outcome = await self._outcome(task, run)
        except asyncio.CancelledError:
            await self._database.record(interrupt)
            raise
        await self._database.record(end)

    async def together(self, anchor: str, group: Sequence[Started], kept: list[Parcel]) -> None:
        """Each message is in the inbox as soon as it is made. Only its way to the channels waits for the others."""
        gathering = True

        def gathered(tx: Transaction) -> None:
            if gathering:
                kept.extend(inbox.keep_back(tx, {anchor}))

        def release(tx: Transaction) -> None:
            nonlocal gathering
            gathering = False
            inbox.release(tx, kept, self._clock.now())

        await asyncio.wait([self._work.spawn(self.perform(each, gathered)) for each in group], timeout=GATHER_SECONDS)
        await self._database.record(release)

    async def _outcome(self, task: Task, run: Run) -> Outcome | Postponed:
        try:
            outcome = await self._acted(task, run)
            return await self._put_out(task, outcome) if isinstance(outcome, Outcome) else outcome
        except KithError as error:
            return Outcome(error.remedy, error.title.rstrip("."))
        except Exception as error:
            log.exception("The action of task %s broke", task.id)
            return Outcome(failure=f"Kith met an error of its own ({type(error).__name__})")

    async def _file(self, task: Task, outcome: Outcome) -> None:
        from app.schedule.filing import append

        assert task.follow
        assert task.follow.output
        at = self._clock.now().astimezone(self._clock.zone())
        await asyncio.to_thread(append, task.follow.output.target or "", outcome.text, at)

    async def _put_out(self, task: Task, outcome: Outcome) -> Outcome:
        """If that fails, the notice of the failure holds the text."""
        try:
            if outcome.text and not outcome.failure and (output := self.outputs.get(telling.destination(task))):
                await output(task, outcome)
        except KithError as error:
            return replace(outcome, failure=error.title.rstrip("."))
        return outcome

    async def _acted(self, task: Task, run: Run) -> Outcome | Postponed:
        match task.action:
            case Notify():
                return telling.own_words(task, run)
            case Script():
                return await run_script(task.action, payload=run.payload)
            case Prompt() as prompt if self.prompter:
                if not (task.follow or run.payload):
                    return await self.prompter(task, run)
                from app.schedule.context import briefed

                task, confidential = await briefed(task, prompt, run, self.contexts, self._database, self._clock)
                ended = await self.prompter(task, run)
                return replace(ended, confidential=True) if confidential and isinstance(ended, Outcome) else ended
            case Compose(composer):
                return await self.composers[composer](task, run)
            case Upkeep(job, subject):
                await self.jobs[job](subject)
        return Outcome()
