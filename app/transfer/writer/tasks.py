"""Tasks. One that would do more than remind waits for the user."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from app.base.database import new_id
from app.base.errors import BadInput
from app.schedule import adding, store
from app.schedule.follow import has_effects
from app.schedule.task import Notify, Prompt, Script, Task
from app.transfer.arrival import Arrival, Item
from app.transfer.leaving.own import OwnTask
from app.transfer.writer.writing import Writing


def timed(arrival: Arrival, ready: Callable[[Task], Task]) -> Arrival:
    """With each task's first fire, which is too much work to do while the database is held."""
    items: list[Item[Any]] = []
    refused = list(arrival.refused)
    for item in arrival.items:
        try:
            items.append(replace(item, value=_timed(item.value, ready)))
        except BadInput as error:
            refused.append(item.refused(error.title))
    return replace(arrival, items=tuple(items), refused=tuple(refused))


def _timed(value: object, ready: Callable[[Task], Task]) -> object:
    if isinstance(value, OwnTask) and value.edited:
        return OwnTask(ready(value.task))
    return ready(value) if isinstance(value, Task) else value


def write_tasks(writing: Writing, arrival: Arrival) -> None:
    items, new = arrival.of(Task), []
    ids = {task.id for task in store.having(writing.tx, "id", [each.value.id for each in items])}
    keys = set(adding.by_key(writing.tx, [key for each in items if (key := each.value.idempotency_key)]))
    for item in writing.fresh(items):
        task = replace(item.value, id=new_id()) if item.value.id in ids else item.value
        if task.idempotency_key in keys:
            writing.refuse(item, "A task with its idempotency key is there already.")
            continue
        effect = "" if task.ended or writing.trust else effect_of(task)
        new.append(replace(task, status="paused", next_fire=None, planned_in=None) if effect else task)
        ids.add(task.id)
        keys |= {task.idempotency_key} if task.idempotency_key else set()
        writing.keep(
            item, effect and f"It is paused until you resume it, since it would {effect}.", review=bool(effect)
        )
    adding.insert(writing.tx, new, writing.now)


def effect_of(task: Task) -> str:
    """Empty for one that only reminds."""
    if isinstance(task.action, Notify):
        return "do more than remind" * has_effects(task)
    return {Script: "run a command", Prompt: "run a prompt"}.get(type(task.action), "do more than remind")
