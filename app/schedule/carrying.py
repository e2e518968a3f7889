"""Tasks and what became of them, for export and import."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import cache
from hashlib import sha256
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, TypeAdapter
from sqlalchemy import select

from app.base.database import Transaction, metadata
from app.base.errors import BadInput
from app.base.sheets import Record, Sheet, Text
from app.delivery.message import Priority, Speech
from app.schedule import cues, store  # noqa: F401 (declares its table)
from app.schedule.follow import Follow
from app.schedule.form import read_form
from app.schedule.records import schedule_of
from app.schedule.runs import RunStatus
from app.schedule.task import Compose, Notify, Status, Task
from app.when.fires import checked
from app.when.reading import Context
from app.when.schedule import Manual, Schedule

CARRIED = ~store.tasks.c.built_in | store.tasks.c.owner.is_not(None)
"""A pack's and a pulse's come along for their logs and streaks."""
CARRIED_IDS = select(store.tasks.c.id).where(CARRIED)
COMING = store.USERS_OWN & store.tasks.c.next_fire.is_not(None)
MAX_DESCRIPTION = 20_000
"""Above what any part of Kith writes."""
PLANNED_FOR = "planned_for"
"""A digest of the schedule, by which an edit shows."""

TASKS = Sheet(
    store.tasks,
    kinds={
        "description": Annotated[Text, Field(min_length=1, max_length=MAX_DESCRIPTION)],
        "schedule": dict[str, Any],
        "action": dict[str, Any],
        "status": Status,
        "tags": tuple[Text, ...],
        "priority": Priority,
        "speech": Speech,
        "owner": Literal["pack", "pulse"],
        "follow": Follow,
        "max_lateness_seconds": Annotated[int, Field(ge=0, le=2**31)],
    },
    usual={"action": {"type": "notify"}, "status": "active", "tags": [], "priority": "medium", "created_by": "Kith"},
    required=("description", "schedule"),
    shown=("created_by", "action", "status", "fire_count", "tags"),
    nested=("schedule", "action", "tags", "follow"),
    spaced=("channels",),
    left_out=("searched", "listens", "built_in"),
    numbered=True,
)
RUNS = Sheet(metadata.tables["runs"], {"status": RunStatus}, required=("status",), left_out=("retry_at", "payload"))
CUES = Sheet(metadata.tables["cues"], required=("task_id",))
LOG = Sheet(metadata.tables["journal"], required=("kind", "subject"))


class Returned(NamedTuple):
    task: Task
    edited: bool
    """Whether its schedule or its status was, so that it has yet to be planned."""
    seq: int | None


def task_records(tx: Transaction, *, ended: bool) -> Iterator[Record]:
    for record in TASKS.records(tx, CARRIED, store.ENDED if ended else ~store.ENDED):
        yield record | {PLANNED_FOR: _digest(record["schedule"])}


def task_of(record: Record, context: Context) -> Returned:
    record = {"changed_at": record.get("created_at"), **record}
    edited = record.pop(PLANNED_FOR, None) != _digest(record.get("schedule"))
    row = TASKS.checked(record)
    seq = row.pop("seq")
    # The form holds the limits of an action and a schedule, and says what is wrong with them.
    given = {"description": "task", "schedule": {"type": "manual"}}
    given |= {} if row["owner"] else {"action": row["action"]}
    given |= {"schedule": {name: each for name, each in row["schedule"].items() if name != "kept"}} if edited else {}
    draft = read_form(given).task(context)
    schedule = draft.schedule if edited else stored_schedule(row["schedule"])
    action = draft.action
    if row["owner"]:
        action = Compose(row["owner"], str(row["action"].get("subject", "")))
    elif isinstance(action, Notify) and not row["action"].get("message"):
        action = replace(action, message=None)
    # One that has ended may have been restarted past its own end.
    if row["status"] == "active":
        checked(schedule, now=row["created_at"], zone=context.zone)
    row.update(schedule=schedule, action=action, built_in=bool(row["owner"]))
    task = Task(**row)
    if task.owner:
        # Its owner puts it right and starts it. Until then it can do nothing.
        task = replace(task, follow=None, status="paused")
    edited |= task.status == "active" and not task.next_fire and not isinstance(schedule, Manual)
    unplanned = edited or task.status != "active"
    return Returned(replace(task, next_fire=None, planned_in=None) if unplanned else task, edited, seq)


def stored_schedule(record: Record) -> Schedule:
    """From a record that Kith should have written."""
    try:
        schedule = schedule_of(record)
        kind: type = type(schedule)
        return _adapter(kind).validate_python(asdict(schedule))
    except (KeyError, TypeError, ValueError):
        raise BadInput("Its schedule is not one that Kith wrote.") from None


@cache
def _adapter(kind: type) -> TypeAdapter[Schedule]:
    return TypeAdapter(kind)


def _digest(schedule: object) -> str:
    return sha256(json.dumps(schedule, sort_keys=True).encode()).hexdigest()[:8]


def coming(tx: Transaction) -> list[Task]:
    return store.fetch(tx, store.SELECT_TASKS.where(COMING).order_by(store.tasks.c.seq))
