"""Words that repeat, to the rules that say on which days and at which times."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from app.base.errors import BadInput
from app.base.text import counted
from app.when.grammar.said import ANY_DAY, PARTS, WORKDAY, WORKDAYS, Date, Day, Every, Holiday, Position, Said
from app.when.lengths import Length
from app.when.resolution.clocks import DAY, HOUR, assumed_time, seconds_of, times_of, window_of
from app.when.resolution.days import month_and_day, when_it_falls
from app.when.resolution.setting import Setting
from app.when.rule import Rule
from app.when.wording import MONTH_NAMES, WEEKDAY_NAMES, ordinal

_FREQUENCIES = {"day": "DAILY", "week": "WEEKLY", "month": "MONTHLY", "year": "YEARLY"}
_A_CYCLE_OF_YEARS = range(2001, 2029)
_SHORTEST_MONTH = 28


def rules_of(said: Said, setting: Setting, anchor: date | None) -> list[Rule]:
    """`anchor` is the day on which it was said to start, which lends "every month" its day."""
    offset = said.get("offset", Length())
    by_shift: dict[int, set[int]] = defaultdict(set)
    for seconds in _times(said, setting):
        shift, seconds = divmod(seconds + offset.seconds, DAY)
        by_shift[shift + offset.days].add(seconds // 60)
    if offset.months or offset.workdays or "beside" in said:
        raise BadInput("I can't repeat something that far ahead of another day.", "On which days should it ring?")
    days = [_without(rule, said.get("without", ())) for rule in _days(said, setting, anchor)]
    _check_times_per(said, days, sum(map(len, by_shift.values())))
    moved = [(_shifted(rule, shift), minutes) for rule in days for shift, minutes in by_shift.items()]
    if "skips_short_months" not in said:
        moved = [(each, minutes) for rule, minutes in moved for each in rule.clamped()]
    return [timed for rule, minutes in moved for timed in at_minutes(rule, minutes)]


def at_minutes(rule: Rule, minutes_of_day: Iterable[int]) -> list[Rule]:
    """A rule holds every pairing of its hours and minutes, so uneven times take several."""
    if rule.picks:
        # BYSETPOS would pick among the times of day too.
        return [replace(rule, hours=(each // 60,), minutes=(each % 60,)) for each in sorted(minutes_of_day)]
    by_hour: dict[int, list[int]] = defaultdict(list)
    for minute in sorted(minutes_of_day):
        by_hour[minute // 60].append(minute % 60)
    alike: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for hour, minutes in by_hour.items():
        alike[tuple(minutes)].append(hour)
    return [replace(rule, hours=tuple(hours), minutes=minutes) for minutes, hours in alike.items()]


def as_cron(rule: Rule) -> str | None:
    """The line that says the same in any cron, where there is one."""
    numbered = any(place for _, place in rule.weekdays) or min(rule.monthdays, default=1) < 0
    if rule.interval > 1 or rule.picks or numbered or (rule.monthdays and rule.weekdays):
        return None
    weekdays = sorted((day + 1) % 7 for day, _ in rule.weekdays)
    fields = ((rule.minutes, 60), (rule.hours, 24), (rule.monthdays, 31), (rule.months, 12), (weekdays, 7))
    return " ".join(_cron_field(list(values), size) for values, size in fields)


def _cron_field(values: list[int], size: int) -> str:
    if len(values) in (0, size):
        return "*"
    if size == 60 and len(values) > 1 and values == list(range(0, 60, values[1])):
        return f"*/{values[1]}"
    if len(values) > 2 and values[-1] - values[0] == len(values) - 1:
        return f"{values[0]}-{values[-1]}"
    return ",".join(map(str, values))


def _times(said: Said, setting: Setting) -> list[int]:
    if "step" in said or "minutes_past" in said:
        return _stepped(said, setting)
    if times := times_of(said, setting):
        if said.get("offset", Length()).seconds and "clocks" not in said:
            raise BadInput("I don't know when the thing itself is.", "What time is it at?")
        return times
    if said.get("offset", Length()).seconds:
        raise BadInput("I don't know when the thing itself is.", "What time is it at?")
    if "times_per" in said and said["every"].unit == "day":
        raise BadInput(f"That is {counted(said['times_per'], 'time')} a day, but not when.", "At what times?")
    return [seconds_of(setting.like) if setting.like else assumed_time(setting)]


def _stepped(said: Said, setting: Setting) -> list[int]:
    step, parts = said.get("step", HOUR), said.get("parts", ())
    if step % 60 or step > DAY:
        raise BadInput("That interval does not fit into set days or hours.", "Use whole minutes, up to a day.")
    if "window" in said:
        windows = [window_of(said["window"], setting, parts[0] if parts else "")]
    elif "clocks" in said:
        windows = [(times_of(said, setting)[0], DAY - 60)]
    else:
        windows = [(PARTS[part].first * HOUR, PARTS[part].last * HOUR) for part in parts] or [(0, DAY - 60)]
    if "minutes_past" not in said:
        return [each for first, last in windows for each in range(first, last + 1, step)]
    return [
        each
        for first, last in windows
        for hour in range(first // HOUR * HOUR, last + 1, max(step, HOUR))
        for minute in said["minutes_past"]
        for each in range(hour + minute * 60, hour + HOUR, min(step, HOUR))
        if first <= each <= last
    ]


def _check_times_per(said: Said, days: list[Rule], times_a_day: int) -> None:
    if "times_per" not in said:
        return
    unit, wanted = said["every"].unit, said["times_per"]
    named = sum(len(rule.weekdays or rule.monthdays) * (len(rule.months) or 1) for rule in days)
    if wanted != (times_a_day if unit == "day" else named):
        question = "At what times?" if unit == "day" else "On which days?"
        raise BadInput(f"That is {counted(wanted, 'time')} a {unit}, but not when.", question)


def _days(said: Said, setting: Setting, anchor: date | None) -> list[Rule]:
    every = said.get("every", Every("day"))
    base = Rule(_FREQUENCIES[every.unit], every.interval, months=tuple(sorted(said.get("months", ()))))
    weekdays = tuple((day, 0) for day in said.get("weekdays", ()))
    if every.unit == "year" and "days" in said:
        return [_yearly(day, base, setting) for day in said["days"]]
    if "positions" in said:
        if every.unit == "year" and not base.months:
            raise BadInput("That gives the day, but not the month.", "On which date each year?")
        base = base if every.unit in ("month", "year") else replace(base, frequency="MONTHLY", interval=1)
        return _positioned(said["positions"], replace(base, weekdays=weekdays))
    if weekdays and every.unit in ("month", "year"):
        name = WEEKDAY_NAMES[weekdays[0][0]]
        raise BadInput(f"A month has several {name}s.", f'Which one, as in "the first {name} of every month"?')
    if weekdays:
        return [replace(base, weekdays=weekdays, frequency=base.frequency if every.interval > 1 else "WEEKLY")]
    if "every" not in said and base.months and "step" not in said and "parts" not in said:
        base = replace(base, frequency="YEARLY")
    return [_from_anchor(base, setting, anchor)]


def _from_anchor(rule: Rule, setting: Setting, anchor: date | None) -> Rule:
    day = anchor or (setting.like or setting.now).date()
    if rule.frequency == "DAILY":
        return rule
    if rule.frequency == "WEEKLY":
        labels = {str(each % 7): WEEKDAY_NAMES[each % 7] for each in range(day.weekday(), day.weekday() + 7)}
        weekday = day.weekday() if anchor else int(setting.guesses.pick("weekday", "no day given: {}", labels))
        return replace(rule, weekdays=((weekday, 0),))
    months = rule.months or ((day.month,) if rule.frequency == "YEARLY" else ())
    of = f" of {MONTH_NAMES[months[0] - 1]}" if len(months) == 1 else ""
    labels = {str(each): f"the {ordinal(each)}{of}" for each in (1 if rule.months else day.day, 1, 15, 28)}
    number = day.day if anchor else int(setting.guesses.pick("monthday", "no day given: {}", labels))
    return replace(rule, months=months, monthdays=(number,))


def _yearly(day: Day, base: Rule, setting: Setting) -> Rule:
    if isinstance(day, Date):
        month, number = month_and_day(day, setting)
        return replace(base, months=(month,), monthdays=(number,))
    if not isinstance(day, Holiday):
        return _from_anchor(base, setting, Length(days=day).after(setting.today))
    dates = list(map(when_it_falls(day, setting), _A_CYCLE_OF_YEARS))
    numbers = tuple(sorted({each.day for each in dates}))
    if len({each.month for each in dates}) > 1:
        raise BadInput(f"{day.name} moves too much from year to year for a repeat.", "Which date should I use?")
    weekdays = ((dates[0].weekday(), 0),) if len(numbers) > 1 else ()
    if weekdays and (numbers[0] % 7 == 1 or numbers[-1] == 31):
        place = -1 if numbers[-1] == 31 else numbers[0] // 7 + 1
        return replace(base, months=(dates[0].month,), weekdays=((dates[0].weekday(), place),))
    return replace(base, months=(dates[0].month,), monthdays=numbers, weekdays=weekdays)


def _positioned(positions: tuple[Position, ...], base: Rule) -> list[Rule]:
    rules = []
    if monthdays := tuple(sorted({place for place, of in positions if of == ANY_DAY})):
        if monthdays[-1] > 31:
            raise BadInput(f"No month has a {ordinal(monthdays[-1])}.", "Which day do you mean?")
        rules.append(replace(base, monthdays=monthdays))
    if picks := tuple(place for place, of in positions if of == WORKDAY):
        frequency = "MONTHLY" if base.interval == 1 else base.frequency
        rules.append(replace(base, frequency=frequency, weekdays=tuple((day, 0) for day in WORKDAYS), picks=picks))
    if weekdays := tuple(sorted({(of, place) for place, of in positions if of < ANY_DAY})):
        rules.append(replace(base, weekdays=weekdays))
    return rules


def _without(rule: Rule, left_out: tuple[Said, ...]) -> Rule:
    """Single dates are left to the schedule's exceptions."""
    for said in left_out:
        if "days" in said or "which" in said or "period" in said:
            continue
        if "weekdays" in said and not rule.picks:
            weekdays = rule.weekdays or tuple((day, 0) for day in range(7))
            rule = replace(rule, weekdays=tuple(each for each in weekdays if each[0] not in said["weekdays"]))
            left: tuple[object, ...] = rule.weekdays
        elif (
            "positions" in said
            and not rule.picks
            and all(at.of == ANY_DAY and at.place > 0 for at in said["positions"])
        ):
            numbers = {position.place for position in said["positions"]}
            rule = replace(rule, monthdays=tuple(day for day in rule.monthdays or range(1, 32) if day not in numbers))
            left = rule.monthdays
        elif "months" in said and "positions" not in said:
            months = rule.months or range(1, 13)
            rule = replace(rule, months=tuple(month for month in months if month not in said["months"]))
            left = rule.months
        else:
            raise BadInput("I could not follow which days to leave out.", "Which dates are they?")
        if not left:
            raise BadInput("That leaves out every day.", "On which days should it ring?")
    return rule


def _shifted(rule: Rule, days: int) -> Rule:
    """The rule for so many days later."""
    if not days or not (rule.weekdays or rule.monthdays):
        return rule
    if not rule.monthdays and not rule.picks and not any(place for _, place in rule.weekdays):
        return replace(rule, weekdays=tuple(sorted(((day + days) % 7, 0) for day, _ in rule.weekdays)))
    if not rule.weekdays and len(rule.months) == len(rule.monthdays) == 1 and rule.monthdays[0] > 0:
        first = date(_A_CYCLE_OF_YEARS[0], rule.months[0], 1)
        moved = Length(days=rule.monthdays[0] - 1 + days).after(first)
        return replace(rule, months=(moved.month,), monthdays=(moved.day,))
    # Counted from 0, the day before the 1st is -1, which is the last of the month before.
    counted_from_0 = [day - (day > 0) + days for day in rule.monthdays]
    if rule.weekdays or rule.months or max(map(abs, counted_from_0)) > _SHORTEST_MONTH + 1:
        raise BadInput("I can't repeat on a day next to those.", "On which days and at what time should it ring?")
    return replace(rule, monthdays=tuple(sorted(day + (day >= 0) for day in counted_from_0)))
