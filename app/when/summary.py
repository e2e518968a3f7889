"""Schedules, moments and lengths in plain words. `read_time` reads them back."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import groupby, islice

from app.base.text import counted
from app.base.zones import instant, wall
from app.when.cron import cron_fields
from app.when.fires import fires, next_fire, own_zone
from app.when.pattern_words import pattern_in_words, step_in_words
from app.when.rule import MINUTES_IN, parse_rule
from app.when.schedule import AfterTask, Anchor, Daily, Manual, Once, OnEvent, Recurring, Schedule, Window
from app.when.wording import WEEKDAY_NAMES, date_in_words, day_in_words, hours_and_minutes, listed, weekday_and_date

_SECONDS_MATTER_WITHIN = timedelta(minutes=5)
_MOST_EXCEPTIONS_NAMED = 12
_MOST_MOMENTS_NAMED = 8
_ANCHORS = {"wake": "waking", "bedtime": "bedtime", "work_start": "the start of work", "work_end": "the end of work"}
_EVENTS = {"vip_mail": "when a VIP's mail arrives", "meeting_end": "when a meeting ends"}
ENDINGS = {"completed": "is done", "skipped": "is skipped", "failed": "fails", "expired": "goes unanswered"}


def summary(schedule: Schedule, *, now: datetime, zone: tzinfo) -> str:
    if isinstance(schedule, Manual):
        return untimed_in_words(schedule)
    own = own_zone(schedule, zone)
    named = "" if not schedule.tz else " UTC" if schedule.tz == "UTC" else f" {_zone_name(schedule.tz)}"
    if isinstance(schedule, Once):
        if not named:
            return moment_in_words(schedule.at, now=now, zone=zone)
        # "Tomorrow" would leave open whose tomorrow it is.
        at = wall(schedule.at, own)
        return f"{weekday_and_date(at.date(), wall(now, zone).date())} at {at:%H:%M}{named}"
    if isinstance(schedule, Daily):
        return _daily(schedule) + named
    if moments := _few_moments(schedule, now, zone):
        return moments
    if schedule.every_seconds:
        pattern = step_in_words(schedule.every_seconds)
    else:
        pattern = pattern_in_words(schedule, wall(schedule.start or now, own))
    return ", ".join([pattern + named, *_bounds(schedule, instant(now, zone), own)])


def moment_in_words(at: datetime, *, now: datetime, zone: tzinfo) -> str:
    shown = wall(at, zone)
    soon = timedelta() <= instant(at, zone) - instant(now, zone) <= _SECONDS_MATTER_WITHIN
    clock = f"{shown:%H:%M:%S}" if soon and shown.second else f"{shown:%H:%M}"
    return f"{day_in_words(shown.date(), wall(now, zone).date())} at {clock}"


def length_in_words(length: timedelta) -> str:
    left = abs(round(length.total_seconds()))
    words = []
    for unit, size in (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1)):
        number, left = divmod(left, size)
        if number:
            words.append(counted(number, unit))
    return " ".join(words) or "0 seconds"


def untimed_in_words(schedule: Manual, *, other: str = "") -> str:
    """`other` names the task that it comes after."""
    if isinstance(schedule, OnEvent):
        return _EVENTS.get(schedule.name, f"on the event “{schedule.name}”")
    if isinstance(schedule, AfterTask):
        delay = schedule.delay_minutes and length_in_words(timedelta(minutes=schedule.delay_minutes))
        return f"{f'{delay} after' if delay else 'when'} {other or f'task {schedule.task}'} {ENDINGS[schedule.outcome]}"
    return "no date"


def weekdays_in_words(days: Collection[int]) -> str:
    groups = {(): "every day", tuple(range(7)): "every day", tuple(range(5)): "on weekdays", (5, 6): "at weekends"}
    return groups.get(tuple(days)) or f"on {listed(f'{WEEKDAY_NAMES[day]}s' for day in days)}"


def _daily(schedule: Anchor | Window) -> str:
    days = weekdays_in_words(schedule.weekdays or schedule.usual_days)
    if isinstance(schedule, Window):
        opens, closes = map(hours_and_minutes, (schedule.minute, schedule.minute + schedule.length_minutes))
        return f"{days}, once between {opens} and {closes}"
    length = length_in_words(timedelta(minutes=schedule.offset_minutes))
    relation = f"{length} {'after' if schedule.offset_minutes > 0 else 'before'}" if schedule.offset_minutes else "at"
    at = hours_and_minutes(schedule.minute + schedule.offset_minutes)
    return f"{days}, {relation} {_ANCHORS[schedule.anchor]} ({'by ' * (schedule.anchor == 'wake')}{at})"


def _few_moments(schedule: Recurring, now: datetime, zone: tzinfo) -> str:
    """A schedule that begins on a fire and ends before its pattern comes round is a list of times, not a repeat."""
    if schedule.tz or schedule.count or not (schedule.cron and schedule.start and schedule.until):
        return ""
    start, today = instant(schedule.start, zone), wall(now, zone).date()
    times = list(islice(fires(schedule, after=start - timedelta(seconds=1), zone=zone), _MOST_MOMENTS_NAMED + 1))
    if not 1 < len(times) <= _MOST_MOMENTS_NAMED or times[0] != start or times[-1] <= now:
        return ""
    yearly = all("*" not in cron_fields(line)[2:4] for line in schedule.cron)
    if times[-1] - start >= timedelta(days=365 if yearly else 7):
        return ""
    days = groupby((wall(at, zone) for at in times if at > now), key=datetime.date)
    return "; ".join(f"{day_in_words(day, today)} at {listed(f'{at:%H:%M}' for at in each)}" for day, each in days)


def _zone_name(name: str) -> str:
    """IANA's Etc/GMT-2 is two hours ahead of UTC, which nobody would guess."""
    if name.startswith(("Etc/GMT+", "Etc/GMT-")):
        return f"UTC{-int(name.removeprefix('Etc/GMT')):+}"
    return f"{name} time"


def _bounds(schedule: Recurring, now: datetime, zone: tzinfo) -> Iterator[str]:
    today = wall(now, zone).date()
    rules = [parse_rule(text) for text in schedule.rrule]
    if start := _start(schedule, now, zone):
        yield f"starting {start}"
    if ends := [wall(end, zone) for end in (schedule.until, *(rule.until for rule in rules)) if end]:
        end = min(ends)
        yield f"until {date_in_words(end.date(), today)}" + f" at {end:%H:%M}" * (end.time() < time(23, 59))
    if total := schedule.count or (all(rule.count for rule in rules) and sum(rule.count or 0 for rule in rules)):
        yield _times_left(schedule, total, now, zone)
    if left_out := _exceptions(schedule, today, zone):
        yield f"except {left_out}"
    if schedule.from_completion:
        yield "counted from when it is done"


def _start(schedule: Recurring, now: datetime, zone: tzinfo) -> str:
    """When it next fires, where the pattern alone would suggest another time."""
    endless = replace(schedule, until=None, count=None, exceptions=())
    first = next_fire(endless, after=now, zone=zone)
    if first is None or schedule.start is None:
        return ""
    rules = [parse_rule(text).anchored(wall(schedule.start, zone)) for text in schedule.rrule]
    steps = [rule for rule in rules if rule.frequency in MINUTES_IN]
    if schedule.every_seconds:
        expected: datetime | None = now + timedelta(seconds=schedule.every_seconds)
    elif any(1440 % (MINUTES_IN[rule.frequency] * rule.interval) for rule in steps):
        expected = None
    else:
        each = tuple((rule if rule in steps else replace(rule, interval=1)).text() for rule in rules)
        origin = wall(schedule.start, zone)
        origin -= timedelta(days=max((origin - wall(now, zone)).days + 1, 0))
        expected = next_fire(replace(endless, rrule=each, start=origin), after=now, zone=zone)
    if first == expected:
        return ""
    shown, today = wall(first, zone), wall(now, zone).date()
    day = weekday_and_date(shown.date(), today) if schedule.tz else day_in_words(shown.date(), today)
    midnight = instant(datetime.combine(shown, time()), zone) - timedelta(microseconds=1)
    whole_day = replace(endless, start=None) if schedule.cron else endless
    if expected and not schedule.every_seconds and next_fire(whole_day, after=midnight, zone=zone) == first:
        return day
    return f"{day} at {shown:%H:%M}"


def _times_left(schedule: Recurring, total: int, now: datetime, zone: tzinfo) -> str:
    gone = 0
    if schedule.start:
        for at in fires(schedule, after=instant(schedule.start, zone) - timedelta(seconds=1), zone=zone):
            if at > now:
                break
            gone += 1
    return counted(total - gone, "more time") if 0 < gone < total else counted(total, "time")


def _exceptions(schedule: Recurring, today: date, zone: tzinfo) -> str:
    ahead = []
    for left in schedule.exceptions:
        day, clock = left, ""
        if isinstance(left, datetime):
            day, clock = wall(left, zone).date(), f" at {wall(left, zone):%H:%M}"
        if day >= today:
            ahead.append((day, clock))
    names = [date_in_words(day, today) + clock for day, clock in sorted(ahead)]
    if len(names) > _MOST_EXCEPTIONS_NAMED:
        names[_MOST_EXCEPTIONS_NAMED:] = [counted(len(names) - _MOST_EXCEPTIONS_NAMED, "other")]
    return listed(names) if names else ""
