"""The times on the wall that a recurrence rule names.

dateutil walks every period from a rule's start, and searches to the year 9999 for one that never fires. So it is asked
only which days of one year match, and the stepping is done here, where it can begin anywhere and give up in time.
"""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from itertools import groupby

from app.when.limits import BARREN_YEARS, LAST_YEAR
from app.when.rule import MINUTES_IN, Rule

MINUTES_A_DAY = 1440


def rule_walls(rule: Rule, start: datetime, since: datetime) -> Iterator[datetime]:
    """The times from `since` on, of a rule that began at `start`. Its COUNT and UNTIL are left to the caller."""
    rule = rule.anchored(start)
    since = max(since, start.replace(microsecond=0))
    last_year = min(since.year + BARREN_YEARS, LAST_YEAR)

    def matching_days() -> Iterator[date]:
        first = _period_start(rule, since.date())
        while first.year <= last_year:
            if rule.frequency != "YEARLY" or (first.year - start.year) % rule.interval == 0:
                yield from _rest_of_year(rule, first)
            first = date(first.year + 1, 1, 1)

    for day, minutes in (_picked if rule.picks else _all)(rule, start, matching_days()):
        earliest = since.hour * 60 + since.minute if day == since.date() else 0
        for minute in minutes:
            if minute < earliest:
                continue
            at = datetime.combine(day, time(minute // 60, minute % 60, rule.seconds[0]))
            if at >= since:
                last_year = min(day.year + BARREN_YEARS, LAST_YEAR)
                yield at


def minutes_of_day(rule: Rule, start: datetime, day: date) -> tuple[int, ...]:
    """The minutes after midnight at which an anchored rule fires, on a day when it does."""
    unit = MINUTES_IN.get(rule.frequency)
    if unit is None:
        return _minutes(rule.hours, rule.minutes, 1, 1, 0)
    units_ahead = ((start.date() - day).days * MINUTES_A_DAY + start.hour * 60 + start.minute) // unit
    phase = units_ahead % rule.interval
    return _minutes(rule.hours, rule.minutes, unit, rule.interval, phase) if phase * unit < MINUTES_A_DAY else ()


@lru_cache(maxsize=256)
def _minutes(hours: tuple[int, ...], minutes: tuple[int, ...], unit: int, interval: int, phase: int) -> tuple[int, ...]:
    every = (hour * 60 + minute for hour in hours or range(24) for minute in minutes or range(60))
    if unit == 1 and interval > 1:
        steps = range(phase, MINUTES_A_DAY, interval)
        return tuple(at for at in steps if (not hours or at // 60 in hours) and (not minutes or at % 60 in minutes))
    return tuple(at for at in every if at // unit % interval == phase)


def _all(rule: Rule, start: datetime, days: Iterator[date]) -> Iterator[tuple[date, tuple[int, ...]]]:
    origin = _period(rule, start.date())
    for day in days:
        if rule.frequency in MINUTES_IN or (_period(rule, day) - origin) % rule.interval == 0:
            yield day, minutes_of_day(rule, start, day)


def _picked(rule: Rule, start: datetime, days: Iterator[date]) -> Iterator[tuple[date, tuple[int, ...]]]:
    for _, group in groupby(_all(rule, start, days), key=lambda found: _period(rule, found[0])):
        period = list(group)
        minutes = period[0][1]
        size = len(period) * len(minutes)
        for index in sorted({pick - 1 if pick > 0 else size + pick for pick in rule.picks if abs(pick) <= size}):
            yield period[index // len(minutes)][0], (minutes[index % len(minutes)],)


def _period(rule: Rule, day: date) -> int:
    match rule.frequency:
        case "YEARLY":
            return day.year
        case "MONTHLY":
            return day.year * 12 + day.month
        case "WEEKLY":
            return (day.toordinal() - 1 - rule.week_start) // 7
    return day.toordinal()


def _period_start(rule: Rule, day: date) -> date:
    """BYSETPOS counts within a whole period, so only then must the search begin at its first day."""
    match rule.frequency if rule.picks else None:
        case "YEARLY":
            return day.replace(month=1, day=1)
        case "MONTHLY":
            return day.replace(day=1)
        case "WEEKLY":
            return day - timedelta(days=(day.weekday() - rule.week_start) % 7)
    return day


def _rest_of_year(rule: Rule, first: date) -> Iterator[date]:
    from dateutil.rrule import YEARLY, rrule, weekday

    # dateutil wants a day to match both the numbered and the plain weekdays, so a mixed list is numbered throughout.
    numbered = any(place for _, place in rule.weekdays)
    in_months = rule.months or (tuple(range(1, 13)) if rule.frequency == "MONTHLY" else ())
    places = range(1, 6 if in_months else 54) if numbered else (None,)
    weekdays = [
        weekday(day, each)
        for day, place in rule.weekdays or [(day, 0) for day in range(7)]
        for each in ((place,) if place else places)
    ]
    matches = rrule(
        YEARLY,
        dtstart=first,
        interval=datetime.max.year,
        wkst=rule.week_start,
        bymonth=in_months or None,
        byweekno=rule.weeks or None,
        byyearday=rule.yeardays or None,
        bymonthday=rule.monthdays or None,
        byweekday=weekdays,
    )
    return (moment.date() for moment in matches)
