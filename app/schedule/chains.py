"""Tasks that start other tasks: pipelines, and schedules of the type `after_task`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING, Any

from sqlalchemy import or_

from app.base import journal
from app.base.database import Transaction
from app.base.errors import BadInput
from app.base.journal import Entry
from app.base.text import quoted
from app.schedule import cues, store
from app.schedule.cues import Cue
from app.schedule.form import TaskForm, read_form
from app.schedule.task import Task
from app.when.limits import MAX_DELAY_MINUTES
from app.when.reading import Context
from app.when.schedule import AfterTask, Ending, Once

if TYPE_CHECKING:
    from app.schedule.follow import Step

MOST_NAMED = 6
_ENDED = {"completed": "was done", "skipped": "was skipped", "failed": "failed", "expired": "went unanswered"}
_MANUAL = {"type": "manual"}
_LINKED = store.SELECT_TASKS.where(or_(store.tasks.c.follow.is_not(None), store.tasks.c.listens.is_not(None)))


def read_step(step: Mapping[str, Any]) -> tuple[TaskForm, timedelta]:
    """The one-off that a pipeline makes, and how much later it fires."""
    fields = dict(step)
    minutes = fields.pop("after_minutes", 0)
    if type(minutes) is not int or not 0 <= minutes <= MAX_DELAY_MINUTES:
        raise BadInput(f'"after_minutes" is a whole number from 0 to {MAX_DELAY_MINUTES:,}.')
    if fields.setdefault("schedule", _MANUAL) != _MANUAL or fields.keys() & {"id", "idempotency_key", "status"}:
        raise BadInput(
            "A task that is written there is made anew each time, so it has no schedule, id, key or status.",
            'Give it "after_minutes", or add it as a task of its own and name that by its id.',
        )
    return read_form(fields), timedelta(minutes=minutes)


def one_off(step: Mapping[str, Any], parent: Task, now: datetime) -> Task:
    form, delay = read_step(step)
    task = form.task(Context(now, UTC))
    inherited = {"created_by": parent.created_by, "private": task.private or parent.private, "outside": parent.outside}
    return replace(task, schedule=Once(now + delay), next_fire=now + delay, **inherited)  # type: ignore[arg-type]


def start(
    tx: Transaction,
    task: Task,
    steps: "Sequence[Step]",
    waits: Mapping[str, int],
    ending: Ending,
    key: str,
    now: datetime,
) -> None:
    """`waits` has the minutes of those that come after it by their own schedule."""
    cause, wanted = f"task {task.id} {_ENDED[ending]}", dict(waits)
    for place, step in enumerate(steps):
        if isinstance(step, str):
            if other := store.referred_to(tx, step):
                wanted.setdefault(other.id, 0)
            else:
                journal.record(tx, Entry(now, "noted", task.id, "a task of its pipeline no longer exists"))
        elif cues.is_new(tx, task.id, f"{key} {ending} {place}", now):
            _make(tx, step, task, cause, now)
    for task_id, minutes in wanted.items():
        if cues.is_new(tx, task_id, f"{key} {ending}", now):
            cues.give(tx, Cue(task_id, now + timedelta(minutes=minutes), cause, key=key), now)


def check(tx: Transaction, new: Sequence[Task]) -> None:
    """For tasks that have just been stored: all that they name must exist, and no chain may lead back to its start."""
    linked = {task.id: task for task in store.fetch(tx, _LINKED)}
    wanted = list({name for task in linked.values() for name in names_in(task)})
    known = {task.idempotency_key: task for task in store.having(tx, "idempotency_key", wanted)}
    known |= {task.id: task for task in store.having(tx, "id", wanted)}
    for task in new:
        if not task.ended and (missing := next((name for name in names_in(task) if name not in known), None)):
            raise BadInput(
                f"{quoted(task.description)} names the task {missing[:40]!r}, and there is none with that id or key.",
                "Add that one first, or in the same file.",
            )
    starters: defaultdict[str, set[str]] = defaultdict(set)
    for task in linked.values():
        if isinstance(task.schedule, AfterTask) and task.schedule.task in known:
            starters[task.id].add(known[task.schedule.task].id)
        for name in filter(known.__contains__, _started_by(task)):
            starters[known[name].id].add(task.id)
    try:
        TopologicalSorter(starters).prepare()
    except CycleError as error:
        names = [quoted(store.get(tx, task_id).description) for task_id in error.args[1][:MOST_NAMED]]
        circle = " starts ".join(names) + ", and so on" * (len(error.args[1]) > MOST_NAMED)
        raise BadInput(f"That would make a cycle: {circle}.", "To repeat something, give it a schedule.") from None


def still_named(tx: Transaction) -> set[str]:
    """The ids and keys that tasks which have not ended refer to."""
    return {name for task in store.fetch(tx, _LINKED.where(~store.ENDED)) for name in names_in(task)}


def names_in(task: Task) -> Iterator[str]:
    if isinstance(task.schedule, AfterTask):
        yield task.schedule.task
    yield from _started_by(task)
    if follow := task.follow:
        tests = (*(follow.gates.gates if follow.gates else ()), follow.completion)
        yield from (str(test.params["task"]) for test in tests if test and test.kind == "task_done")


def _started_by(task: Task) -> Iterator[str]:
    for step in task.follow.steps() if task.follow else ():
        yield from [step] if isinstance(step, str) else _started_by(one_off(step, task, task.created_at))


def _make(tx: Transaction, step: Mapping[str, Any], parent: Task, cause: str, now: datetime) -> None:
    try:
        made = one_off(step, parent, now)
    except BadInput:
        # The answer that led here must be saved all the same.
        journal.record(tx, Entry(now, "noted", parent.id, "a task of its pipeline can no longer be read"))
        return
    store.add(tx, [made])
    journal.record(tx, Entry(now, "added", made.id, cause))
    tx.gathering(cues.Cued).made.append(made.id)
