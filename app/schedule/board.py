"""Tasks as the user sees them: what is overdue, what comes today, and what later."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta, tzinfo
from enum import IntEnum
from itertools import islice
from typing import Any

from sqlalchemy import ColumnElement, Row, case, func, literal, or_, select, union

from app.base import journal
from app.base.clock import Clock
from app.base.database import Database, Instant, Transaction
from app.base.validation import Limit
from app.base.zones import instant, wall
from app.delivery import inbox
from app.delivery.inbox import waiting
from app.delivery.message import Message
from app.delivery.phone.held import certain
from app.delivery.quiet import Quiet, quiet_at
from app.schedule import store
from app.schedule.runs import postponed
from app.schedule.store import ENDED, PUBLIC_DESCRIPTION, SELECT_TASKS, USERS_OWN, tasks
from app.schedule.task import Task
from app.schedule.unanswered import Awaited, of_routines, of_tasks
from app.when.fires import fires
from app.when.schedule import AfterTask

COMING_SHOWN = 3


class Section(IntEnum):
    OVERDUE = 0
    TODAY = 1
    UPCOMING = 2
    ANYTIME = 3
    PAUSED = 4
    HISTORY = 5


CURRENT = tuple(section for section in Section if section != Section.HISTORY)


@dataclass(frozen=True, slots=True)
class Line:
    task: Task
    section: Section
    at: datetime | None
    """Since when it is overdue, when it rings next, or when it ended."""
    missed: bool = False
    snoozed: bool = False
    unanswered: int = 0
    """How many of its reminders are open. Those that must be done do not expire, and so add up."""
    waits_for_model: bool = False
    held: str = ""
    """Why a gate held it back, if that is the last thing that happened to it."""
    follows: str = ""
    """The description of the task that it comes after."""


@dataclass(frozen=True, slots=True)
class Lines:
    lines: tuple[Line, ...]
    """Those from the offset on, up to the limit."""
    counts: dict[Section, int]


@dataclass(frozen=True, slots=True)
class Glance:
    """What the tray shows."""

    overdue: int
    coming: tuple[tuple[datetime, str], ...]
    quiet: Quiet
    changes_at: datetime | None
    """When this goes out of date with nothing written: a deadline passes, or the pause or a question ends."""
    awaited: int = 0
    """How many things wait for an answer."""
    overdue_awaited: int = 0
    """How many of the overdue tasks are among those."""
    missed: tuple[datetime, str] | None = None
    """The next reminder that needs Kith to run, which one that ntfy holds does not."""


class Board:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._waiting: list[Callable[[Transaction, datetime], list[Awaited]]] = []

    def register_waiting(self, listed: Callable[[Transaction, datetime], list[Awaited]]) -> None:
        self._waiting.append(listed)

    async def waiting(self, *, limit: Limit = None) -> list[Awaited]:
        """All that waits for the user's answer: approvals first, and each kind's oldest first."""
        awaited = await self._database.read(self._awaited)
        return sorted(awaited, key=lambda each: (each.kind != "approval", each.since))[:limit]

    async def from_routines(self) -> list[Awaited]:
        """They are not counted as overdue: a glass of water is no cause for the tray's red dot."""
        return await self._database.read(of_routines)

    def _awaited(self, tx: Transaction) -> list[Awaited]:
        return [*of_tasks(tx), *(each for listed in self._waiting for each in listed(tx, self._clock.now()))]

    async def lines(
        self,
        sections: Collection[Section],
        *,
        search: str = "",
        any_of: Sequence[str] = (),
        ids: Sequence[str] | None = None,
        without: Sequence[str] = (),
        offset: int = 0,
        limit: int | None = None,
    ) -> Lines:
        """Those that hold every word of `search`, and one of `any_of`."""
        now, zone = self._clock.now(), self._clock.zone()
        section, at = _placing(now, zone)
        joined = tasks.outerjoin(waiting, waiting.c.task_id == tasks.c.id)
        joined = joined.outerjoin(postponed, postponed.c.task_id == tasks.c.id)
        matching = (store.mentions(search), or_(*map(store.mentions, any_of or [""])))
        wanted = (
            USERS_OWN if ids is None else tasks.c.id.in_(ids),
            *matching,
            tasks.c.id.not_in(without),
            section.in_([int(each) for each in sections]),
        )
        # History runs backwards.
        order = case((section == int(Section.HISTORY), at)).desc()
        query = SELECT_TASKS.add_columns(
            section.label("section"), at.label("at"), waiting.c.missed, waiting.c.snoozed_until, waiting.c.unanswered
        )
        query = query.add_columns(postponed.c.due_at.label("postponed_since"))
        query = query.select_from(joined).where(*wanted).order_by("section", order, "at", tasks.c.seq).limit(limit)
        counting = select(section.label("section"), func.count()).select_from(joined).where(*wanted).group_by("section")

        def read(tx: Transaction) -> Lines:
            counts = {Section(place): count for place, count in tx.execute(counting)}
            return Lines(tuple(_explained(tx, _line(row)) for row in tx.execute(query.offset(offset)).all()), counts)

        return await self._database.read(read)

    async def glance(self) -> Glance:
        return await self._database.read(
            lambda tx: _glance(tx, self._awaited(tx), self._clock.now(), self._clock.zone())
        )

    async def count(self) -> int:
        """How many of the user's tasks will fire again."""
        query = select(func.count()).select_from(tasks).where(USERS_OWN, tasks.c.status == "active")
        return await self._database.read(lambda tx: int(tx.execute(query).scalar_one()))

    async def message(self, message_id: str) -> Message:
        return await self._database.read(lambda tx: inbox.get(tx, message_id))

    async def occurrences(self, task_id: str, *, limit: int) -> list[Message]:
        """The task's messages, newest first."""
        return await self._database.read(lambda tx: inbox.newest(tx, task_id=task_id, limit=limit))


def _past_deadline(now: datetime) -> ColumnElement[bool]:
    return (tasks.c.deadline <= now) & tasks.c.last_done.is_(None)


def _placing(now: datetime, zone: tzinfo) -> tuple[ColumnElement[int], ColumnElement[datetime]]:
    midnight = instant(datetime.combine(wall(now, zone).date() + timedelta(days=1), time.min), zone)
    snoozed, fire = waiting.c.snoozed_until, tasks.c.next_fire
    rings = func.coalesce(func.min(snoozed, fire), snoozed, fire, type_=Instant)
    late = _past_deadline(now) & or_(~ENDED, snoozed.is_not(None))
    rung = waiting.c.open_since.is_not(None)
    section = case(
        (or_(rung, late, postponed.c.due_at.is_not(None)), int(Section.OVERDUE)),
        (rings < literal(midnight, Instant), int(Section.TODAY)),
        (rings.is_not(None), int(Section.UPCOMING)),
        (tasks.c.status == "active", int(Section.ANYTIME)),
        (tasks.c.status == "paused", int(Section.PAUSED)),
        else_=int(Section.HISTORY),
    )
    ended_at = case((ENDED, tasks.c.changed_at))
    at = func.coalesce(
        waiting.c.open_since, postponed.c.due_at, case((late, tasks.c.deadline)), rings, ended_at, type_=Instant
    )
    return section, at


def _line(row: Row[*tuple[Any, ...]]) -> Line:
    snoozed = row.snoozed_until is not None and row.snoozed_until == row.at
    return Line(
        store.task_of(row),
        Section(row.section),
        row.at,
        bool(row.missed),
        snoozed,
        row.unanswered or 0,
        row.postponed_since is not None,
    )


def _explained(tx: Transaction, line: Line) -> Line:
    task = line.task
    if isinstance(task.schedule, AfterTask) and (other := store.referred_to(tx, task.schedule.task)):
        line = replace(line, follows=other.description)
    if task.follow and task.follow.gates and task.status != "paused":
        latest = journal.about(tx, task.id, limit=1)
        line = replace(line, held=next((each.reason for each in latest if each.kind == "held"), ""))
    return line


def _glance(tx: Transaction, awaited: Sequence[Awaited], now: datetime, zone: tzinfo) -> Glance:
    """Uses only indexes, since the tray asks after every change."""
    snoozed = inbox.snoozed(tx)
    rung = (
        select(tasks.c.id)
        .join(waiting, waiting.c.task_id == tasks.c.id)
        .where(waiting.c.open_since.is_not(None), USERS_OWN)
    )
    put_off = tasks.c.id.in_(select(waiting.c.task_id))
    late = select(tasks.c.id).where(_past_deadline(now), or_(~ENDED, put_off), USERS_OWN)
    overdue = tx.execute(select(func.count()).select_from(union(rung, late).subquery())).scalar_one()
    firing = select(tasks.c.next_fire, PUBLIC_DESCRIPTION).where(tasks.c.next_fire.is_not(None), USERS_OWN)
    coming = [(at, text) for at, text in tx.execute(firing.order_by(tasks.c.next_fire).limit(COMING_SHOWN))]
    coming += [(each.ring_again_at, each.public_text) for each in snoozed if each.ring_again_at]
    quiet = quiet_at(tx, now)
    deadline = tx.execute(select(func.min(tasks.c.deadline)).where(tasks.c.deadline > now)).scalar()
    lapses = (each.expires_at for each in awaited if each.kind == "question")
    changes_at = min(filter(None, (deadline, quiet.paused_until, *lapses)), default=None)
    asking = {each.task_id for each in awaited if each.task_id}
    both = len(asking.intersection(tx.execute(rung).scalars())) if asking else 0
    coming.sort()
    return Glance(
        overdue,
        tuple(coming[:COMING_SHOWN]),
        quiet,
        changes_at,
        len(awaited),
        both,
        _missed(tx, coming, snoozed, now, zone),
    )


def _missed(
    tx: Transaction, coming: Sequence[tuple[datetime, str]], snoozed: Sequence[Message], now: datetime, zone: tzinfo
) -> tuple[datetime, str] | None:
    if not (coming and (held := certain(tx, now))):
        return coming[0] if coming else None
    firing = select(tasks.c.id, tasks.c.next_fire, PUBLIC_DESCRIPTION).where(tasks.c.next_fire.is_not(None), USERS_OWN)
    rings = [
        (task_id, at, text) for task_id, at, text in tx.execute(firing.order_by(tasks.c.next_fire).limit(len(held) + 1))
    ]
    rings += [(each.task_id, each.ring_again_at, each.public_text) for each in snoozed if each.ring_again_at]
    missed = [(at, text) for task_id, at, text in rings if (task_id, at) not in held]
    # The server holds a repeat only for some days.
    for task_id, _, text in rings:
        if (times := [at for each, at in held if each == task_id]) and (task := store.find(tx, task_id)):
            missed += [(at, text) for at in islice(fires(task.schedule, after=max(times), zone=zone), 1)]
    return min(missed, default=None)
