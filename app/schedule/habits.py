"""What the user has done with their reminders, and moving one for good to the time at which they really do it."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta, tzinfo
from itertools import islice

from sqlalchemy import bindparam, case, func, select

from app.base import journal
from app.base.database import Transaction
from app.base.errors import BadInput
from app.base.zones import instant, wall
from app.schedule import store
from app.schedule.change import Change, commit
from app.schedule.plan import MOMENT
from app.schedule.store import USERS_OWN, tasks
from app.schedule.task import Notify, Task
from app.when.cron import cron_fields
from app.when.fires import fires, own_zone
from app.when.schedule import Recurring

FIRES_COMPARED = 8
_ENTRIES = journal.view.c
_ACTS = (
    select(
        _ENTRIES.at,
        _ENTRIES.kind,
        _ENTRIES.subject,
        case((tasks.c.private | tasks.c.outside, ""), else_=tasks.c.description),
        _ENTRIES.until,
    )
    .join_from(journal.view, tasks, tasks.c.id == _ENTRIES.subject)
    .where(_ENTRIES.at >= bindparam("since"), _ENTRIES.at < bindparam("before"), USERS_OWN)
    # Kith gives a reason when it adds or skips one by itself.
    .where(_ENTRIES.kind.in_(["added", "done", "skipped", "snoozed"]), _ENTRIES.reason.in_(["", "ahead of its time"]))
    # A list of tasks that is added at once is one act.
    .group_by(_ENTRIES.at, _ENTRIES.kind, case((_ENTRIES.kind == "added", ""), else_=_ENTRIES.subject))
    .order_by(_ENTRIES.at)
)
_MADE_PRIVATE = (
    select(tasks.c.id)
    .join_from(journal.view, tasks, tasks.c.id == _ENTRIES.subject)
    .where(_ENTRIES.at >= bindparam("since"), _ENTRIES.kind.in_(["edited", "moved", "undone"]), tasks.c.private)
    .distinct()
)


@dataclass(frozen=True, slots=True)
class Act:
    at: datetime
    verb: str
    """added, done, skipped or snoozed."""
    task_id: str
    name: str
    """Empty for a task that is private, or was written with outside text in view."""
    until: datetime | None


def acts(tx: Transaction, since: datetime, before: datetime) -> list[Act]:
    return [Act(*row) for row in tx.execute(_ACTS, {"since": since, "before": before})]


def rings(tx: Transaction, task_id: str, since: datetime) -> tuple[int, datetime]:
    """How often it has rung since then, or since it was last given a new time, and which of the two that is."""
    its_own = (_ENTRIES.subject == task_id, _ENTRIES.at >= since)
    since = tx.execute(select(func.max(_ENTRIES.at)).where(*its_own, _ENTRIES.kind == "moved")).scalar() or since
    fired = select(func.count()).where(_ENTRIES.subject == task_id, _ENTRIES.at >= since, _ENTRIES.kind == "fired")
    return tx.execute(fired).scalar_one(), since


def made_private(tx: Transaction, since: datetime) -> list[str]:
    """The ids of the private tasks that have been edited since then."""
    return list(tx.execute(_MADE_PRIVATE, {"since": since}).scalars())


def clock_time(task: Task, now: datetime, zone: tzinfo) -> time | None:
    """The time of day at which a repeating reminder always rings, if there is one."""
    schedule = task.schedule
    if task.status != "active" or not isinstance(task.action, Notify) or not isinstance(schedule, Recurring):
        return None
    if schedule.every_seconds or schedule.from_completion:
        return None
    times = {at.time() for at in _coming(schedule, now, zone)}
    return times.pop() if len(times) == 1 else None


def at_time(task: Task, to: time, now: datetime, zone: tzinfo) -> Recurring | None:
    """Its schedule with that time of day. None unless the days are sure to stay the same."""
    if not (isinstance(schedule := task.schedule, Recurring) and clock_time(task, now, zone)):
        return None
    own = own_zone(schedule, zone)

    def shifted(moment: datetime) -> datetime:
        return datetime.combine(wall(moment, own).date(), to)

    moved = replace(
        schedule,
        cron=tuple(" ".join([str(to.minute), str(to.hour), *cron_fields(line)[2:]]) for line in schedule.cron),
        rrule=tuple(_rule_at(rule, to) for rule in schedule.rrule),
        start=schedule.start and _start(schedule, schedule.start, shifted(schedule.start), own),
        until=schedule.until and _end(schedule, schedule.until, shifted(schedule.until), own),
        exceptions=tuple(shifted(each) if isinstance(each, datetime) else each for each in schedule.exceptions),
    )
    tonight = instant(datetime.combine(wall(now, own).date(), time.max), own)
    wanted = [shifted(each) for each in _coming(schedule, tonight, zone)]
    return moved if _coming(moved, tonight, zone) == wanted else None


def retime(tx: Transaction, task_id: str, *, old: time, new: time, now: datetime, zone: tzinfo) -> Task:
    """On the day of the change it rings once: neither again at the new time, nor never because that has passed."""
    task = store.find(tx, task_id)
    schedule = task and clock_time(task, now, zone) == old and at_time(task, new, now, zone)
    if not (task and task.next_fire and schedule):
        raise BadInput(f"That reminder no longer rings at {old:%H:%M}, so it was left as it is.")
    own = own_zone(schedule, zone)
    coming = wall(task.next_fire, own)
    at_new = instant(datetime.combine(coming.date(), new), own)
    keeps = at_new <= now or (coming.time() != old and task.next_fire > at_new)
    moved = replace(task, schedule=schedule, next_fire=task.next_fire if keeps else at_new)
    return commit(tx, Change("moved", moved, task), now).task


def _coming(schedule: Recurring, after: datetime, zone: tzinfo) -> list[datetime]:
    return [
        wall(at, own_zone(schedule, zone)) for at in islice(fires(schedule, after=after, zone=zone), FIRES_COMPARED)
    ]


def _start(schedule: Recurring, start: datetime, shifted: datetime, zone: tzinfo) -> datetime:
    """The first day on which it rang stays its first, since a count runs from there."""
    first = next(fires(schedule, after=instant(start, zone) - MOMENT, zone=zone), start)
    if wall(first, zone).date() == shifted.date():
        return min(wall(start, zone), shifted)
    return max(wall(start, zone), shifted + timedelta(minutes=1))


def _end(schedule: Recurring, until: datetime, shifted: datetime, zone: tzinfo) -> datetime:
    """The last day on which it rang stays its last."""
    midnight = instant(datetime.combine(shifted.date(), time.min), zone)
    rings_that_day = next(fires(schedule, after=midnight, zone=zone), None) is not None
    return max(wall(until, zone), shifted) if rings_that_day else wall(midnight, zone)


def _rule_at(rule: str, to: time) -> str:
    return re.sub(r"(?i);BY(?:HOUR|MINUTE)=\d+", "", rule) + f";BYHOUR={to.hour};BYMINUTE={to.minute}"
