"""From the user's choices to the runner's tasks. Pure functions.

An item that waits for an answer is a task. Those that only inform share one task for each moment, and so one message.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import time, timedelta

from app.routines.packs.catalogue import Item, Pack
from app.routines.packs.service import OWNER
from app.routines.packs.store import Choices
from app.routines.packs.timing import When
from app.routines.packs.writers.named import WRITERS
from app.routines.packs.writers.rhythm import HABIT
from app.schedule.form import read_form
from app.schedule.task import Compose, Task
from app.when.reading import Context
from app.when.wording import listed

MOST_NAMED = 3


def when_of(item: Item, choices: Choices) -> When:
    return (item.id in choices and choices[item.id].when) or item.when


def is_on(item: Item, choices: Choices) -> bool:
    return item.id in choices and choices[item.id].enabled


def is_meant(item: Item, when: When) -> bool:
    """Like a reminder, one that the user has put at a time of day comes then, in quiet hours too."""
    return isinstance(when.at, time) and (when.at, when.until) != (item.when.at, item.when.until)


def task_id(item: Item, when: When) -> str:
    if item.task:
        return f"{OWNER}:{item.id}"
    if isinstance(when.at, time):
        return f"{OWNER}:{when.at:%H%M}" + (f"-{when.until:%H%M}" if when.until else "")
    return f"{OWNER}:{when.at}" + f"{when.offset_minutes:+}" * bool(when.offset_minutes)


def by_task(packs: Sequence[Pack], choices: Choices) -> dict[str, list[Item]]:
    """The items that are on."""
    found: dict[str, list[Item]] = {}
    for item in (item for pack in packs for item in pack.items if is_on(item, choices)):
        found.setdefault(task_id(item, when_of(item, choices)), []).append(item)
    return found


def drafts(packs: Sequence[Pack], choices: Choices, stored: Sequence[Task], context: Context) -> list[Task]:
    """A task that has rung stays, paused, since its messages and its streak would go with it."""
    wanted = {
        its_id: own_task(items[0], when_of(items[0], choices), context)
        if items[0].task
        else _shared_task(items, choices, context)
        for its_id, items in by_task(packs, choices).items()
    }
    rested = [replace(task, status="paused") for task in stored if task.id not in wanted and task.fire_count]
    return [*wanted.values(), *rested]


def lateness(items: Sequence[Item]) -> timedelta:
    return timedelta(minutes=max((item.late_minutes for item in items), default=0))


def own_task(item: Item, when: When, context: Context) -> Task:
    """A gate holds a task only within a window. At a time that the user chose, it would cost them the day."""
    fields = {name: value for name, value in item.task.items() if name != "gates" or when.until}
    return _task([item], when, item.title, fields | {"tags": [OWNER, *[HABIT] * (item.writer == HABIT)]}, context)


def _shared_task(items: Sequence[Item], choices: Choices, context: Context) -> Task:
    whens = [when_of(item, choices) for item in items]
    days = {day for each in whens for day in each.weekdays} if all(each.weekdays for each in whens) else set()
    titles = [item.title for item in items]
    name = listed(titles) if len(titles) <= MOST_NAMED else f"Routines {replace(whens[0], weekdays=())}"
    return _task(
        items, replace(whens[0], weekdays=tuple(sorted(days))), name, {"kind": "recap", "tags": [OWNER]}, context
    )


def _task(items: Sequence[Item], when: When, name: str, fields: dict[str, object], context: Context) -> Task:
    form = {
        "description": name,
        "schedule": {"type": "manual"},
        "priority": "medium" if any(WRITERS[item.writer].spoken for item in items) else "low",
        "respects_pause": True,
        "max_lateness_seconds": None if when.until else int(lateness(items).total_seconds()),
    }
    its_id = task_id(items[0], when)
    return replace(read_form(form | fields).task(context), id=its_id, schedule=when.schedule, action=Compose(OWNER))
