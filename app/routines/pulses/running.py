"""One run of a pulse: whether it may start, the job, and filing what came of it."""

import asyncio
from dataclasses import replace
from datetime import datetime

from app.autonomy import queue
from app.base import journal
from app.base.database import Transaction
from app.base.errors import KithError
from app.conversation.job_forms import task_of
from app.delivery import inbox
from app.delivery.message import Message
from app.delivery.quiet import quiet_at
from app.routines.pulses import asking, holding, papers, review, store
from app.routines.pulses.compiling import Compiler
from app.routines.pulses.grammar import Definition
from app.routines.pulses.papers import Paper
from app.routines.pulses.parts import NOTHING, OWNER, Parts
from app.routines.pulses.survey import GENERAL, Found
from app.schedule import owned, runs
from app.schedule.runs import Run
from app.schedule.task import Outcome, Postponed, Prompt, Task

NO_ANSWER = "no model could answer"
_LOG_READ = 5


def awaits_approval(tx: Transaction, task_id: str, now: datetime) -> bool:
    undecided = [*queue.waiting(tx, now), *queue.approved(tx)]
    return any(task_of(each.conversation_id or "") == task_id for each in undecided)


class Running:
    def __init__(self, parts: Parts, compiler: Compiler) -> None:
        self._parts = parts
        self._compiler = compiler
        self._one_at_a_time, self._filing = asyncio.Lock(), asyncio.Lock()

    async def run(self, task: Task, run: Run) -> Outcome | Postponed:
        async with self._one_at_a_time:
            outcome = await self._run(task, run)
        if isinstance(outcome, Postponed) and run.attempts:
            # The runner logs only a run's first wait, and the list must show why it waits now.
            database, reason = self._parts.database, outcome.cause if outcome.quiet else NO_ANSWER
            last = await database.read(lambda tx: journal.about(tx, task.id, limit=_LOG_READ))
            if next((each.reason for each in last if each.kind == "waiting"), "") != reason:
                entry = journal.Entry(self._parts.clock.now(), "waiting", task.id, reason)
                await database.record(lambda tx: journal.record(tx, entry))
        return outcome

    async def _run(self, task: Task, run: Run) -> Outcome | Postponed:
        """Goes by the files as they are now, which the last wake may not have seen."""
        everyone = await self._compiler.compile()
        await self.file_late_results(everyone)
        found = next((each for each in everyone if each.task_id == task.id and not each.starter), None)
        if found is None:
            return Outcome(reason="its file is gone")
        if found.definition is None:
            await self._parts.database.write(lambda tx: store.stop(tx, found.place.name))
            await self._compiler.compile()
            return Outcome(f"{found.error} It is stopped until that is mended.", "its file cannot be used")
        pulse = found.definition
        if held := await self._parts.database.read(lambda tx: self._held(tx, task, run, found, pulse, everyone)):
            return held
        if self._parts.talking():
            return holding.for_talk(self._parts.clock.now())
        if pulse.reviews:
            return await self._review(task, run, found, pulse, everyone)
        outcome = await self._ask(task, run, found, pulse)
        return await self._filed(found, outcome) if isinstance(outcome, Outcome) else outcome

    async def file_late_results(self, everyone: list[Found]) -> None:
        """What a job says after an approval goes straight to the inbox, so each wake looks for it there."""
        database = self._parts.database
        async with self._filing:
            awaited = await database.read(store.awaited)
            for found in (each for each in everyone if each.place.name in awaited):
                await self._file_late(found, awaited[found.place.name])

    async def _file_late(self, found: Found, since: datetime) -> None:
        def read(tx: Transaction) -> tuple[bool, list[Message]]:
            waits = awaits_approval(tx, found.task_id, self._parts.clock.now())
            return waits, inbox.newest(tx, limit=1, task_id=found.task_id)

        waits, newest = await self._parts.database.read(read)
        if waits:
            self._compiler.stamps.doubtful = True
            return
        for late in newest:
            if late.kind == "result" and late.channels and late.sent_at >= since:
                note, confidential = await self._last_run(found)
                await self._keep(
                    found, asking.parted(late.text, found.worker)[0], note, Paper("", late.outside, confidential)
                )
        await self._parts.database.write(lambda tx: store.await_since(tx, found.place.name, None))

    def _held(
        self, tx: Transaction, task: Task, run: Run, found: Found, pulse: Definition, everyone: list[Found]
    ) -> Outcome | Postponed | None:
        now, zone = self._parts.clock.now(), self._parts.clock.zone()
        if found.ownerless:
            return Outcome(reason="its assistant is disabled or gone")
        if awaits_approval(tx, task.id, now):
            return Outcome(reason="its last run still waits for an approval")
        if run.by_hand:
            return None
        tasks = {each.id: each for each in owned.of(tx, OWNER)}
        if not (found.on and task.id in tasks and tasks[task.id].schedule == task.schedule):
            return Outcome(reason="its file had changed")
        if quiet_at(tx, now).paused:
            return Outcome(reason="Kith was paused")
        if (quiet := holding.for_quiet(pulse.quiet_hours, now, zone)) or found.place.id not in GENERAL:
            return quiet
        specific = [each for each in everyone if each.on and each.worker == found.worker and not each.error]
        others = [tasks[each.task_id] for each in specific if each.place.id not in GENERAL and each.task_id in tasks]
        ready_at = holding.after_quiet(pulse.quiet_hours, run.started_at, zone)
        return holding.for_specific(tasks[task.id], ready_at, others, runs.running(tx), now)

    async def _ask(self, task: Task, run: Run, found: Found, pulse: Definition, facts: str = "") -> Outcome | Postponed:
        folder, hosted = found.place.folder(self._parts.root), self._parts.gateway.hosted
        brief = await asyncio.to_thread(asking.brief_of, folder, pulse, facts, hosted=hosted)
        prompt = Prompt(brief.job, pulse.model, found.worker.id if found.worker else None)
        outcome = await asking.ask(self._parts, task, run, prompt, brief.earlier)
        if isinstance(outcome, Postponed):
            return outcome
        return replace(outcome, confidential=(await self._last_run(found))[1])

    async def _last_run(self, found: Found) -> tuple[str, bool]:
        """Its note, and whether it had anything before it that only a local model may see."""
        parts, folder = self._parts, found.place.folder(self._parts.root)
        note, read = await parts.database.read(lambda tx: asking.last_run(tx, found.task_id, parts.settings.now))
        return note, not parts.gateway.hosted and (read or await asyncio.to_thread(papers.any_confidential, folder))

    async def _review(self, task: Task, run: Run, found: Found, pulse: Definition, everyone: list[Found]) -> Outcome:
        """The counts are said whatever becomes of the model's advice."""
        idle = await self._parts.database.read(lambda tx: review.idle_routines(tx, everyone, self._parts.clock.now()))
        if not (idle or run.by_hand):
            return Outcome(reason="no routine has been idle")
        counts, advice = review.in_words(idle), Outcome()
        if idle and pulse.body and self._parts.gateway.connected:
            try:
                answer = await self._ask(task, run, found, pulse, review.for_model(idle, everyone))
            except KithError as error:
                answer = Outcome(f"There is no advice this time. {error}")
            advice = answer if isinstance(answer, Outcome) else advice
        return await self._filed(found, replace(advice, quiet=False), before=counts)

    async def _filed(self, found: Found, outcome: Outcome, *, before: str = "") -> Outcome:
        if outcome.quiet:
            now = self._parts.clock.now()
            await self._parts.database.record(lambda tx: store.await_since(tx, found.place.name, now))
            self._compiler.stamps.doubtful = True
            return outcome
        result, note = asking.parted(outcome.text, found.worker)
        result = f"{before}\n\n{result}".strip()
        said = "\n\n".join(
            [result, *await self._keep(found, result, note, Paper("", outcome.outside, outcome.confidential))]
        ).strip()
        return replace(outcome, text=said) if said else Outcome(reason=NOTHING)

    async def _keep(self, found: Found, result: str, note: str, marks: Paper) -> list[str]:
        """What went wrong. A folder that cannot be written to must not cost the user the result."""
        clock, folder, troubles = self._parts.clock, found.place.folder(self._parts.root), []
        for add, text, what in ((papers.add_result, result, "This result"), (papers.add_note, note, "Its note")):
            try:
                if text:
                    await asyncio.to_thread(
                        add, folder, replace(marks, text=text), clock.now().astimezone(clock.zone())
                    )
            except KithError as error:
                troubles.append(f"{what} was not kept in the pulse's folder. {error.title}")
        return troubles
