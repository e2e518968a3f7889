"""The schedule as iCalendar: a rule for each pattern, and single dates wherever Kith would differ from that rule."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta, tzinfo
from itertools import count, islice, takewhile
from typing import NamedTuple
from zoneinfo import ZoneInfo

from icalendar import Alarm, Calendar, Event, vRecur

from app.base.zones import instant, wall
from app.schedule.plan import MOMENT
from app.schedule.task import Notify, Task
from app.when.cron import cron_walls
from app.when.expansion import rule_walls
from app.when.fires import fires, own_zone
from app.when.rule import DAY_CODES, Rule, parse_rule
from app.when.schedule import Anchor, Daily, Manual, Once, Recurring

COMPARED_FOR = timedelta(days=400)
MOST_COMPARED = 500
ZONES_FOR = timedelta(days=20 * 366)
_DAY = timedelta(days=1)


class _Series(NamedTuple):
    rule: str
    walls: Callable[[datetime], Iterator[datetime]]
    """Its times on the wall, from about that one on."""
    last: datetime | None = None


def calendar_of(tasks: Iterable[tuple[Task, Collection[datetime]]], *, now: datetime, zone: tzinfo) -> Iterator[bytes]:
    """Piece by piece. Each task comes with those of its coming times that are dealt with already."""
    head, zones = Calendar(), Calendar()
    head.add("prodid", "-//Kith//Schedule//EN")
    head.add("version", "2.0")
    head.add("x-wr-calname", "Kith")
    yield head.to_ical().removesuffix(b"END:VCALENDAR\r\n")
    seen = set()
    for task, taken in tasks:
        for number, event in enumerate(_events(task, taken, now, zone)):
            event.add("uid", f"{task.id}{f'-{number}' * bool(number)}@kith")
            event.add("dtstamp", now)
            event.add("summary", task.description)
            event.add("transp", "TRANSPARENT")
            if task.private:
                event.add("class", "PRIVATE")
            if isinstance(task.action, Notify):
                alarm = Alarm({"ACTION": "DISPLAY"})
                alarm.add("description", task.said)
                alarm.add("trigger", timedelta())
                event.add_component(alarm)
            if (its := event["DTSTART"].params.get("TZID")) not in seen:
                seen.add(its)
                zones.add_component(event)
            yield event.to_ical()
    zones.add_missing_timezones(first_date=now.date() - 366 * _DAY, last_date=now.date() + ZONES_FOR)
    yield from (each.to_ical() for each in zones.timezones)
    yield b"END:VCALENDAR\r\n"


def _events(task: Task, taken: Collection[datetime], now: datetime, machine: tzinfo) -> Iterator[Event]:
    schedule, first = task.schedule, task.next_fire
    if not first or isinstance(schedule, Manual):
        return
    single = {first}
    if not isinstance(schedule, Once):
        after, own = max(first, now), own_zone(schedule, machine)
        coming = (at for at in fires(schedule, after=after, zone=machine) if at not in taken)
        wanted = list(islice(takewhile(lambda at: at < after + COMPARED_FOR, coming), MOST_COMPARED))
        through = wanted[-1] if len(wanted) == MOST_COMPARED else after + COMPARED_FOR - MOMENT
        single = {at.replace(microsecond=0) for at in (first, *wanted)}
        zone = UTC if isinstance(schedule, Recurring) and schedule.every_seconds else own
        # A zone with no name cannot be written, so there the single dates are all.
        for series in _series(schedule, after, own) if zone is UTC or isinstance(zone, ZoneInfo) else ():
            span = (after.replace(microsecond=0), through)
            yield from _repeating(series, span, single, zone, _excepted(schedule, own))
    if single:
        start, *others = sorted(single)
        event = Event()
        event.add("dtstart", start)
        if others:
            event.add("rdate", others)
        yield event


def _repeating(
    series: _Series,
    span: tuple[datetime, datetime],
    single: set[datetime],
    zone: tzinfo,
    excepted: list[tuple[datetime, datetime]],
) -> Iterator[Event]:
    """Takes out of `single` the times that the rule gives."""

    def between(since: datetime, through: datetime | None) -> Iterator[datetime]:
        walls = (each.replace(tzinfo=zone) for each in series.walls(wall(since, zone) - MOMENT))
        ends = [each for each in (through, series.last) if each]
        return (each for each in takewhile(lambda at: all(at <= end for end in ends), walls) if each >= since)

    if not (start := next(between(span[0], None), None)):
        return
    left_out = {}
    for moment in between(*span):
        if moment.astimezone(UTC) in single and _exists(moment):
            single.remove(moment.astimezone(UTC))
        else:
            left_out[moment.replace(tzinfo=None)] = moment
    for since, through in excepted:
        left_out |= {each.replace(tzinfo=None): each for each in between(max(since, span[1]), through)}
    event, until = Event(), f";UNTIL={series.last.astimezone(UTC):%Y%m%dT%H%M%SZ}" if series.last else ""
    event.add("dtstart", start)
    event.add("rrule", vRecur.from_ical(series.rule + until))
    if left_out:
        event.add("exdate", list(left_out.values()))
    yield event


def _exists(moment: datetime) -> bool:
    """Calendars disagree about a time that a clock change skips or repeats."""
    return moment.utcoffset() == moment.replace(fold=1).utcoffset()


def _excepted(schedule: Recurring | Daily, zone: tzinfo) -> list[tuple[datetime, datetime]]:
    spans = []
    for each in schedule.exceptions if isinstance(schedule, Recurring) else ():
        if isinstance(each, datetime):
            spans.append((instant(each, zone), instant(each, zone)))
        else:
            midnight = datetime.combine(each, time())
            spans.append((instant(midnight, zone), instant(midnight + _DAY, zone) - MOMENT))
    return spans


def _series(schedule: Recurring | Daily, after: datetime, zone: tzinfo) -> Iterator[_Series]:
    recently = datetime.combine(wall(after, zone).date() - _DAY, time())
    if isinstance(schedule, Daily):
        later, minute = divmod(schedule.minute + (schedule.offset_minutes if isinstance(schedule, Anchor) else 0), 1440)
        days = tuple(sorted(((day + later) % 7, 0) for day in schedule.weekdays or schedule.usual_days))
        rule = Rule("WEEKLY" if days else "DAILY", weekdays=days, hours=(minute // 60,), minutes=(minute % 60,))
        yield _of_rule(rule, recently, None, zone)
        return
    last = instant(schedule.until, zone) if schedule.until else None
    if schedule.count:
        last = max(fires(schedule, after=after - MOMENT, zone=zone), default=after - timedelta(seconds=1))
    if schedule.every_seconds:
        yield _of_interval(schedule.every_seconds, wall(instant(schedule.start or after, zone), UTC), last)
    for text in schedule.rrule:
        yield _of_rule(parse_rule(text), wall(schedule.start or after, zone), last, zone)
    for line in schedule.cron:
        yield from (_of_rule(rule, recently, last, zone) for rule in _rules_of(line, recently))


def _of_interval(seconds: int, origin: datetime, last: datetime | None) -> _Series:
    step, origin = timedelta(seconds=seconds), origin.replace(microsecond=0)
    units = {"DAILY": 86400, "HOURLY": 3600, "MINUTELY": 60, "SECONDLY": 1}
    name = next(name for name, length in units.items() if seconds % length == 0)
    return _Series(
        f"FREQ={name};INTERVAL={seconds // units[name]}",
        lambda since: (origin + step * n for n in count(max((since - origin) // step, 0))),
        last,
    )


def _of_rule(rule: Rule, start: datetime, last: datetime | None, zone: tzinfo) -> _Series:
    ends = [last, rule.until and instant(rule.until, zone)]
    if rule.count:
        ends.append(instant(max(islice(rule_walls(rule, start, start), rule.count), default=start), zone))
    text = rule.text() + f";WKST={DAY_CODES[rule.week_start]}" * bool(rule.week_start)
    return _Series(
        text, lambda since: rule_walls(rule, start, max(since, start)), min(filter(None, ends), default=None)
    )


def _rules_of(line: str, after: datetime) -> Iterator[Rule]:
    """Cron fires on either its days of the month or its weekdays, where a rule needs both to fit."""
    cron = cron_walls(line, after)
    months = () if len(cron.months) == len(range(1, 13)) else tuple(sorted(cron.months))
    base = Rule("DAILY", months=months, hours=tuple(sorted(cron.hours)), minutes=tuple(sorted(cron.minutes)))
    monthdays = tuple(sorted(-1 if day == cron.LAST else day for day in cron.days if day > 0 or day == cron.LAST))
    every = tuple(sorted({((day - 1) % 7, 0) for day in cron.weekdays if isinstance(day, int)}))
    numbered = {((day[0] - 1) % 7, max(day[1], -1)) for day in cron.weekdays if isinstance(day, tuple)}
    on_monthdays = (
        base if set(monthdays) >= set(range(1, 32)) else replace(base, frequency="MONTHLY", monthdays=monthdays)
    )
    if not cron.day_and and monthdays:
        yield on_monthdays
    if cron.day_and and not monthdays:
        return
    base = on_monthdays if cron.day_and else base
    if len(every) == len(DAY_CODES):
        yield base
    elif every:
        yield replace(base, frequency="MONTHLY" if base.monthdays else "WEEKLY", weekdays=every)
    if numbered:
        yield replace(base, frequency="MONTHLY", weekdays=tuple(sorted(numbered)))
