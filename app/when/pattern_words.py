"""The pattern of a repeating schedule in words: its days, and its times of day."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import groupby, pairwise

from app.base.text import counted
from app.when.cron import cron_walls
from app.when.expansion import MINUTES_A_DAY, minutes_of_day
from app.when.rule import MINUTES_IN, Rule, parse_rule
from app.when.schedule import Recurring
from app.when.wording import MONTH_NAMES, WEEKDAY_NAMES, hours_and_minutes, listed, ordinal

_UNITS = {"YEARLY": "year", "MONTHLY": "month", "WEEKLY": "week", "DAILY": "day"}
_PLACES = ("first", "second", "third", "fourth", "fifth")
_WORKDAYS = tuple((day, 0) for day in range(5))
_FEW_TIMES = 4
_MANY_TIMES = 24


def pattern_in_words(schedule: Recurring, start: datetime) -> str:
    """`start` is the time on the wall from which the rules count."""
    times: dict[Rule, set[int]] = {}
    clauses = []
    for rule in _rules(schedule, start):
        if rule.frequency in MINUTES_IN and MINUTES_A_DAY % (MINUTES_IN[rule.frequency] * rule.interval):
            clauses.append(_drifting(rule))
        else:
            times.setdefault(_days_only(rule), set()).update(minutes_of_day(rule, start, start.date()))
    completed = {days: days.clamped()[1] for days in times if len(days.clamped()) == 2}
    completed = {days: february for days, february in completed.items() if times.get(february) == times[days]}
    for days, minutes in times.items():
        if days not in completed.values():
            clauses += _clauses(days, sorted(minutes), skips=days not in completed and days.clamped() != (days,))
    return "; ".join(clauses)


def step_in_words(seconds: int) -> str:
    if seconds % 60:
        return f"every {seconds} seconds"
    number, unit = (seconds // 60, "minute") if seconds % 3600 else (seconds // 3600, "hour")
    return f"every {unit}" if number == 1 else f"every {counted(number, unit)}"


def _rules(schedule: Recurring, start: datetime) -> Iterator[Rule]:
    for text in schedule.rrule:
        yield parse_rule(text).anchored(start)
    for line in schedule.cron:
        cron = cron_walls(line, start)
        base = Rule("DAILY", months=_sorted(cron.months), hours=_sorted(cron.hours), minutes=_sorted(cron.minutes))
        monthdays = _sorted(-1 if day == cron.LAST else day for day in cron.days if day != cron.LAST_WEEKDAY)
        pairs = (day if isinstance(day, tuple) else (day, 0) for day in cron.weekdays)
        weekdays = tuple(sorted({((day - 1) % 7, -1 if place == cron.LAST else place) for day, place in pairs}))
        if cron.LAST_WEEKDAY in cron.days:
            yield replace(base, frequency="MONTHLY", weekdays=_WORKDAYS, picks=(-1,))
        if monthdays:
            yield replace(base, monthdays=monthdays, weekdays=weekdays if cron.day_and else ())
        if not cron.day_and:
            yield replace(base, weekdays=weekdays)


def _sorted(numbers: Iterable[int]) -> tuple[int, ...]:
    return tuple(sorted(numbers))


def _days_only(rule: Rule) -> Rule:
    """One spelling for each set of days, so that lines which differ only in their times are told as one."""
    days = replace(
        rule,
        hours=(),
        minutes=(),
        seconds=(),
        count=None,
        until=None,
        months=rule.months if len(rule.months) < 12 else (),
        monthdays=() if set(rule.monthdays) >= set(range(1, 32)) else rule.monthdays,
        weekdays=() if set(rule.weekdays) >= {(day, 0) for day in range(7)} else rule.weekdays,
    )
    if rule.frequency in MINUTES_IN:
        days = replace(days, frequency="DAILY", interval=1)
    numbered = any(place for _, place in days.weekdays)
    if days.interval > 1 or days.picks or (rule.frequency == "YEARLY" and numbered and not rule.months):
        return days
    return replace(days, frequency="MONTHLY" if days.monthdays or numbered else "WEEKLY" if days.weekdays else "DAILY")


def _clauses(days: Rule, minutes: list[int], *, skips: bool) -> list[str]:
    on = _days(days) + " where there is one" * skips
    listing = f"{on} at {listed(map(hours_and_minutes, minutes))}"
    if len(minutes) <= _FEW_TIMES:
        return [listing]
    if often := _often(minutes):
        plain = on.removeprefix("every ") + "s"
        return [often if on == "every day" else f"{often} on {plain}" if plain == "weekdays" else f"{often}, {on}"]
    if len(minutes) <= _MANY_TIMES:
        return [listing]
    runs = _runs(minutes)
    if len(runs) == 1:
        return [listing]
    clauses = [clause for run in runs for clause in _clauses(days, run, skips=skips)]
    return clauses if sum(map(len, clauses)) < len(listing) else [listing]


def _often(minutes: list[int]) -> str:
    """Words for many times of day, where they are regular."""
    hours = f" from {hours_and_minutes(minutes[0])} to {hours_and_minutes(minutes[-1])}"
    steps = {later - earlier for earlier, later in pairwise(minutes)}
    if len(steps) == 1:
        step = steps.pop()
        all_day = step * len(minutes) == MINUTES_A_DAY
        if all_day and minutes[0] == 0:
            return step_in_words(step * 60) + {1: " on the minute", 60: " on the hour"}.get(step, " on the clock")
        if not (all_day and step <= 60):
            return step_in_words(step * 60) + hours
    if len(_runs(minutes)) > 1 or minutes[0] // 60 == minutes[-1] // 60:
        return ""
    past = listed(sorted({minute % 60 for minute in minutes}))
    return f"every hour at {past} minutes past" + hours * (minutes[-1] // 60 - minutes[0] // 60 < 23)


def _runs(minutes: list[int]) -> list[list[int]]:
    """The times, split into stretches of hours that follow each other and have the same minutes."""
    runs: list[list[int]] = []
    previous: list[int] = []
    for _, group in groupby(minutes, key=lambda minute: minute // 60):
        hour = list(group)
        if [minute + 60 for minute in previous] != hour:
            runs.append([])
        runs[-1] += hour
        previous = hour
    return runs


def _drifting(rule: Rule) -> str:
    """A step that does not divide the day, so that its times differ from one day to the next."""
    words = step_in_words(MINUTES_IN[rule.frequency] * rule.interval * 60)
    if rule.hours:
        words += f" that falls in hour {listed(rule.hours)}"
    if len(rule.minutes) > (rule.frequency == "HOURLY"):
        words += f" at {listed(rule.minutes)} minutes past"
    days = _days(_days_only(rule))
    return words if days == "every day" else f"{words}, {days}"


def _days(rule: Rule) -> str:
    unit = _UNITS[rule.frequency]
    every = {1: f"every {unit}", 2: f"every other {unit}"}.get(rule.interval, f"every {rule.interval} {unit}s")
    months = listed(MONTH_NAMES[month - 1] for month in rule.months) if rule.months else ""
    which = _which_days(rule)
    if months and (unit == "year" or every == "every month") and which.startswith("the"):
        every = every.replace("month", "year")
        if len(rule.months) == 1 and rule.monthdays and which == f"the {ordinal(rule.monthdays[0])}":
            return f"{every} on {rule.monthdays[0]} {months}"
        return f"{every} on {which} of {months}"
    left_out = [name for day, name in enumerate(WEEKDAY_NAMES) if (day, 0) not in rule.weekdays]
    if every == "every week" and len(left_out) == 1 and not (months or rule.picks or rule.monthdays):
        return f"every day except {left_out[0]}"
    if every == "every week" or (every == "every other week" and which in WEEKDAY_NAMES):
        words = every.removesuffix("week") + ("weekday" if rule.weekdays == _WORKDAYS and not rule.picks else which)
    else:
        words = f"{every} on {which}" if which else every
    return words + f" in {months} of every year" * bool(months)


def _which_days(rule: Rule) -> str:
    if rule.picks and rule.weekdays == _WORKDAYS and not rule.monthdays:
        return listed(f"the {_place(pick)} working day" for pick in rule.picks)
    if rule.picks and len(rule.weekdays) == 1 and not rule.monthdays and not rule.weekdays[0][1]:
        return listed(f"the {_place(pick)} {WEEKDAY_NAMES[rule.weekdays[0][0]]}" for pick in rule.picks)
    limits = []
    if rule.monthdays:
        days = sorted(rule.monthdays, key=lambda day: (day < 0, day))
        limits.append("the " + listed(ordinal(day) if day > 0 else f"{_place(day)} day" for day in days))
    if rule.yeardays:
        limits.append(listed(f"the {_place(day)} day" for day in rule.yeardays) + " of the year")
    if rule.weekdays:
        names = ((f"the {_place(place)} " if place else "") + WEEKDAY_NAMES[day] for day, place in rule.weekdays)
        limits.append(listed(names))
    words = " if it falls on ".join(limits)
    if rule.weeks:
        words = f"{words or 'each day'} in week number {listed(rule.weeks)}"
    return f"the {listed(map(_place, rule.picks))} time among {words or 'its times'}" if rule.picks else words


def _place(place: int) -> str:
    name = _PLACES[abs(place) - 1] if abs(place) <= len(_PLACES) else ordinal(abs(place))
    return name if place > 0 else "last" if place == -1 else f"{name} to last"
