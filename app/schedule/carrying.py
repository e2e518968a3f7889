"""Tasks and what became of them, for export and import."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from hashlib import sha256
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from app.base.database import Transaction, metadata
from app.base.errors import BadInput
from app.base.sheets import Record, Sheet, Text
from app.base.validation import first_problem
from app.delivery.message import Priority, Speech
from app.schedule import cues, store  # noqa: F401 (declares its table)
from app.schedule.follow import Follow
from app.schedule.form import read_form
from app.schedule.records import action_of, schedule_of
from app.schedule.runs import RunStatus
from app.schedule.task import Compose, Status, Task
from app.when.fires import checked
from app.when.reading import Context
from app.when.schedule import Manual

Value = TypeVar("Value")
CARRIED = ~store.tasks.c.built_in | store.tasks.c.owner.is_not(None)
"""A pack's and a pulse's come along for their logs and streaks."""
PLANNED_FOR = "planned_for"
"""A digest of the schedule, by which an edit shows."""

TASKS = Sheet(
    store.tasks,
    kinds={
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
_ADAPTERS: dict[type, TypeAdapter[Any]] = {}


def task_records(tx: Transaction, *, ended: bool) -> Iterator[Record]:
    for record in TASKS.records(tx, CARRIED, store.ENDED if ended else ~store.ENDED):
        yield record | {PLANNED_FOR: _digest(record["schedule"])}


def task_of(record: Record, context: Context) -> tuple[Task, bool]:
    """With whether its schedule or its status was edited, in which case it has yet to be planned."""
    record = {"changed_at": record.get("created_at"), **record}
    edited = record.pop(PLANNED_FOR, None) != _digest(record.get("schedule"))
    row = TASKS.checked(record)
    del row["seq"]
    # The form holds the limits of a task's words and action, and says what is wrong with them.
    given = {"description": row["description"], "schedule": {"type": "manual"}}
    given |= {} if row["owner"] else {"action": row["action"]}
    given |= {"schedule": {name: each for name, each in row["schedule"].items() if name != "kept"}} if edited else {}
    draft = read_form(given).task(context)
    try:
        action = _typed(action_of(row["action"])) if row["owner"] else draft.action
        schedule = draft.schedule if edited else _typed(schedule_of(row["schedule"]))
    except ValidationError as error:
        raise BadInput(first_problem(error)[1]) from None
    except (KeyError, TypeError, ValueError):
        raise BadInput("Its schedule or its action is not one that Kith wrote.") from None
    if not row["owner"] and row["action"].get("type") == "notify" and not row["action"].get("message"):
        action = action_of(row["action"])
    checked(schedule, now=row["created_at"], zone=context.zone)
    task = Task(**row | {"schedule": schedule, "action": action, "built_in": bool(row["owner"])})
    if task.owner:
        # Its owner puts it right and starts it. Until then it can do nothing.
        kept = task.action if isinstance(task.action, Compose) and task.action.composer == task.owner else None
        task = replace(task, action=kept or draft.action, follow=None, status="paused")
    edited |= task.status == "active" and not task.next_fire and not isinstance(schedule, Manual)
    return replace(task, next_fire=None, planned_in=None) if edited or task.status != "active" else task, edited


def _typed(value: Value) -> Value:
    adapter = _ADAPTERS.get(type(value)) or _ADAPTERS.setdefault(type(value), TypeAdapter(type(value)))
    typed: Value = adapter.validate_python(asdict(value))  # type: ignore[call-overload]
    return typed


def _digest(schedule: object) -> str:
    return sha256(json.dumps(schedule, sort_keys=True).encode()).hexdigest()[:8]
