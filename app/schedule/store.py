"""The task table."""

import json
import unicodedata
from collections.abc import Sequence
from dataclasses import fields
from datetime import datetime, tzinfo
from functools import lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Index,
    Integer,
    Row,
    Select,
    Table,
    Text,
    and_,
    bindparam,
    case,
    delete,
    func,
    insert,
    select,
    text,
    true,
    update,
)

from app.base.database import Instant, Transaction, metadata
from app.base.errors import BadInput, NotFound
from app.base.text import one_line
from app.base.zones import zone_from_key
from app.delivery.message import PRIVATE
from app.schedule.records import action_of, action_record, schedule_of, stored_record
from app.schedule.task import Action, DeadlineSaved, Task
from app.when.schedule import AfterTask, Daily, OnEvent, Schedule

if TYPE_CHECKING:
    from app.schedule.follow import Follow

tasks = Table(
    "tasks",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("description", Text, nullable=False),
    Column("schedule", Text, nullable=False),
    Column("created_at", Instant, nullable=False),
    Column("changed_at", Instant, nullable=False, index=True),
    Column("action", Text, nullable=False),
    Column("status", Text, nullable=False),
    # Null unless the task is active, so that the runner needs only this column.
    Column("next_fire", Instant, index=True),
    Column("planned_in", Text, index=True),
    Column("created_by", Text, nullable=False),
    Column("tags", Text, nullable=False),
    Column("priority", Text, nullable=False),
    Column("respects_pause", Boolean, nullable=False),
    Column("must_do", Boolean, nullable=False),
    Column("deadline", Instant),
    Column("max_lateness_seconds", Integer),
    Column("idempotency_key", Text, unique=True),
    Column("built_in", Boolean, nullable=False),
    Column("fire_count", Integer, nullable=False),
    Column("last_fired", Instant),
    Column("last_done", Instant),
    Column("failures", Integer, nullable=False),
    Column("searched", Text, nullable=False),
    Column("private", Boolean, nullable=False, server_default="0"),
    Column("speech", Text),
    Column("outside", Boolean, nullable=False, server_default="0"),
    Column("channels", Text, nullable=False, server_default=""),
    Column("hidden", Boolean, nullable=False, server_default="0"),
    Column("owner", Text),
    Column("follow", Text),
    # What it waits for besides the clock, so that it can be found by that.
    Column("listens", Text),
    *(Index(None, name, sqlite_where=text(f"{name} IS NOT NULL")) for name in ("owner", "follow", "listens")),
    Index(None, "outside", sqlite_where=text("outside")),
    Index(None, "deadline", sqlite_where=text("deadline IS NOT NULL")),
)

Query = Select[*tuple[Any, ...]]
USERS_OWN = ~tasks.c.built_in & ~tasks.c.hidden
"""Those that lists show."""
THE_DAY, EVENT, AFTER = "day", "event:", "after:"
ENDED = tasks.c.status.in_(["completed", "cancelled"])
PUBLIC_DESCRIPTION = case((tasks.c.private, PRIVATE), else_=tasks.c.description)
_FIELDS = tuple(field.name for field in fields(Task))
_SCHEDULE, _ACTION, _TAGS, _CHANNELS, _FOLLOW = map(_FIELDS.index, ("schedule", "action", "tags", "channels", "follow"))
_VALUES = attrgetter(*_FIELDS)
_RARE = ("channels", "hidden", "owner", "follow", "listens", "private", "outside", "speech", "deadline")
SELECT_TASKS = select(*(tasks.c[name] for name in _FIELDS))
_UPDATE = update(tasks).where(tasks.c.id == bindparam("which"))
# SQLite limits the number of values in one statement.
_CHUNK = 5000


def task_of(row: Row[*tuple[Any, ...]]) -> Task:
    """From a row that starts with the columns of `SELECT_TASKS`."""
    values = list(row[: len(_FIELDS)])
    values[_SCHEDULE] = _schedule(values[_SCHEDULE])
    values[_ACTION] = _action(values[_ACTION])
    values[_TAGS] = _tags(values[_TAGS])
    values[_CHANNELS] = tuple(values[_CHANNELS].split())
    values[_FOLLOW] = values[_FOLLOW] and _follow(values[_FOLLOW])
    return Task(*values)


def fetch(tx: Transaction, query: Query) -> list[Task]:
    return [task_of(row) for row in tx.execute(query)]


def find(tx: Transaction, task_id: str | None) -> Task | None:
    return next(iter(fetch(tx, SELECT_TASKS.filter_by(id=task_id))), None)


def referred_to(tx: Transaction, name: str) -> Task | None:
    """One task names another by its id or its idempotency key."""
    return find(tx, name) or next(iter(having(tx, "idempotency_key", [name])), None)


def listening(tx: Transaction, *names: str) -> list[Task]:
    """The active ones."""
    return [task for task in having(tx, "listens", names) if task.status == "active"]


def zone_of(task: Task, otherwise: tzinfo) -> tzinfo:
    """For where no clock is at hand."""
    return zone_from_key(task.planned_in) if task.planned_in else otherwise


def get(tx: Transaction, task_id: str) -> Task:
    if not (task := find(tx, task_id.strip())):
        raise NotFound(f"There is no task {task_id[:40]!r}.", "`kith schedule list` shows the ids.")
    return task


def get_own(tx: Transaction, task_id: str) -> Task:
    """A task that the user may change."""
    if (task := get(tx, task_id)).built_in:
        raise BadInput("That task is Kith's own upkeep, and cannot be changed.")
    return task


def having(tx: Transaction, column: str, values: Sequence[str]) -> list[Task]:
    chunks = (values[start : start + _CHUNK] for start in range(0, len(values), _CHUNK))
    return [task for chunk in chunks for task in fetch(tx, SELECT_TASKS.where(tasks.c[column].in_(chunk)))]


def add(tx: Transaction, new: Sequence[Task]) -> None:
    rows = [_row(task) for task in new]
    # Binding a value is most of the work, and a column that no task sets has a default.
    for name in [name for name in _RARE if not any(row[name] for row in rows)]:
        for row in rows:
            del row[name]
    tx.execute_many(insert(tasks), rows)
    _tell_of_deadlines(tx, new)


def save(tx: Transaction, changed: Sequence[Task]) -> None:
    rows = [_row(task) for task in changed]
    for row in rows:
        row["which"] = row.pop("id")
    tx.execute_many(_UPDATE, rows)
    _tell_of_deadlines(tx, changed)


def remove(tx: Transaction, task_ids: Sequence[str]) -> None:
    tx.execute_many(delete(tasks).where(tasks.c.id == bindparam("which")), [{"which": each} for each in task_ids])


def halt(tx: Transaction, task_id: str, now: datetime) -> None:
    """Pauses a task without reading it."""
    tx.execute(
        _UPDATE, {"which": task_id, "status": "paused", "next_fire": None, "planned_in": None, "changed_at": now}
    )


def quotes_outside(tx: Transaction, said: str) -> bool:
    """Whether those words name a task that a model wrote with outside text in view."""
    flagged = tx.execute(select(tasks.c.description).where(text("outside"))).scalars()
    return any(one_line(description)[:40] in said for description in flagged)


def mentions(words: str) -> ColumnElement[bool]:
    """True for the tasks that hold every word, whatever its case and accents."""
    return and_(true(), *(func.instr(tasks.c.searched, word) > 0 for word in _folded(words).split()[:20]))


def _tell_of_deadlines(tx: Transaction, saved: Sequence[Task]) -> None:
    if any(task.deadline for task in saved):
        tx.gathering(DeadlineSaved)


def _folded(words: str) -> str:
    if words.isascii():
        return words.lower()
    return "".join(each for each in unicodedata.normalize("NFKD", words.casefold()) if not unicodedata.combining(each))


def _row(task: Task) -> dict[str, Any]:
    action = action_record(task.action)
    extra = action.get("message") or action.get("command") or action.get("prompt")
    return dict(zip(_FIELDS, _VALUES(task), strict=True)) | {
        "schedule": json.dumps(stored_record(task.schedule)),
        "listens": _listens(task.schedule),
        "channels": " ".join(task.channels),
        "follow": task.follow and json.dumps(task.follow.record()),
        "action": json.dumps(action),
        "tags": json.dumps(task.tags) if task.tags else "[]",
        "searched": _folded(" ".join([task.description, extra or "", *(f"#{tag}" for tag in task.tags)])),
    }


def _listens(schedule: Schedule) -> str | None:
    if isinstance(schedule, OnEvent):
        return EVENT + schedule.name
    if isinstance(schedule, AfterTask):
        return AFTER + schedule.task
    return THE_DAY if isinstance(schedule, Daily) else None


# In a long list these repeat, and reading them is most of the work.
@lru_cache(256)
def _schedule(stored: str) -> Schedule:
    return schedule_of(json.loads(stored))


@lru_cache(64)
def _action(stored: str) -> Action:
    return action_of(json.loads(stored))


@lru_cache(64)
def _tags(stored: str) -> tuple[str, ...]:
    return tuple(json.loads(stored))


@lru_cache(64)
def _follow(stored: str) -> "Follow":
    from app.schedule.follow import Follow

    return Follow.model_validate(json.loads(stored))
