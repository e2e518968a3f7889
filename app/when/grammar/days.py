"""Rules for days: dates, weekdays, places in a month, and holidays."""

from datetime import datetime

from app.when.grammar.parser import Rules
from app.when.grammar.said import (
    ANY_DAY,
    WORKDAY,
    Clock,
    Date,
    Day,
    Every,
    Holiday,
    Period,
    Position,
    Said,
    Unit,
    either,
    joined,
)
from app.when.grammar.tokens import Token
from app.when.holidays import HOLIDAYS
from app.when.lengths import Length
from app.when.wording import MONTH_NAMES, WEEKDAY_NAMES

rules = Rules()
rule = rules.rule

rules.table("plain_weekday", {f"{name.lower()} .?": day for day, name in enumerate(WEEKDAY_NAMES)})
rules.table("weekday", {"sat .?": 5, "sun .?": 6})
rules.same("weekday", "<plain_weekday>")
rules.table("month", {name.lower(): month for month, name in enumerate(MONTH_NAMES, 1)} | {"mar": 3})
rules.table("ahead", {"this|current": 0, "the? next|following": 1, "this? coming|upcoming": 1, "last|previous": -1})


@rule("year", "<NUMBER>")
def _year(token: Token) -> int | None:
    return token.value if len(token.text) == 4 and 1950 <= token.value < 2200 and token.value % 100 != 0 else None


@rule("year", "two thousand and? <NUMBER>", "twenty <NUMBER>", "' <NUMBER>")
def _short_year(token: Token) -> int | None:
    return 2000 + token.value if 10 <= token.value < 100 else None


@rule("day_number", "<NUMBER>", "<ORDINAL>")
def _day_number(token: Token) -> int | None:
    return token.value if 0 < token.value < 40 else None


@rule("date", "<month> .|/|-? the? <day_number> !am|pm|oclock|thing|hours|days|weeks|months")
@rule("date", "<month> .|/|-? the? <day_number> ,|/|-|of? <year>")
def _month_first(month: int, day: int, year: int | None = None) -> Date:
    return Date(month, day, year)


@rule("date", "the? <day_number> .|/|-|of? <month>", "the? <day_number> .|/|-|of? <month> .|,|/|-? <year>")
@rule("date", "the? <day_number> day of <month>")
def _day_first(day: int, month: int, year: int | None = None) -> Date:
    return Date(month, day, year)


@rule("date", "<year> /|-|,? <month> /|-? <day_number>")
def _year_first(year: int, month: int, day: int) -> Date:
    return Date(month, day, year)


@rule("date", "<DATE>")
def _in_figures(token: Token) -> Date | None:
    if len(token.numbers) < 3:
        return None
    first, second, last = token.numbers
    if first > 999:
        return Date(second, last, first)
    is_year = token.text[-2:].isdigit() and not 99 < last < 1000
    return Date(first, second, last + 2000 * (last < 100), either_order=True) if is_year else None


@rule("date", "<NUMBER>")
def _run_together(token: Token) -> Date | None:
    year, month, day = token.value // 10000, token.value // 100 % 100, token.value % 100
    return Date(month, day, year) if 2000 <= year < 2100 and 1 <= month <= 12 and 1 <= day <= 31 else None


@rule("short_date", "<DATE>")
@rule("doubtful_date", "<DECIMAL>")
def _without_year(token: Token) -> Date | None:
    return Date(*token.numbers[:2], None, True) if len(token.numbers) == 2 and max(token.numbers) < 40 else None


@rule("doubtful_date", "<NUMBER> - <NUMBER>")
def _hyphenated(first: Token, second: Token) -> Date | None:
    return Date(first.value, second.value, None, True) if max(first.value, second.value) < 32 else None


for _name, (_pattern, _) in HOLIDAYS.items():
    rules.means("holiday_name", _name, *_pattern.split(", "))


@rule("holiday", "<holiday_name> <year>?")
def _holiday(name: str, year: int | None) -> Holiday:
    return Holiday(name, year)


rules.table(
    "near_day",
    {
        "today": 0,
        "tomorrow": 1,
        "the? next|following day": 1,
        "the? day after tomorrow": 2,
        "overmorrow": 2,
        "yesterday": -1,
        "the? day before yesterday": -2,
    },
)
rules.same("sure_day", "<near_day>", "<date>")
rules.same("any_day", "<sure_day>", "<short_date>", "<holiday>")


@rule("day", "<sure_day>+", "on !<near_day> <sure_day>+")
@rule("open_day", "on !<near_day> <any_day>+")
@rule("weak_day", "<holiday>+")
def _days(days: tuple[Day, ...]) -> Said:
    return {"days": days}


@rule("open_day", "this|next? <short_date>", "on <doubtful_date>", "this|next <holiday>")
def _one_day(day: Day) -> Said:
    return {"days": (day,)}


@rule("day", "on? <month> <day_number> and|& the? <day_number> !<meridiem>")
def _two_days(month: int, first: int, second: int) -> Said:
    return {"days": (Date(month, first), Date(month, second))}


@rule("day", "<STAMP>")
def _stamp(token: Token) -> Said:
    try:
        at = datetime.fromisoformat(token.text.upper())
        shift = at.utcoffset()
    except ValueError:
        return {"problem": f"{token.text[:40]} does not exist."}
    said: Said = {"days": (Date(at.month, at.day, at.year),), "clocks": (Clock(at.hour, at.minute, "24", at.second),)}
    return said if shift is None else {**said, "zone": f"{round(shift.total_seconds() / 60):+}"}


@rule("day", "this <part>")
def _this_part(part: str) -> Said:
    return {"days": (0,), "parts": (part,)}


@rule("day", "the? next <part>")
def _next_part(part: str) -> Said:
    return {"days": (1,), "parts": (part,)}


rules.means("day", {"days": (0,), "parts": ("night",)}, "tonight", "to night")
rules.means("day", {"days": (-1,), "parts": ("night",)}, "last night")


@rule("day", "<length> ago")
def _ago(length: Length) -> Said:
    return {"delay": length.times(-1)}


@rule("weekday_run", "<weekday> -|to|through|until <weekday>")
def _weekday_run(first: int, last: int) -> tuple[int, ...]:
    return tuple((first + step) % 7 for step in range((last - first) % 7 + 1))


@rule("weekday_run", "<weekday>", "<weekday> <weekday> <weekday>? <weekday>? <weekday>?")
def side_by_side(*days: int | None) -> tuple[int, ...]:
    return tuple(day for day in days if day is not None)


rules.table("weekday_run", {"mwf": (0, 2, 4), "m / w / f": (0, 2, 4), "m - f": (0, 1, 2, 3, 4), "tth": (1, 3)})


@rule("day", "on|from <weekday_run>+", "!sat|sun <weekday_run>+")
@rule("weak_day", "<weekday_run>+")
def on_weekdays(runs: tuple[tuple[int, ...], ...]) -> Said:
    return {"weekdays": tuple(sorted({day for run in runs for day in run}))}


@rule("phrase", "on? <weekday> / <weekday> !/")
def _as_in_a_timetable(first: int, second: int) -> Said:
    return {**on_weekdays(((first, second),)), "repeats": True}


rules.table("which", {"this": "this", "the? next|following": "next", "this|the? coming|upcoming": "coming"})
rules.table("which", {"last": "last", "this past": "last"})


@rule("day", "on? <which> <weekday>+")
def _which_weekday(which: str, days: tuple[int, ...]) -> Said:
    return {"weekdays": days, "which": which}


@rule("day", "on? the? <weekday> after next")
def _after_next(day: int) -> Said:
    return {"weekdays": (day,), "which": "next", "offset": Length(days=7)}


rules.means("day", {"days": (8,)}, "tomorrow week")
rules.table("direction", {"before|preceding": -1, "after|following": 1})


@rule("day", "on? the? <weekday> <direction> <any_day>")
def _beside(weekday: int, direction: int, day: Day) -> Said:
    return {"days": (day,), "beside": (weekday, direction)}


@rule("day", "<weekday> week")
def _a_week_on(day: int) -> Said:
    return {**_after_next(day), "which": "coming"}


@rule("day", "<NUMBER> <weekdays_plural> from now|today", "in <NUMBER> <weekdays_plural>")
def _weeks_on(number: Token, day: int) -> Said:
    return {"weekdays": (day,), "which": "coming", "offset": Length(days=7 * (number.value - 1))}


rules.table("period_unit", {unit: unit for unit in ("week", "weekend", "month", "year")})


@rule("period", "<ahead> <period_unit>")
def _period(ahead: int, unit: Unit) -> Said:
    return {"period": Period(unit, ahead)}


rules.means("day", {"period": Period("weekend", 0)}, "at|on|over the weekend", "this|the coming weekend")
rules.means("period", {"period": Period("week", 2)}, "the? week after next")


@rule("period", "the? month of <month>", "<month> <year>")
@rule("named_month", "this? <month>")
def _in_month(month: int, year: int | None = None) -> Said:
    return {"months": (month,), "year": year} if year else {"months": (month,)}


@rule("named_month", "next <month>")
@rule("open_day", "next <month> !<day_number> !<year>")
def _next_month_of_that_name(month: int) -> Said:
    return {"months": (month,), "not_this_month": True}


rules.means("open_day", {"months": (1,)}, "in the new year !'s")


@rule("open_day", "in|during|throughout <month>+")
def _in_months(months: tuple[int, ...]) -> Said:
    return {"months": months}


rules.same("day", "of|in|during? <period>")


@rule("phrase", "for? the rest|remainder of <scope>", "all <scope>", "for|throughout the whole|entire <scope>")
def _all_through(scope: Said) -> Said | None:
    if "period" in scope:
        scope = {**scope, "period": scope["period"]._replace(ahead=scope["period"].ahead or 0)}
    return None if "every" in scope else {"start": scope, "until": scope}


@rule("place", "<ORDINAL>")
def _place(token: Token) -> int | None:
    return token.value if 0 < token.value < 40 else None


@rule("place", "<ORDINAL> -? to|from? -? the? last")
def _from_last(token: Token) -> int | None:
    return -token.value if 0 < token.value < 32 else None


rules.table("place", {"last|final": -1, "penultimate": -2, "next -? to -? last": -2})
rules.same("the_place", "the? <place>")
rules.table("counted_day", {"day": ANY_DAY, "working|business|work|week day": WORKDAY, "weekday|workday": WORKDAY})
rules.same("counted_day", "<weekday>", "<weekdays_plural>")


@rule("position", "<the_place>+ <counted_day>")
def _counted(places: tuple[int, ...], of: int) -> tuple[Position, ...] | None:
    most = {ANY_DAY: 39, WORKDAY: 23}.get(of, 5)
    return tuple(Position(place, of) for place in places) if max(map(abs, places)) <= most else None


@rule("position", "<the_place>")
@rule("numbered_day", "the|day? <day_number>")
def _of_the_month(place: int) -> tuple[Position, ...]:
    return (Position(place),)


@rule("positions", "<position>+")
def _positions(lists: tuple[tuple[Position, ...], ...]) -> tuple[Position, ...]:
    return tuple(position for positions in lists for position in positions)


rules.same("_nth_weekday", "first|second|third|fourth <weekday>")
rules.table("edge", {"the? start|beginning": 1, "the? end": -1, "the? middle|mid": 15})
rules.same("scope", "<period>", "<named_month>", "<every>")
rules.table("scope", {f"the? {unit}": {"period": Period(unit)} for unit in ("week", "month", "year")})
rules.means("scope", {"period": Period("month"), "months": (1, 4, 7, 10)}, "the|this? quarter")
rules.means("scope", {"every": Every("month"), "months": (1, 4, 7, 10), "yearly_months": True}, "every quarter")


@rule("day", "on? <positions> of|in <scope>", "on? <numbered_day> of <scope>")
def _placed(positions: tuple[Position, ...], scope: Said) -> Said | None:
    span = scope.get("period") or scope.get("every")
    late = positions[0].place < 0
    if span and span.unit == "week":
        return {**scope, "weekdays": (4 if late else 0,)} if abs(positions[0].place) == 1 else None
    if span and span.unit == "year" and "months" not in scope:
        return {**scope, "positions": positions, "months": (12 if late else 1,)}
    if len(scope.get("months", ())) == 4 and late:
        scope = {**scope, "months": (3, 6, 9, 12)}
    return {**scope, "positions": positions} if not span or span.unit != "day" else None


@rule("day", "at|on|in? <edge> of|-? <scope>")
def _at_edge(edge: int, scope: Said) -> Said | None:
    span = scope.get("period") or scope.get("every")
    if span and span.unit == "day":
        return {**scope, "parts": ("the end of the day" if edge < 0 else "morning",)}
    if span and span.unit == "week":
        days = {1: (0, 1), 15: (2, 3), -1: (4, 6)}[edge]
        return {**scope, **either("weekday", {WEEKDAY_NAMES[day]: {"weekdays": (day,)} for day in days})}
    return _placed((Position(edge),), scope)


rules.means("day", {"period": Period("month"), "positions": (Position(-1),)}, "at? month -? end", "at? eom")
rules.means("day", {"period": Period("week"), "weekdays": (4,)}, "at? eow")


@rule("phrase", "at? the? end of the? <day>")
def _end_of_day(day: Said) -> Said | None:
    return joined(day, {"clocks": (Clock(23, 59, "24"),)}) if day.keys() <= {"days", "weekdays", "which"} else None


@rule("open_day", "on <positions>", "the <positions>", "=<_nth_weekday> <positions>")
@rule("weak_day", "<positions>")
def _somewhere_in_month(positions: tuple[Position, ...]) -> Said:
    return {"positions": positions}


@rule("phrase", "at? this|the? same time next <unit>", "at? this time next <unit>")
def _same_time_next(unit: Length) -> Said:
    return {"delay": unit, "same_time": True} if not unit.elapsed else {"delay": unit}


@rule("open_day", "on the <day_number> !<meridiem> !<_oclock>", "on day <day_number>")
@rule("weak_day", "on|the <day_number>")
def _bare_number(day: int) -> Said:
    return {"positions": (Position(day),)}


rules.same("phrase", "<day>")
rules.same("open_phrase", "<open_day>")
rules.same("weak_phrase", "<weak_day>")
