"""A repeat as a whole: its patterns, where it starts and ends, and what it leaves out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from app.base.errors import BadInput
from app.base.zones import instant, wall
from app.when import limits
from app.when.expansion import rule_walls
from app.when.grammar.said import CLOCK_SLOTS, DAY_SLOTS, REPEAT_SLOTS, Date, Every, Said, has, only, without
from app.when.lengths import Length
from app.when.resolution.clocks import DAY, at, times_of
from app.when.resolution.days import candidates, one_of, whole_span
from app.when.resolution.moments import moments_of
from app.when.resolution.patterns import as_cron, at_minutes, rules_of
from app.when.resolution.setting import Setting
from app.when.rule import Rule
from app.when.schedule import Recurring

_SECOND = timedelta(seconds=1)
_RECENT = timedelta(days=45)
_ON_SET_TIMES = frozenset({"window", "parts", "weekdays", "positions", "minutes_past", "on_the_clock", "yearly_months"})


def series_of(clauses: Sequence[Said], setting: Setting) -> Recurring:
    """Each clause is a pattern. The last one's bounds hold for all."""
    if not all(has(clause, REPEAT_SLOTS | {"weekdays", "positions"}) for clause in clauses):
        raise BadInput("That is both a single time and a repeat.", "Set a reminder for each.")
    # In "every other Monday at 9 and Friday at 4" the one repeat holds for both.
    shared = next((only(clause, {"every"}) for clause in clauses if "every" in clause), None) or {}
    clauses = [_with_bounds(each if has(each, REPEAT_SLOTS) else {**shared, **each}) for each in clauses]
    said = clauses[-1]
    if said.get("step", limits.MIN_INTERVAL_SECONDS) < limits.MIN_INTERVAL_SECONDS:
        raise BadInput("Nothing can repeat more often than once a minute.", "How often should it ring?")
    left_out_days = any("days" not in each for each in said.get("without", ()))
    if "step" in said and len(clauses) == 1 and not has(said, _ON_SET_TIMES) and not left_out_days:
        schedule, first = _interval(said, setting)
    else:
        schedule, first = _ruled(clauses, setting)
    return replace(
        schedule,
        until=_end(said, first, setting),
        count=said.get("count"),
        exceptions=tuple(_exceptions(said, setting)),
        from_completion="from_completion" in said,
    )


def series_at(moments: Sequence[datetime]) -> Recurring:
    """A few moments on the wall, as one schedule."""
    days = sorted({moment.date() for moment in moments})
    alike: dict[tuple[int, ...], list[date]] = {}
    for day in days:
        alike.setdefault(tuple(at.hour * 60 + at.minute for at in moments if at.date() == day), []).append(day)
    if (days[-1] - days[0]).days >= 365:
        raise BadInput("Those days are over a year apart.", "Set a reminder for each.")
    rules = []
    for minutes, dates in alike.items():
        if (days[-1] - days[0]).days < 7:
            weekdays = tuple(sorted((day.weekday(), 0) for day in dates)) if len(days) > 1 else ()
            rules += at_minutes(Rule("DAILY", weekdays=weekdays), minutes)
        else:
            rules += [
                r for day in dates for r in at_minutes(Rule("YEARLY", 1, (day.month,), monthdays=(day.day,)), minutes)
            ]
    lines = tuple(filter(None, map(as_cron, rules)))
    return Recurring(cron=lines, start=min(moments).replace(second=0), until=at(days[-1], DAY - 1))


def _with_bounds(said: Said) -> Said:
    """Beside a repeat, a single day is where it starts and "next week" is how long it runs."""
    every, period = said.get("every"), said.get("period")
    yearly = "yearly_months" in said or (every is not None and every.unit == "year")
    if "months" in said and not yearly and period is None:
        stretch = only(said, {"months", "year"})
        said = {"start": stretch, "until": stretch, **(said if len(said["months"]) > 1 else without(said, {"months"}))}
        said = said if has(said, DAY_SLOTS | {"every", "step"}) else {**said, "every": Every("day")}
    if period and period.ahead is not None:
        said = {"start": {"period": period}, "until": {"period": period}, **said}
    if "which" in said and "start" not in said:
        said = {**said, "start": {"weekdays": said["weekdays"][:1], "which": said["which"]}}
    if not yearly and (day := only(said, {"days", "delay"})):
        said = {"start": day, **without(said, {"days", "delay"})}
        if "step" in said and "days" in day and "length" not in said:
            said = {"until": day, **said}
    return _with_hours(said)


def _with_hours(said: Said) -> Said:
    """The time of day in "starting Monday at 9" is the pattern's, where that has none."""
    start, until = said.get("start", {}), said.get("until", {})
    if "step" not in said:
        for bound in (start, until):
            if has(bound, CLOCK_SLOTS) and not has(said, CLOCK_SLOTS):
                said = {**said, **only(bound, CLOCK_SLOTS)}
    elif until.keys() == {"clocks"} and not has(start, DAY_SLOTS):
        if first := start.get("clocks") or said.get("clocks"):
            return {**without(said, {"start", "until", "clocks"}), "window": (first[0], until["clocks"][0])}
        if has(said, _ON_SET_TIMES):
            raise BadInput("That says when to stop each day, but not when to begin.", "Between which times?")
    return said


def _interval(said: Said, setting: Setting) -> tuple[Recurring, datetime]:
    step, now = timedelta(seconds=said["step"]), setting.context.now
    start: Said = {**said.get("start", {}), **only(said, {"clocks"})}
    from_now = start in ({}, {"days": (0,)})
    first = now + step if from_now else instant(moments_of(start, setting)[0], setting.zone)
    return Recurring(every_seconds=said["step"], start=first), wall(first, setting.zone)


def _ruled(clauses: Sequence[Said], setting: Setting) -> tuple[Recurring, datetime]:
    said = clauses[-1]
    start = _start(said, setting)
    rules = [rule for clause in clauses for rule in rules_of(clause, setting, start.date() if start else None)]
    rules = list(dict.fromkeys(rules))
    if len(rules) > limits.MAX_LINES:
        raise BadInput("Those times are too uneven for one reminder.", "Split it into several.")
    since = max(start or setting.now, setting.now + _SECOND)
    first = _first(rules, start or since)
    lines = tuple(filter(None, map(as_cron, rules)))
    if len(lines) == len(rules) and "from_completion" not in said:
        return Recurring(cron=lines, start=start if start and start > setting.now else None), max(first, since)
    if start and start.date() >= setting.now.date() and "start" in said and "every" in said:
        first = max(first, start) if said["every"].interval > 1 else _first(rules, since)
    elif not start and (every := said.get("every")) and every.interval > 1:
        first = _first_of_several(first, said, every, setting)
    return Recurring(rrule=tuple(rule.text() for rule in rules), start=first), first


def _first(rules: Sequence[Rule], since: datetime) -> datetime:
    """A repeat starts at the first time that fits, and its interval counts from there."""
    origin = since.replace(second=0, microsecond=0)
    firsts = [first for rule in rules if (first := next(rule_walls(replace(rule, interval=1), origin, since), None))]
    if not firsts:
        raise BadInput("No day fits that.", "On which days should it ring?")
    return min(firsts)


def _first_of_several(first: datetime, said: Said, every: Every, setting: Setting) -> datetime:
    """A repeat such as "every other Tuesday" could begin on either."""
    if every.unit not in ("day", "week") and has(said, DAY_SLOTS):
        return first
    unit = {"day": Length(days=1), "week": Length(days=7), "month": Length(months=1)}.get(every.unit, Length(12))
    days = [unit.times(later).after(first.date()) for later in range(min(every.interval, 4))]
    named_no_day = not has(said, DAY_SLOTS) and (every.unit != "day" or not has(said, CLOCK_SLOTS))
    if named_no_day and first.date() == unit.after(setting.today):
        days.insert(0, unit.times(every.interval).after(setting.today))
    return datetime.combine(one_of(days, setting, "first", "assumed to start on {}"), first.time())


def _start(said: Said, setting: Setting) -> datetime | None:
    start = said.get("start")
    if not start:
        return None
    if not has(start, DAY_SLOTS) or start.get("delay", Length(days=1)).seconds:
        return wall(moments_of(start, setting)[0], setting.zone)
    span = whole_span(start, setting)
    day = span[0] if span else candidates(start, setting)[0][0]
    named = start.get("days", (0,))[0]
    if isinstance(named, Date) and named.year is None and Length(months=-12).after(day) > setting.today - _RECENT:
        day = min(day, Length(months=-12).after(day)) if day.year > setting.today.year else day
    day = start.get("offset", Length()).after(day)
    times = times_of(start, setting) if "clocks" in start else []
    return at(day, times[0] if times else 0)


def _end(said: Said, first: datetime, setting: Setting) -> datetime | None:
    if length := said.get("length"):
        return _after_length(length, said, first, setting)
    until = said.get("until")
    if not until:
        return None
    times = times_of(until, setting, today=not has(until, DAY_SLOTS)) if has(until, CLOCK_SLOTS) else []
    if until.get("delay", Length(days=1)).seconds:
        return moments_of(until, setting)[0]
    if not has(until, DAY_SLOTS):
        end = at(first.date(), times[-1])
        return end if end >= first else end + timedelta(days=1)
    span = whole_span(until, setting)
    days = [span[1]] if span else candidates(until, setting)[-1]
    if span and span[0] > first.date() and until != said.get("start"):
        days = [one_of([span[1], span[0] - timedelta(days=1)], setting, "last", "assumed to end on {}")]
    start = _start(said, setting)
    day = next((day for day in days if not start or day >= start.date()), days[0])
    return at(until.get("offset", Length()).after(day), times[-1] if times else DAY - 1)


def _after_length(length: Length, said: Said, first: datetime, setting: Setting) -> datetime:
    if "step" in said and not has(said, _ON_SET_TIMES) and not said.get("start"):
        return instant(length.after(setting.now), setting.zone) + timedelta(seconds=length.seconds)
    end = length.after(first) + timedelta(seconds=length.seconds)
    once_a_day = "step" not in said and len(said.get("clocks") or said.get("parts", ())) <= 1
    if length.seconds:
        return end
    return at(end.date(), -1) if once_a_day else end - timedelta(minutes=1)


def _exceptions(said: Said, setting: Setting) -> Iterator[date | datetime]:
    for left_out in said.get("without", ()):
        if "period" in left_out and (span := whole_span(left_out, setting)):
            yield from (span[0] + timedelta(days=later) for later in range((span[1] - span[0]).days + 1))
        elif "days" in left_out or "which" in left_out or "period" in left_out:
            times = times_of(left_out, setting) if "clocks" in left_out else []
            for run in candidates(left_out, setting):
                yield from [at(run[0], each) for each in times] or run[:1]
