"""The instances of one series: its first entry, its rules, and the entries that move or cancel single instances."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta, tzinfo
from itertools import islice, takewhile
from typing import NamedTuple

from app.base.errors import BadInput
from app.sources.calendar.document import Entry, Written
from app.sources.calendar.rows import Span
from app.sources.calendar.times import Length, Moment, Times, length
from app.when.expansion import rule_walls
from app.when.rule import parse_rule

MAX_A_DAY = 100
MAX_COUNT = 100_000
MAX_RULES = 10
# More than any two zones differ by.
_MARGIN = timedelta(days=2)
_SECOND = timedelta(seconds=1)
_LONGEST = timedelta(days=3660)
_WESTERNMOST_MIDNIGHT = time(10)
"""In UTC, and Hawaii's. A later one is the next day's, in the far east."""
_RULE_PART = re.compile("FREQ|INTERVAL|WKST|BY[A-Z]+")


class Instance(NamedTuple):
    entry: Entry
    recurrence: str
    """Which of the series it is, by the time that it had at first. "" for an event that does not repeat."""
    start: datetime
    end: datetime
    day: str | None


@dataclass(frozen=True, slots=True)
class Timed:
    """An entry whose times have been read."""

    entry: Entry
    times: Times
    start: Moment
    zone: tzinfo
    length: Length
    replaces: Moment | None

    def at(self, wall: datetime, recurrence: str, length: Length | None = None) -> Instance:
        days, elapsed = length or self.length
        start = wall.replace(tzinfo=self.zone)
        end = (start + timedelta(days)).astimezone(UTC) + elapsed
        day = wall.date().isoformat() if self.start.is_date else None
        return Instance(self.entry, recurrence, start.astimezone(UTC), end, day)

    def own_wall(self, moment: Moment) -> datetime:
        """A time that names one of its instances, as its rules would give it."""
        if self.start.is_date:
            # Exchange names a day by its midnight in the organiser's zone, which may be the evening before in UTC.
            late = moment.zone is UTC and moment.wall.time() > _WESTERNMOST_MIDNIGHT
            return datetime.combine(moment.wall.date() + timedelta(late), time())
        if moment.is_date:
            return datetime.combine(moment.wall.date(), self.start.wall.time())
        return moment.on_the_wall(self.zone)


def timed(entry: Entry, times: Times, local: tzinfo) -> Timed:
    first = {name: lines[0] for name, lines in entry.times.items() if lines[0].value}
    replaces = times.moment(first["RECURRENCE-ID"]) if "RECURRENCE-ID" in first else None
    if not (start := times.moment(first["DTSTART"]) if "DTSTART" in first else replaces):
        raise ValueError("it has no start")
    end = times.moment(first["DTEND"]) if "DTEND" in first else None
    if entry.all_day and start.wall.time() == time():
        start = Moment(start.wall, None, is_date=True)
    elif times.own_zone and _means_own_zone(start, first):
        start = Moment(start.on_the_wall(times.own_zone), times.own_zone)
    zone = start.zone or local
    lasts = _length(start, end or (length(first["DURATION"].value) if "DURATION" in first else None), zone)
    return Timed(entry, times, start, zone, lasts, replaces)


def instances(series: Sequence[Timed], span: Span) -> Iterator[Instance]:
    """Those that may touch the span, and some that do not. Of two versions of an entry the later counts."""
    in_order = sorted(series, key=lambda each: each.entry.version)
    first = next((each for each in reversed(in_order) if not each.replaces), None)
    changes = {(first or each).own_wall(each.replaces): each for each in in_order if each.replaces}
    if first and first.entry.cancelled:
        return
    if first and not changes and not first.entry.times.keys() & {"RRULE", "RDATE"}:
        yield first.at(first.start.wall, "")
        return
    left_out = _left_out(first) if first else set()
    for wall, change in changes.items():
        # Outlook lists an instance among the exceptions when it deletes one that was moved.
        if wall not in left_out and not (first and _is_left_over(change, wall, first)):
            yield change.at(change.start.wall, _named(wall))
    if first:
        yield from _regular(first, changes, left_out, span)


def _means_own_zone(start: Moment, first: dict[str, Written]) -> bool:
    """Google writes times in UTC or in no zone, and means them to repeat on the calendar's own wall."""
    unnamed = "DTSTART" in first and not first["DTSTART"].zone and not start.is_date
    return unnamed and (start.zone is None or "RRULE" in first)


def _regular(first: Timed, changes: dict[datetime, Timed], left_out: set[datetime], span: Span) -> Iterator[Instance]:
    onwards = {wall: each for wall, each in sorted(changes.items()) if each.entry.onwards}
    shifts = {wall: first.own_wall(each.start) - wall for wall, each in onwards.items()}
    reach = _MARGIN + max(map(abs, shifts.values()), default=timedelta())
    lasts = min(timedelta(first.length.days) + first.length.elapsed, _LONGEST)
    since, until = span.since.replace(tzinfo=None) - reach - lasts, span.until.replace(tzinfo=None) + reach
    walls: dict[datetime, Length | None] = dict.fromkeys(_by_rules(first, "RRULE", since, until))
    if not _ended_before_it_began(first):
        walls.setdefault(first.start.wall)
    for start, end in first.times.listed(first.entry.times.get("RDATE", [])):
        walls[first.own_wall(start)] = _length(start, end, first.zone) if end else None
    for wall in walls.keys() - left_out - changes.keys() - set(_by_rules(first, "EXRULE", since, until)):
        if changed := max((each for each in onwards if each < wall), default=None):
            yield replace(onwards[changed], zone=first.zone).at(wall + shifts[changed], _named(wall))
        else:
            yield first.at(wall, _named(wall), walls[wall])


def _is_left_over(change: Timed, wall: datetime, first: Timed) -> bool:
    """It changes an instance that the series, which was edited later, no longer has."""
    if change.entry.version[0] >= first.entry.version[0] or "RRULE" not in change.entry.times:
        return False
    return wall != first.start.wall and wall not in _by_rules(first, "RRULE", wall, wall)


def _ended_before_it_began(first: Timed) -> bool:
    """As a series is left when "this and all following" is deleted from its first instance."""
    ends = [re.search("UNTIL=([^;]+)", rule.value) for rule in first.entry.times.get("RRULE", [])]
    return bool(ends) and all(end and _last(first, end[1]) < first.start.wall for end in ends)


def _left_out(first: Timed) -> set[datetime]:
    return {first.own_wall(moment) for moment, _ in first.times.listed(first.entry.times.get("EXDATE", []))}


def _by_rules(first: Timed, name: str, since: datetime, until: datetime) -> Iterator[datetime]:
    rules = {each.value for each in first.entry.times.get(name, []) if each.value}
    if len(rules) > MAX_RULES:
        raise ValueError(f"it has more than {MAX_RULES} rules")
    for rule in rules:
        today, count = None, 0
        for wall in _by_rule(first, rule, since, until):
            today, count = wall.date(), count + 1 if wall.date() == today else 1
            if count > MAX_A_DAY:
                raise ValueError(f"it repeats more than {MAX_A_DAY} times a day")
            if wall >= since:
                yield first.own_wall(Moment(wall, None))


def _by_rule(first: Timed, text: str, since: datetime, until: datetime) -> Iterator[datetime]:
    parts = {name: value for name, _, value in (part.partition("=") for part in text.split(";"))}
    if parts.get("RSCALE", "GREGORIAN") != "GREGORIAN":
        raise ValueError("it repeats by another calendar than the Gregorian")
    pattern = [f"{name}={value}" for name, value in parts.items() if value and _RULE_PART.fullmatch(name)]
    try:
        rule = parse_rule(";".join(each for each in pattern if each != "INTERVAL=0"))
    except BadInput as error:
        raise ValueError(error.title[0].lower() + error.title[1:].rstrip(".")) from None
    if parts.get("UNTIL"):
        until = min(until, _last(first, parts["UNTIL"]))
    count = min(int(parts["COUNT"]), MAX_COUNT) if re.fullmatch("[0-9]{1,12}", parts.get("COUNT", "")) else 0
    start = first.start.wall
    if until < max(since, start):
        return iter(())
    return islice(takewhile(until.__ge__, rule_walls(rule, start, start if count else since)), count or None)


def _last(first: Timed, written: str) -> datetime:
    last = first.times.moment(Written(written))
    if last.wall.year >= datetime.max.year:
        return datetime.max
    if first.start.is_date and last.zone and last.wall.second == 59:
        # The last second of a day, wherever the organiser is.
        return first.own_wall(last._replace(wall=last.wall + _SECOND)) - _SECOND
    if last.is_date or first.start.is_date:
        return datetime.combine(first.own_wall(last).date(), time.max)
    return last.on_the_wall(first.zone)


def _length(start: Moment, end: Moment | Length | None, zone: tzinfo) -> Length:
    if start.is_date:
        days = (end.wall.date() - start.wall.date()).days if isinstance(end, Moment) else end.days if end else 1
        return Length(max(days, 1))
    if isinstance(end, Moment):
        return Length(0, max(end.instant(zone) - start.instant(zone), timedelta()))
    return end or Length()


def _named(wall: datetime) -> str:
    return wall.isoformat(timespec="seconds")
