"""The days on the calendar that words can mean."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date, timedelta

from app.base.errors import BadInput
from app.when.grammar.said import ANY_DAY, SPAN_SLOTS, WORKDAY, Date, Day, Holiday, Period, Position, Said
from app.when.holidays import ELSEWHERE, HOLIDAYS, When
from app.when.lengths import Length
from app.when.resolution.setting import Setting
from app.when.wording import MONTH_NAMES, WEEKDAY_NAMES, date_in_words, ordinal, weekday_and_date

_LEAP_YEAR = 2000
_YEARS_TO_A_LEAP_DAY = 9
_MONTHS_SEARCHED = 14
_FURTHEST_UNNAMED_MONTH = timedelta(days=75)
_NEARLY_A_YEAR = timedelta(days=300)
_WEEK = timedelta(days=7)


def candidates(said: Said, setting: Setting) -> list[list[date]]:
    """For each day that is named, the dates that it could be, the likeliest first."""
    if "days" in said:
        return [_agreeing(dates_of(day, setting), said, setting) for day in said["days"]]
    if "positions" in said:
        return [_placed(position, said, setting) for position in said["positions"]]
    if "weekdays" in said:
        return [_weekdays(day, said, setting) for day in said["weekdays"]]
    if "delay" in said:
        return [[said["delay"].after(setting.today)]]
    span = span_of(said, setting)
    return [[_day_within(*span, setting)]] if span else []


def span_of(said: Said, setting: Setting) -> tuple[date, date] | None:
    """The first and last day of the week, month or year that is named."""
    today, period = setting.today, said.get("period")
    if "months" not in said:
        return _period(period, today) if period else None
    months = sorted({_month_start(month, said, today) for month in said["months"]})
    return months[0], _month_end(months[-1])


def whole_span(said: Said, setting: Setting) -> tuple[date, date] | None:
    """As `span_of`, where no day within it is named."""
    return span_of(said, setting) if said.keys() <= SPAN_SLOTS else None


def month_and_day(day: Date, setting: Setting) -> tuple[int, int]:
    month, number = day.month, day.day
    if day.either_order and month != number:
        orders = [(month, number), (number, month)][:: -1 if setting.context.habits.day_first else 1]
        possible = {f"{d} {MONTH_NAMES[m - 1]}": (m, d) for m, d in orders if 1 <= m <= 12} or {"": orders[0]}
        label = next(iter(possible))
        if len(possible) > 1:
            label = setting.guesses.pick(f"order {month}/{number}", "assumed {}", {each: each for each in possible})
        month, number = possible[label]
    if not 1 <= month <= 12:
        raise BadInput(f"There is no month {month}.", "Which date do you mean?")
    if not 1 <= number <= monthrange(_LEAP_YEAR if day.year is None else day.year, month)[1]:
        year = f" {day.year}" if day.year else ""
        raise BadInput(f"There is no {number} {MONTH_NAMES[month - 1]}{year}.", "Which date do you mean?")
    return month, number


def dates_of(day: Day, setting: Setting) -> list[date]:
    if isinstance(day, int):
        return [setting.today + timedelta(days=day)]
    today = min(setting.today, setting.now.date())
    years = range(today.year, today.year + _YEARS_TO_A_LEAP_DAY) if day.year is None else (day.year,)
    if isinstance(day, Holiday):
        dates = list(map(when_it_falls(day, setting), years))
    else:
        month, number = month_and_day(day, setting)
        dates = [date(year, month, number) for year in years if number <= monthrange(year, month)[1]]
    return [each for each in dates if each >= today] or dates


def when_it_falls(holiday: Holiday, setting: Setting) -> When:
    kept = {"the US": HOLIDAYS[holiday.name][1], **ELSEWHERE.get(holiday.name, {})}
    if len(kept) == 1:
        return kept["the US"]
    labels = {country: f"as in {country}" for country in kept}
    return kept[setting.guesses.pick(holiday.name, f"{holiday.name} {{}}", labels)]


def unless_mistaken(named: Day, day: date, setting: Setting) -> date:
    """A date that has just gone by is next year's, unless its month was a slip for the coming one."""
    if not (isinstance(named, Date) and named.year is None and day - setting.today > _NEARLY_A_YEAR):
        return day
    coming = [_in_month(Position(day.day), month) for month in _months({}, setting.today)]
    sooner = next(each for each in coming if each and each > setting.today)
    return one_of([day, sooner], setting, f"year {day}")


def _agreeing(dates: list[date], said: Said, setting: Setting) -> list[date]:
    period = said.get("period")
    if "beside" in said:
        weekday, direction = said["beside"]
        dates = [day + timedelta(direction * (direction * (weekday - day.weekday()) % 7 or 7)) for day in dates]
    if period and period.unit == "year" and period.ahead:
        dates = [day for day in dates if day.year == setting.today.year + period.ahead] or dates
    if period == Period("year", 0) and dates[0].year > setting.today.year:
        raise BadInput(f"{date_in_words(dates[0], dates[0])} has gone by this year.", "Which date do you mean?")
    if "weekdays" in said and "offset" not in said and dates[0].weekday() not in said["weekdays"]:
        raise _other_weekday(dates[0], said, setting)
    return dates[:1] if dates[0] <= setting.today else dates


def _other_weekday(day: date, said: Said, setting: Setting) -> BadInput:
    actual, named = WEEKDAY_NAMES[day.weekday()], WEEKDAY_NAMES[said["weekdays"][0]]
    return BadInput(f"{date_in_words(day, setting.today)} is a {actual}, not a {named}.", "Which day do you mean?")


def _month_start(month: int, said: Said, today: date) -> date:
    period = said.get("period")
    if period and period.unit == "year" and period.ahead is not None:
        return date(today.year + period.ahead, month, 1)
    gone = month < today.month + said.get("not_this_month", False)
    return date(said.get("year", today.year + gone), month, 1)


def _month_end(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])


def _period(period: Period, today: date) -> tuple[date, date]:
    ahead = period.ahead or 0
    if period.unit == "month":
        first = Length(months=ahead).after(today.replace(day=1))
        return first, _month_end(first)
    if period.unit == "year":
        return date(today.year + ahead, 1, 1), date(today.year + ahead, 12, 31)
    monday = today - timedelta(days=today.weekday()) + _WEEK * ahead
    return monday + timedelta(days=5 * (period.unit == "weekend")), monday + timedelta(days=6)


def _day_within(first: date, last: date, setting: Setting) -> date:
    if last < setting.today:
        return last
    if first <= setting.today and (last - first).days > 1:
        raise BadInput("That leaves the day open.", "Which day should I remind you?")
    first = max(first, setting.today)
    days = [first + timedelta(days=later) for later in range(min((last - first).days + 1, 7))]
    return one_of(days, setting)


def one_of(days: list[date], setting: Setting, key: str = "day", text: str = "assumed {}") -> date:
    labels = {day.isoformat(): weekday_and_date(day, setting.today) for day in days}
    return date.fromisoformat(setting.guesses.pick(key, text, labels))


def _weekdays(weekday: int, said: Said, setting: Setting) -> list[date]:
    today, which = setting.today, said.get("which")
    this_week = today + timedelta(days=weekday - today.weekday())
    coming = this_week if this_week > today else this_week + _WEEK
    if "delay" in said:
        around = said["delay"].after(today)
        return [around + timedelta(days=weekday - around.weekday())]
    if (span := span_of(said, setting)) and said.get("period") != Period("week"):
        first = span[0] + timedelta(days=(weekday - span[0].weekday()) % 7)
        days = [first + _WEEK * later for later in range((span[1] - first).days // 7 + 1)] or [first]
        days = [day for day in days if day >= today][:5] or days[-1:]
        return days if len(days) == 1 else [one_of(days, setting)]
    if which == "last":
        return [this_week if this_week < today else this_week - _WEEK]
    if which == "next" and this_week > today:
        return [one_of([coming + _WEEK, coming], setting, f"next {WEEKDAY_NAMES[weekday]}")]
    if this_week == today and which in (None, "this"):
        return [today, coming]
    return [coming, coming + _WEEK]


def _placed(position: Position, said: Said, setting: Setting) -> list[date]:
    if position.place > 31:
        raise BadInput(f"No month has a {ordinal(position.place)}.", "Which date do you mean?")
    months = list(_months(said, setting.today))
    days = [day for month in months if (day := _in_month(position, month))]
    wanted = [day for day in days if day.weekday() in said.get("weekdays", range(7))]
    if not wanted:
        name = f"{WEEKDAY_NAMES[said['weekdays'][0]]} the " if days else ""
        name += ordinal(abs(position.place)) + f" {WEEKDAY_NAMES[position.of % 7]}" * (position.of < ANY_DAY)
        raise BadInput(f"There is no {name} in {MONTH_NAMES[months[0].month - 1]}.", "Which date do you mean?")
    ahead = [day for day in wanted if day >= setting.today] or wanted
    nearest = next((day for day in days if day >= setting.today), ahead[0])
    if ahead[0] - nearest > _FURTHEST_UNNAMED_MONTH:
        raise _other_weekday(nearest, said, setting)
    return ahead[:3] if ahead[0] == nearest else [one_of([ahead[0], nearest], setting)]


def _months(said: Said, today: date) -> Iterator[date]:
    period = said.get("period")
    if "months" in said:
        starts = sorted(_month_start(month, said, today) for month in said["months"])
        yield from starts
        if "year" not in said and not (period and period.ahead is not None):
            yield starts[0].replace(year=starts[0].year + 1)
    elif "delay" in said:
        yield said["delay"].after(today).replace(day=1)
    elif period and period.ahead is not None and period.unit == "month":
        yield _period(period, today)[0]
    else:
        first = _period(period, today)[0] if period and period.ahead else today
        yield from (Length(months=later).after(first.replace(day=1)) for later in range(_MONTHS_SEARCHED))


def _in_month(position: Position, month: date) -> date | None:
    first, length = monthrange(month.year, month.month)
    kinds = {ANY_DAY: range(7), WORKDAY: range(5)}.get(position.of, (position.of,))
    numbers = [number for number in range(1, length + 1) if (first + number - 1) % 7 in kinds]
    if abs(position.place) > len(numbers):
        return None
    return month.replace(day=numbers[position.place - (position.place > 0)])
