"""When a task fires next. Pure functions."""

from collections.abc import Container
from dataclasses import replace
from datetime import datetime, timedelta, tzinfo
from itertools import islice, takewhile

from app.base.zones import instant, wall, zone_from_key
from app.schedule.task import Task
from app.when.fires import fires
from app.when.schedule import Daily, Manual, Once, Recurring, Schedule

MOMENT = timedelta(microseconds=1)
FREQUENT = 12
"""Fires in a day."""


def follows_zone(schedule: Schedule) -> bool:
    if isinstance(schedule, Manual) or schedule.tz:
        return False
    if isinstance(schedule, Once):
        return schedule.at.tzinfo is None
    return isinstance(schedule, Daily) or not schedule.every_seconds


def repeats(schedule: Schedule) -> bool:
    return isinstance(schedule, Recurring | Daily)


def planned(task: Task, *, after: datetime, now: datetime, zone: tzinfo, taken: Container[datetime] = ()) -> Task:
    """The active task with its first fire after that time, or completed if it has none. `taken` have had their run."""
    upcoming = next((at for at in fires(task.schedule, after=after, zone=zone) if at not in taken), None)
    return replace(
        task,
        next_fire=upcoming,
        planned_in=str(zone) if upcoming and follows_zone(task.schedule) else None,
        status="active" if upcoming or isinstance(task.schedule, Manual) else "completed",
        changed_at=now,
    )


def latest_due(
    schedule: Schedule, *, first: datetime, now: datetime, zone: tzinfo, taken: Container[datetime]
) -> datetime:
    """The last of the fires from `first` up to now. It looks back from now, since a year of minutes is long."""
    span = timedelta(minutes=2)
    while True:
        since, latest = max(first, now - span), None
        for fire in fires(schedule, after=since, zone=zone):
            if fire > now:
                break
            latest = latest if fire in taken else fire
        if latest or since == first:
            return latest or first
        span *= 8


def rezoned(task: Task, *, now: datetime, zone: tzinfo) -> Task:
    """The fire that was coming keeps its time on the wall, so none is lost going east or repeated going west."""
    if not (task.next_fire and task.planned_in):
        return task
    if isinstance(task.schedule, Once):
        return replace(task, next_fire=instant(task.schedule.at, zone), planned_in=str(zone))
    if _is_frequent(task.schedule, after=now, zone=zone):
        # It would otherwise fall silent for as many hours as were gained.
        after = min(task.next_fire - MOMENT, now)
    else:
        # Either zone may have a gap there, which puts the fire at the gap's end.
        left = zone_from_key(task.planned_in)
        just_before = instant(wall(task.next_fire - MOMENT, left), zone)
        after = min(just_before, instant(wall(task.next_fire, left), zone) - MOMENT)
    return replace(planned(task, after=after, now=now, zone=zone), changed_at=task.changed_at)


def _is_frequent(schedule: Schedule, *, after: datetime, zone: tzinfo) -> bool:
    coming = fires(schedule, after=after, zone=zone)
    first = next(coming, after)
    return len(list(islice(takewhile(lambda at: at - first < timedelta(days=1), coming), FREQUENT - 1))) == FREQUENT - 1


def passed_over(task: Task, until: datetime, zone: tzinfo) -> datetime | None:
    """The first other fire that would be left out if the next one were put off until then."""
    if not (task.next_fire and repeats(task.schedule)):
        return None
    following = next(fires(task.schedule, after=task.next_fire, zone=zone), None)
    return following if following and following < until else None


def period(schedule: Schedule, *, after: datetime, zone: tzinfo) -> timedelta | None:
    """The time between its next two fires."""
    coming = list(islice(fires(schedule, after=after, zone=zone), 2))
    return coming[1] - coming[0] if len(coming) == 2 else None
