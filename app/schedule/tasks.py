"""Adding, changing, listing and removing tasks."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import func, select

from app.base import journal
from app.base.clock import Clock
from app.base.database import Database, Transaction, new_id
from app.base.errors import BadInput
from app.base.journal import Entry
from app.base.text import printable
from app.base.validation import Limit
from app.delivery import inbox
from app.schedule import adding, cues, runs, store
from app.schedule.change import Change, commit, erase, retell, undo
from app.schedule.form import read_form
from app.schedule.here import Here, callers_zone
from app.schedule.plan import planned
from app.schedule.store import ENDED, SELECT_TASKS, USERS_OWN, tasks
from app.schedule.streaks import Streak, streak
from app.schedule.task import Clause, Notify, Prompt, Task
from app.schedule.waiting import drop_all
from app.when.reading import MAX_TEXT, Reading
from app.when.schedule import Once, Schedule

MAX_AT_ONCE = 200_000
_POSTPONED = tasks.c.id.in_(select(runs.postponed.c.task_id))
_EDITABLE = (
    "description",
    "action",
    "tags",
    "priority",
    "must_do",
    "deadline",
    "max_lateness_seconds",
    "private",
    "speech",
    "channels",
)


class Tasks:
    def __init__(self, database: Database, clock: Clock, here: Here, has_model: Callable[[], bool]) -> None:
        self._has_model = has_model
        self._database = database
        self._clock = clock
        self._here = here

    async def remind(self, text: str) -> Change:
        from app.when.errand import read_errand
        from app.when.read import read

        context = self._here.context()
        reading = (self._has_model() and read_errand(text, context)) or read(text, context)
        if reading.kind == "none":
            raise BadInput(
                "That does not read as a reminder.", 'When should it ring? Try "remind me at 5pm to stretch".'
            )
        return await self.create_as_read(reading)

    async def create_as_read(self, reading: Reading, *, by: str = "Kith", outside: bool = False) -> Change:
        if reading.schedule is None:
            raise BadInput(reading.summary)
        now, action = self._clock.now(), Prompt(reading.description) if reading.errand else Notify()
        task = Task(new_id(), reading.description, reading.schedule, now, now, action, created_by=by, outside=outside)
        change = await self.create(
            replace(task, must_do=reading.must_do, deadline=reading.deadline, channels=reading.channels)
        )
        return replace(change, assumed=tuple(assumption.text for assumption in reading.assumed))

    async def create(self, draft: Task) -> Change:
        task = self._ready(_tidied(draft))
        [task] = await self._database.write(lambda tx: adding.insert(tx, [task], self._clock.now()))
        return Change("added", task, None)

    async def add(self, forms: Sequence[object]) -> list[Task]:
        """All of them or none."""
        if len(forms) > MAX_AT_ONCE:
            raise BadInput(f"That is {len(forms):,} tasks, and the limit for one call is {MAX_AT_ONCE:,}.")
        keys = [key for form in forms if isinstance(form, dict) and isinstance(key := form.get("idempotency_key"), str)]
        known = await self._database.read(lambda tx: adding.by_key(tx, keys), urgent=len(keys) == 1) if keys else {}
        context = self._here.context()
        timed: dict[tuple[Schedule, str, datetime | None], Task] = {}

        def ready(place: int, given: object) -> Task:
            try:
                form = read_form(given)
                # Repeating a call must succeed even when its time has passed by now.
                if form.idempotency_key in known:
                    return known[form.idempotency_key]
                task = form.task(context)
                # Working out a schedule is most of the work, and in a long list they repeat.
                if like := timed.get(key := (task.schedule, task.status, task.last_fired)):
                    return replace(task, schedule=like.schedule, next_fire=like.next_fire, planned_in=like.planned_in)
                return timed.setdefault(key, self._ready(task, context.now))
            except BadInput as error:
                if len(forms) == 1:
                    raise
                raise BadInput(f"Task {place} of {len(forms)}: {error.title}", error.remedy) from None

        def all_ready() -> list[Task]:
            return [ready(place, given) for place, given in enumerate(forms, 1)]

        new = all_ready() if len(forms) == 1 else await asyncio.to_thread(all_ready)
        return await self._database.write(lambda tx: adding.insert(tx, new, context.now))

    async def keep(self, owner: str, drafts: Sequence[Task]) -> list[Task]:
        """Makes these the owner's tasks, and writes nothing if they are already."""
        from app.schedule import owned

        now, zone, day = self._clock.now(), self._clock.zone(), self._here.day
        if not await self._database.read(lambda tx: owned.in_step(tx, owner, drafts, now=now, zone=zone, day=day)):
            await self._database.write(lambda tx: owned.keep(tx, owner, drafts, now=now, zone=zone, day=day))
        return await self._database.read(lambda tx: owned.of(tx, owner))

    async def edit(self, edited: Task, *, reschedule: bool) -> Change:
        """Takes from `edited` only what a user can edit, as the stored task may have fired meanwhile."""
        edited = _tidied(edited)
        timed = self._ready(replace(edited, status="active")) if reschedule else None

        def change(tx: Transaction, task: Task, now: datetime) -> Change:
            after = replace(task, **{name: getattr(edited, name) for name in _EDITABLE})
            waiting = inbox.live_reminders(tx, [task.id])
            retell(tx, after, now)
            if after.must_do != task.must_do:
                inbox.insist(tx, waiting, now, must_do=after.must_do)
            if timed is None:
                return Change("edited", after, task, messages=tuple(waiting) if after.must_do != task.must_do else ())
            if isinstance(task.schedule, Once):
                inbox.close(tx, waiting, "acknowledged", now)
            runs.release(tx, task.id, since=now)
            after = replace(after, schedule=timed.schedule, next_fire=timed.next_fire, planned_in=timed.planned_in)
            return Change("moved", replace(after, status="active", failures=0), task, messages=tuple(waiting))

        return await self._change(edited.id, change)

    async def cancel(self, task_id: str) -> Change:
        def change(tx: Transaction, task: Task, now: datetime) -> Change:
            waiting = inbox.live_reminders(tx, [task.id])
            cues.drop(tx, task.id)
            postponed = drop_all(tx, task.id, "it was cancelled while it waited for a model", now)
            if task.status == "completed" and not (waiting or postponed):
                raise BadInput("That task has already ended.")
            inbox.close(tx, waiting, "skipped", now)
            cancelled = replace(task, status="cancelled", next_fire=None, planned_in=None)
            return Change("cancelled", cancelled, task, messages=tuple(waiting))

        return await self._change(task_id, change)

    async def hold(self, task_id: str) -> Change:
        def change(tx: Transaction, task: Task, now: datetime) -> Change:
            if task.ended:
                raise BadInput("That task has already ended.")
            return Change("paused", replace(task, status="paused", next_fire=None, planned_in=None), task)

        return await self._change(task_id, change)

    async def resume(self, task_id: str) -> Change:
        def change(tx: Transaction, task: Task, now: datetime) -> Change:
            if task.status != "paused":
                raise BadInput(f"That task is {task.status}, not paused.")
            # A one-off whose time passed meanwhile is still owed.
            after = datetime.fromtimestamp(0, now.tzinfo) if isinstance(task.schedule, Once) else now
            taken = runs.taken_ahead(tx, task.id, now)
            resumed = planned(replace(task, failures=0), after=after, now=now, zone=self._clock.zone(), taken=taken)
            return Change("resumed", resumed, task)

        return await self._change(task_id, change)

    async def undo(self, change: Change) -> None:
        await self._database.write(lambda tx: undo(tx, change, self._clock.now()))

    async def get(self, task_id: str) -> Task:
        return await self._database.read(lambda tx: store.get(tx, task_id))

    async def active(self, *, limit: Limit = None, built_in: bool = False, tag: str | None = None) -> list[Task]:
        """The active and the paused ones, soonest first, and those whose last run still waits for a model."""
        query = SELECT_TASKS.where(~ENDED | _POSTPONED).order_by(tasks.c.next_fire.nulls_last(), tasks.c.seq)
        return await self._listed(query, limit, built_in, tag)

    async def history(self, *, limit: Limit = None, built_in: bool = False, tag: str | None = None) -> list[Task]:
        """The ended ones, latest first."""
        query = SELECT_TASKS.where(ENDED, ~_POSTPONED).order_by(tasks.c.changed_at.desc(), tasks.c.seq.desc())
        return await self._listed(query, limit, built_in, tag)

    async def log(self, task_id: str, *, limit: Limit = None) -> list[Entry]:
        return await self._database.read(lambda tx: journal.about(tx, store.get(tx, task_id).id, limit=limit))

    async def explain(self, task_id: str) -> list[Clause]:
        """Its follow-through in plain words. A plain reminder has none."""
        from app.schedule.explaining import clauses

        return await self._database.read(lambda tx: clauses(tx, store.get(tx, task_id)))

    async def streak(self, task_id: str) -> Streak:
        return await self._database.read(lambda tx: streak(tx, store.get(tx, task_id).id))

    async def purge(self, *, older_than: timedelta) -> list[Task]:
        """Deletes the tasks that ended so long ago, except those that are still to ring or that another needs."""

        def purge(tx: Transaction) -> list[Task]:
            old = store.fetch(tx, SELECT_TASKS.where(ENDED, tasks.c.changed_at <= self._clock.now() - older_than))
            ringing = {
                each.task_id for each in inbox.live_reminders(tx, [task.id for task in old]) if each.ring_again_at
            }
            ringing |= {run.task_id for run in runs.waiting(tx)}
            if cues.in_use(tx):
                from app.schedule.chains import still_named

                ringing |= still_named(tx)
            gone = [
                task for task in old if not task.owner and ringing.isdisjoint({task.id, task.idempotency_key} - {None})
            ]
            erase(tx, [task.id for task in gone])
            return gone

        return await self._database.write(purge)

    async def _listed(self, query: store.Query, limit: Limit, built_in: bool, tag: str | None) -> list[Task]:
        if tag is not None:
            tags = func.json_each(tasks.c.tags).table_valued("value")
            query = query.where(select(tags).where(tags.c.value == tag).exists())
        query = (query if built_in else query.where(USERS_OWN)).limit(limit)
        return await self._database.read(lambda tx: store.fetch(tx, query))

    async def _change(self, task_id: str, change: Callable[[Transaction, Task, datetime], Change]) -> Change:
        def apply(tx: Transaction) -> Change:
            task, now = store.get_own(tx, task_id), self._clock.now()
            if task.owner:
                raise BadInput(
                    "That task belongs to a routine, and follows it.", "Change that, or switch it off, under Routines."
                )
            return commit(tx, change(tx, task, now), now)

        return await self._database.write(apply)

    def _ready(self, task: Task, now: datetime | None = None) -> Task:
        """Checked, and with its first fire."""
        now, zone = now or self._clock.now(), self._clock.zone()
        if (pinned := self._here.pinned(task.schedule)) is not task.schedule:
            task = replace(task, schedule=pinned)
        return adding.ready(task, now=now, zone=zone, day=self._here.day, shown_in=callers_zone.get())


def _tidied(task: Task) -> Task:
    if not (description := printable(task.description).strip()):
        raise BadInput("The task needs a description.")
    if len(description) > MAX_TEXT:
        raise BadInput(f"The description has {len(description):,} characters, and the limit is {MAX_TEXT:,}.")
    return replace(task, description=description)
