"""What the assistant remembers of itself: its promises, and the strategies that it has tried."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, fields, replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Row, delete, insert, select, update

from app.base.database import Transaction
from app.base.errors import NotFound
from app.base.validation import Limit
from app.delivery import inbox
from app.memory.memory import Promise, Standing, Strategy
from app.memory.memory_store import promises, strategies
from app.memory.parts import Parts
from app.memory.words import gist
from app.schedule import change, store
from app.schedule.task import Task

MOST_STRATEGIES = 200
"""The oldest give way."""
_STRATEGY = select(*(strategies.c[field.name] for field in fields(Strategy))).order_by(strategies.c.seq.desc())


class SelfMemory:
    def __init__(self, parts: Parts) -> None:
        self._database, self._clock = parts.database, parts.clock

    async def promises(self, *, limit: Limit = None) -> list[Promise]:
        """Newest first."""
        return await self._database.read(lambda tx: promised(tx, self._clock.now(), limit=limit))

    async def strategies(self, *, limit: Limit = None) -> list[Strategy]:
        """Newest first."""
        return await self._database.read(lambda tx: tried(tx, limit=limit))

    async def settle(self, promise_id: str, *, fulfilled: bool = True) -> Promise:
        """Or opens it again."""

        def settle(tx: Transaction) -> Promise:
            now, which = self._clock.now(), promises.c.id == promise_id.strip()
            if not (found := promised(tx, now, which)):
                raise NotFound(f"There is no promise {promise_id[:40]!r}.", "`kith memory promises` shows the ids.")
            if fulfilled:
                fulfil(tx, found[0], now)
            else:
                tx.execute(update(promises).where(which).values(closed_as=None, task_id=None))
                _take_up_task(tx, found[0], now)
            return promised(tx, now, which)[0]

        return await self._database.write(settle)


def task_key(promise_id: str) -> str:
    """Marks a task as made for that promise, where another may only be linked to it."""
    return f"promise:{promise_id}"


def promised(tx: Transaction, now: datetime, *where: ColumnElement[bool], limit: int | None = None) -> list[Promise]:
    rows = tx.execute(select(promises).where(*where).order_by(promises.c.seq.desc()).limit(limit)).all()
    tasks = {task.id: task for task in store.having(tx, "id", [row.task_id for row in rows if row.task_id])}
    names = [field.name for field in fields(Promise) if field.name != "state"]
    return [
        Promise(**{name: row._mapping[name] for name in names}, state=_standing(row, tasks.get(row.task_id), now))
        for row in rows
    ]


def made_by(assistant_id: str | None) -> ColumnElement[bool]:
    return promises.c.assistant_id.is_not_distinct_from(assistant_id)


def add_promise(tx: Transaction, promise: Promise) -> None:
    tx.execute(insert(promises), {name: value for name, value in asdict(promise).items() if name != "state"})


def fulfil(tx: Transaction, promise: Promise, now: datetime) -> None:
    """Its own task need no longer ring."""
    tx.execute(update(promises).filter_by(id=promise.id).values(closed_as="fulfilled"))
    for task in _own_tasks(tx, [promise.id]):
        if not task.ended:
            ended = replace(task, status="cancelled", next_fire=None, planned_in=None)
            change.commit(tx, change.Change("cancelled", ended, task), now, reason="its promise was fulfilled")


def tried(tx: Transaction, *where: ColumnElement[bool], limit: int | None = None) -> list[Strategy]:
    return [Strategy(*row) for row in tx.execute(_STRATEGY.where(*where).limit(limit))]


def tried_by(tx: Transaction, assistant_id: str | None) -> list[Strategy]:
    return tried(tx, strategies.c.assistant_id.is_not_distinct_from(assistant_id))


def add_strategy(tx: Transaction, strategy: Strategy) -> None:
    """The same approach to the same situation is kept once, with its latest outcome."""
    known = tried_by(tx, strategy.assistant_id)
    same = [each for each in known if _gist_of(each) == _gist_of(strategy)]
    others = [each for each in known if each not in same]
    tx.execute(
        delete(strategies).where(strategies.c.id.in_([each.id for each in same + others[MOST_STRATEGIES - 1 :]]))
    )
    tx.execute(insert(strategies), asdict(strategy))


def texts_of(tx: Transaction, ids: Sequence[str]) -> list[str]:
    found = list(tx.execute(select(promises.c.text).where(promises.c.id.in_(ids))).scalars())
    return found + [each.approach for each in tried(tx, strategies.c.id.in_(ids))]


def erase(tx: Transaction, unwanted: Callable[[str, tuple[str, int]], bool], *, ids: Collection[str] = ()) -> None:
    """Those with these ids, and those whose words and exchange are unwanted. A promise takes its own task along."""
    lessons = strategies.c.situation + "\n" + strategies.c.approach + "\n" + strategies.c.outcome
    for table, words in ((promises, promises.c.text), (strategies, lessons)):
        rows = tx.execute(select(table.c.id, words, table.c.conversation_id, table.c.exchange)).all()
        gone = [each for each, text, where, number in rows if each in ids or unwanted(text, (where, number))]
        tx.execute(delete(table).where(table.c.id.in_(gone)))
        for task in _own_tasks(tx, gone):
            inbox.close(tx, inbox.live_reminders(tx, [task.id]), "skipped", task.changed_at)
            change.erase(tx, [task.id])


def _take_up_task(tx: Transaction, promise: Promise, now: datetime) -> None:
    """Of a promise that is open again, if its time is still to come."""
    task = store.find(tx, promise.task_id)
    if task and promise.deadline and promise.deadline > now:
        tx.execute(update(promises).filter_by(id=promise.id).values(task_id=task.id))
        if task.ended and task.idempotency_key == task_key(promise.id):
            again = replace(task, status="active", next_fire=promise.deadline)
            change.commit(tx, change.Change("resumed", again, task), now)


def _own_tasks(tx: Transaction, promise_ids: Sequence[str]) -> list[Task]:
    return store.having(tx, "idempotency_key", [task_key(each) for each in promise_ids])


def _standing(row: Row[*tuple[Any, ...]], task: Task | None, now: datetime) -> Standing:
    if row.closed_as:
        return "fulfilled"
    if task is None:
        # Its task has been purged, or undone.
        return "open" if not row.task_id else "fulfilled" if row.deadline and row.deadline <= now else "dropped"
    if task.status == "completed" or (task.last_fired and task.last_fired >= row.at):
        return "fulfilled"
    return "dropped" if task.status == "cancelled" else "open"


def _gist_of(strategy: Strategy) -> tuple[str, str]:
    return gist(strategy.situation), gist(strategy.approach)
