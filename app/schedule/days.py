"""Schedules that hang on the user's day, and how they follow the settings and an early start. Pure functions."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import takewhile

from app.base.sections.day import DAYS, Day
from app.base.zones import wall
from app.schedule.plan import MOMENT, planned
from app.schedule.task import Task
from app.when.fires import daily_fires, own_zone
from app.when.schedule import Anchor, Daily, Schedule, Window

WHOLE_DAY = 24 * 60
NOON, EVENING = time(12), time(17)
SHORTEST_WINDOW = 60
EARLIEST_WAKING = 4 * 60
"""Minutes before the time in the settings."""
_LOOKED_BACK = timedelta(days=2)
_STILL_OWED = timedelta(hours=12)


def minute_of(at: time) -> int:
    return at.hour * 60 + at.minute


def minutes_between(start: time, end: time) -> int:
    """Across midnight, if need be."""
    return (minute_of(end) - minute_of(start)) % WHOLE_DAY


def timed(schedule: Schedule, day: Day) -> Schedule:
    """With the times of those settings."""
    wake, start = minute_of(day.wake), minute_of(day.work_start)
    bedtime = wake + minutes_between(day.wake, day.bedtime)
    end = start + minutes_between(day.work_start, day.work_end)
    work_days = tuple(map(DAYS.index, day.work_days))
    if isinstance(schedule, Anchor):
        minute = {"wake": wake, "bedtime": bedtime, "work_start": start, "work_end": end}[schedule.anchor]
        return replace(schedule, minute=minute, usual_days=work_days if schedule.anchor.startswith("work") else ())
    if not (isinstance(schedule, Window) and schedule.name):
        return schedule
    opens, closes = {
        "morning": (wake, minute_of(NOON)),
        "afternoon": (minute_of(NOON), minute_of(EVENING)),
        "evening": (minute_of(EVENING), bedtime),
        "night": (bedtime, wake + WHOLE_DAY),
        "work": (start, end),
    }[schedule.name]
    usual_days = work_days if schedule.name == "work" else ()
    return replace(schedule, minute=opens, length_minutes=max(closes - opens, SHORTEST_WINDOW), usual_days=usual_days)


def first_fire(task: Task, *, now: datetime, zone: tzinfo) -> Task:
    """A window that is open counts. A task from another home may have had today's fire there."""
    schedule, last, coming = task.schedule, task.last_fired, planned(task, after=now, now=now, zone=zone)
    if isinstance(schedule, Window) and (span := span_around(schedule, now, zone)) and not (last and last >= span[0]):
        return replace(coming, next_fire=now)
    waking = isinstance(schedule, Anchor) and schedule.anchor == "wake"
    if waking and last and coming.next_fire and coming.next_fire - last <= timedelta(minutes=EARLIEST_WAKING):
        return planned(task, after=coming.next_fire, now=now, zone=zone)
    return coming


def realigned(task: Task, day: Day, *, now: datetime, zone: tzinfo, taken: Collection[datetime]) -> Task:
    """A day that has had its fire gets no second one, and a day that is owed one does not lose it."""
    old, new = task.schedule, timed(task.schedule, day)
    if new == old or not (isinstance(old, Daily) and isinstance(new, Daily)):
        return task
    recent = daily_fires(old, after=now - _LOOKED_BACK, zone=zone)
    dealt_with = list(takewhile(lambda fire: fire[1] <= now or fire[1] in taken, recent))
    last_day, last = dealt_with[-1] if dealt_with else (date.min, now - _STILL_OWED)
    if dealt_with and not (old.moved and old.moved[0] >= last_day):
        new = replace(new, moved=(last_day, old.minute))
    task = replace(task, schedule=new)
    if not (task.next_fire and task.next_fire > now and _day_of(old, task.next_fire, zone)):
        return task
    return planned(task, after=max(last, now - _STILL_OWED), now=now, zone=zone)


def woken(task: Task, day: Day, *, now: datetime, zone: tzinfo) -> Task:
    """The task as it is if the user has just got up. Being up in the small hours is staying up late."""
    schedule = task.schedule
    if not (isinstance(schedule, Anchor) and schedule.anchor == "wake" and task.next_fire and task.next_fire > now):
        return task
    its_day = _day_of(schedule, task.next_fire, zone)
    if not its_day or (schedule.moved and schedule.moved[0] == its_day):
        return task
    minute = (wall(now, own_zone(schedule, zone)) - datetime.combine(its_day, time())) // timedelta(minutes=1)
    if not 0 < schedule.minute - minute <= min(EARLIEST_WAKING, minutes_between(day.bedtime, day.wake) // 2):
        return task
    # What was meant for before waking can only come now.
    moved = replace(schedule, moved=(its_day, minute - min(schedule.offset_minutes, 0)))
    fire = next(at for each, at in daily_fires(moved, after=now - _LOOKED_BACK, zone=zone) if each == its_day)
    return replace(task, schedule=moved, next_fire=fire)


def span_around(window: Window, at: datetime, zone: tzinfo) -> tuple[datetime, datetime] | None:
    """The opening and closing of the window that is open at that time."""
    length = timedelta(minutes=window.length_minutes)
    opens = next((opens for _, opens in daily_fires(window, after=at - length, zone=zone)), None)
    return (opens, opens + length) if opens and opens <= at else None


def _day_of(schedule: Daily, fire: datetime, zone: tzinfo) -> date | None:
    """None for a fire that a snooze has moved."""
    day, at = next(daily_fires(schedule, after=fire - MOMENT, zone=zone), (None, None))
    return day if at == fire else None
