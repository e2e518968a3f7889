"""When a schedule fires, and whether it is fit to be kept."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import count, islice, takewhile

from app.base.errors import BadInput
from app.base.zones import instant, wall, zone_named
from app.when import limits
from app.when.cron import cron_fires, cron_walls
from app.when.expansion import rule_walls
from app.when.lengths import Length
from app.when.rule import MINUTES_IN, Rule, parse_rule, unpack
from app.when.schedule import Anchor, Daily, Manual, Once, Recurring, Schedule

_TICK = timedelta(microseconds=1)
_END = datetime(limits.LAST_YEAR + 1, 1, 1, tzinfo=UTC)
_PERIODS = {"DAILY": Length(days=1), "WEEKLY": Length(days=7), "MONTHLY": Length(months=1), "YEARLY": Length(months=12)}


def fires(schedule: Schedule, *, after: datetime, zone: tzinfo) -> Iterator[datetime]:
    """The fire times of a checked schedule that are later than `after`, in order, in UTC."""
    if isinstance(schedule, Manual):
        return iter(())
    after, zone = instant(after, zone), own_zone(schedule, zone)
    if isinstance(schedule, Once):
        at = instant(schedule.at, zone)
        return iter((at,) if at > after else ())
    if isinstance(schedule, Daily):
        return (at for _, at in daily_fires(schedule, after=after, zone=zone))
    if schedule.count is None or schedule.start is None:
        return islice(_repeats(schedule, after, zone), schedule.count)
    counted = islice(_repeats(schedule, instant(schedule.start, zone) - _TICK, zone), schedule.count)
    return (at for at in counted if at > after)


def next_fire(schedule: Schedule, *, after: datetime, zone: tzinfo) -> datetime | None:
    return next(fires(schedule, after=after, zone=zone), None)


def daily_fires(schedule: Daily, *, after: datetime, zone: tzinfo) -> Iterator[tuple[date, datetime]]:
    """Each with the day that it belongs to."""
    zone, days = own_zone(schedule, zone), schedule.weekdays or schedule.usual_days or range(7)
    offset = schedule.offset_minutes if isinstance(schedule, Anchor) else 0
    # A late bedtime and an offset can each take a fire past a midnight.
    day = wall(after, zone).date() - timedelta(days=2)
    while day.year <= limits.LAST_YEAR:
        minute = schedule.moved[1] if schedule.moved and schedule.moved[0] == day else schedule.minute
        at = instant(datetime.combine(day, time()) + timedelta(minutes=minute + offset), zone)
        if at > after and day.weekday() in days:
            yield day, at
        day += timedelta(days=1)


def own_zone(schedule: Once | Recurring | Daily, machine: tzinfo) -> tzinfo:
    """The zone whose clocks the schedule follows."""
    return zone_named(schedule.tz) if schedule.tz else machine


def _repeats(schedule: Recurring, after: datetime, zone: tzinfo) -> Iterator[datetime]:
    if schedule.start:
        after = max(after, instant(schedule.start, zone) - _TICK)
    last = instant(schedule.until, zone) if schedule.until else _END
    moments = {instant(left, zone) for left in schedule.exceptions if isinstance(left, datetime)}
    days = {left for left in schedule.exceptions if not isinstance(left, datetime)}
    while after < last:
        for at in _merged(schedule, after, zone):
            if at > last:
                return
            if days and (day := wall(at, zone).date()) in days:
                # Beginning again after the day spares a minutely schedule its 1,440 times.
                after = max(at, instant(datetime.combine(day + timedelta(days=1), time()), zone) - _TICK)
                break
            if at > after and at not in moments:
                after = at
                yield at
        else:
            return


def _merged(schedule: Recurring, after: datetime, zone: tzinfo) -> Iterator[datetime]:
    if schedule.every_seconds:
        step = timedelta(seconds=schedule.every_seconds)
        origin = instant(schedule.start, zone) if schedule.start else after
        return (origin + step * n for n in count((after - origin) // step + 1))
    start = wall(schedule.start or after, zone)
    sources = [cron_fires(line, after, zone) for line in schedule.cron]
    sources += [_rule_fires(parse_rule(text), start, after, zone) for text in schedule.rrule]
    return (at for at in heapq.merge(*sources) if at > after)


def _rule_fires(rule: Rule, start: datetime, after: datetime, zone: tzinfo) -> Iterator[datetime]:
    # A second back, for the times in a gap that ends just after `after`.
    since = start if rule.count else wall(after - timedelta(seconds=1), zone)
    times = (instant(moment, zone) for moment in islice(rule_walls(rule, start, since), rule.count))
    last = instant(rule.until, zone) if rule.until else _END
    return takewhile(lambda at: at <= last, times)


def restarted(schedule: Recurring, *, done_at: datetime, zone: tzinfo) -> Recurring:
    """The schedule as it runs on from a completion."""
    zone = own_zone(schedule, zone)
    if schedule.every_seconds:
        return replace(schedule, start=instant(done_at, zone) + timedelta(seconds=schedule.every_seconds))
    done = wall(done_at, zone)
    rules = [parse_rule(text).anchored(wall(schedule.start or done, zone)) for text in schedule.rrule]
    first = rules[0]
    if first.frequency in MINUTES_IN:
        later = instant(done_at, zone) + timedelta(minutes=MINUTES_IN[first.frequency] * first.interval)
        return replace(schedule, start=wall(later, zone).replace(second=0, microsecond=0))
    day = _PERIODS[first.frequency].times(first.interval).after(datetime.combine(done, time()))
    months = (day.month,) if first.frequency == "YEARLY" else ()
    monthdays = (done.day,) if first.frequency in ("MONTHLY", "YEARLY") else ()
    moved = [
        clamped.text()
        for rule in rules
        for clamped in Rule(
            first.frequency, first.interval, months=months, monthdays=monthdays, hours=rule.hours, minutes=rule.minutes
        ).clamped()
    ]
    return replace(schedule, rrule=tuple(dict.fromkeys(moved)), start=day, until=schedule.until or first.until)


def checked(schedule: Schedule, *, now: datetime, zone: tzinfo) -> Schedule:
    """The schedule made ready to keep: its zone spelled as IANA does, and its start filled in where that matters.

    Raises `BadInput` for one that cannot work. Lying in the past is no fault.
    """
    if isinstance(schedule, Manual):
        return schedule
    if schedule.tz is not None:
        schedule = replace(schedule, tz=str(zone_named(schedule.tz)))
    if isinstance(schedule, Once):
        _check_years([schedule.at])
        return schedule
    if isinstance(schedule, Daily):
        return schedule
    _check_kind(schedule)
    schedule = _unpacked(schedule)
    _check_numbers(schedule)
    _check_years([schedule.start, schedule.until, *schedule.exceptions])
    now, zone = instant(now, zone), own_zone(schedule, zone)
    if schedule.start and schedule.until and instant(schedule.until, zone) < instant(schedule.start, zone):
        raise BadInput("The schedule ends before it starts.", "Make until later than start.")
    _check_lines(schedule, wall(schedule.start or _round_start(schedule, now, zone), zone))
    return schedule if schedule.start else replace(schedule, start=_implied_start(schedule, now, zone))


def _check_kind(schedule: Recurring) -> None:
    if bool(schedule.cron) + bool(schedule.rrule) + (schedule.every_seconds is not None) != 1:
        raise BadInput("A repeating schedule needs exactly one of cron, rrule and every_seconds.", "Give one of them.")
    lines = (*schedule.cron, *schedule.rrule)
    if len(lines) > limits.MAX_LINES:
        raise BadInput(f"The schedule has more than {limits.MAX_LINES} lines.", "Split it into several tasks.")
    if any(len(line) > limits.MAX_LINE_LENGTH for line in lines):
        raise BadInput(f"A line of the schedule is over {limits.MAX_LINE_LENGTH:,} characters long.", "Shorten it.")


def _unpacked(schedule: Recurring) -> Recurring:
    rules: list[str] = []
    for text in schedule.rrule:
        pasted = unpack(text)
        rules += pasted.rules
        schedule = replace(
            schedule,
            start=schedule.start or pasted.start,
            tz=schedule.tz or pasted.tz,
            exceptions=(*schedule.exceptions, *pasted.exceptions),
        )
    if schedule.rrule and not rules:
        raise BadInput("The rule has no FREQ.", "Write it like FREQ=DAILY;BYHOUR=9.")
    return replace(schedule, rrule=tuple(rules)) if rules else schedule


def _check_numbers(schedule: Recurring) -> None:
    every = schedule.every_seconds
    if every is not None and every < limits.MIN_INTERVAL_SECONDS:
        raise BadInput("Nothing can repeat more often than once a minute.", "Use an interval of 60 seconds or more.")
    if every is not None and every > limits.MAX_INTERVAL_SECONDS:
        raise BadInput("The interval is over ten years long.", "Use a yearly rule instead.")
    if schedule.count is not None and not 1 <= schedule.count <= limits.MAX_COUNT:
        raise BadInput("The count is out of range.", f"Use 1 to {limits.MAX_COUNT:,}, or give an end date.")
    if len(schedule.exceptions) > limits.MAX_EXCEPTIONS:
        raise BadInput(f"The schedule has more than {limits.MAX_EXCEPTIONS:,} exceptions.", "Leave out past ones.")
    counted = schedule.count or any(parse_rule(text).count for text in schedule.rrule)
    if schedule.from_completion and (schedule.cron or counted):
        cause = "A repeat that counts from its completion cannot have a cron line or a count."
        raise BadInput(cause, "Use an interval or a rule, and an end date.")


def _check_years(moments: Iterable[date | None]) -> None:
    for moment in moments:
        if moment and not limits.FIRST_YEAR <= moment.year <= limits.LAST_YEAR:
            remedy = f"Use a year from {limits.FIRST_YEAR} to {limits.LAST_YEAR}."
            raise BadInput(f"The year {moment.year} is out of range.", remedy)


def _check_lines(schedule: Recurring, start: datetime) -> None:
    for line in schedule.cron:
        if next(cron_walls(line, start), None) is None:
            raise BadInput(f"The cron line {line[:60]!r} never fires.", "Check its days and months.")
    for text in schedule.rrule:
        rule = parse_rule(text)
        if next(rule_walls(rule, start, start), None) is None:
            raise BadInput(f"The rule {text[:60]!r} never fires.", "Check that its days exist in its months.")
        if schedule.start and rule.until and rule.until.date() < start.date() - timedelta(days=bool(rule.until.tzinfo)):
            raise BadInput("The rule ends before it starts.", "Make its UNTIL later than its start.")


def _round_start(schedule: Recurring, now: datetime, zone: tzinfo) -> datetime:
    """Now, without what a rule should not inherit from it: BYHOUR=9 alone means 09:00."""
    start = wall(now, zone).replace(second=0, microsecond=0)
    on_the_hour = any(rule.hours and not rule.minutes for rule in map(parse_rule, schedule.rrule))
    return start.replace(minute=0) if on_the_hour else start


def _implied_start(schedule: Recurring, now: datetime, zone: tzinfo) -> datetime | None:
    if schedule.every_seconds:
        return now + timedelta(seconds=schedule.every_seconds)
    if schedule.cron:
        return now + _TICK if schedule.count else None
    start = _round_start(schedule, now, zone)
    rules = [parse_rule(text) for text in schedule.rrule]
    if schedule.count or any(rule.count for rule in rules):
        # A time that has already gone must not use up one of the count.
        ahead = wall(now, zone) + _TICK
        return min(next(rule_walls(rule, start, ahead), start) for rule in rules)
    return start
