"""The days that a question is about. `app.when` reads the same words as times to come, and here they are past."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from app.when.grammar.spelling import CARDINALS
from app.when.wording import MONTH_NAMES, WEEKDAY_NAMES

DAY = timedelta(days=1)
_STEPS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}
_MONTHS = {name[:3].lower(): number for number, name in enumerate(MONTH_NAMES, 1)}
_WEEKDAYS = [name.lower() for name in WEEKDAY_NAMES]
_COUNTS = CARDINALS | {"a": 1, "a couple of": 2, "couple of": 2, "a few": 3, "few": 3}
_FIRST_MONTH_OF = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}

_MONTH = f"(?P<month>{'|'.join([*MONTH_NAMES, 'sept', *_MONTHS])})\\b\\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_PART = "(?:(?:first|second|third|last) (?:week|weekend|half)|beginning|start|middle|end)"
_UNIT = "(?P<unit>day|week|month|year)s?"
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)})"
_BEFORE_IT = "(?:(?P<since>since) |(?:on|in|during|from|of|as of|over|around) )?(?:the )?"
_FROM_ONE_TO_ANOTHER = re.compile(r"\bbetween\b.* and |\bfrom\b.* (?:to|until) ", re.IGNORECASE)
_YEAR_OF_THE_NEXT = re.compile(rf" (?:and|to|until) [\w ,]{{3,20}}{_YEAR}\b")

Days = tuple[date, date]
"""The first, and the one after the last."""


class Period(NamedTuple):
    days: Days
    words: str
    rest: str
    """The question without those words."""
    any_year: bool
    """Whether the same days of an earlier year may be meant."""


def period_in(text: str, today: date, *, day_first: bool = False) -> Period | None:
    period = _first_period(text, today, day_first)
    if period and _FROM_ONE_TO_ANOTHER.search(text) and (other := _first_period(period.rest, today, day_first)):
        days = min(period.days[0], other.days[0]), max(period.days[1], other.days[1])
        return Period(days, f"{period.words} {other.words}", other.rest, period.any_year and other.any_year)
    return period


def _first_period(text: str, today: date, day_first: bool) -> Period | None:
    for pattern, read in _FORMS:
        for found in pattern.finditer(text):
            said = {name: value.lower() for name, value in found.groupdict().items() if value}
            if "one" in said:
                said["day"], said["month"] = (said["one"], said["two"]) if day_first else (said["two"], said["one"])
            # In "between 3 May and 9 May 2023" the year is that of both.
            if read is _date and (year := _YEAR_OF_THE_NEXT.match(text, found.end())):
                said.setdefault("year", year["year"])
            # There is no 30 February.
            with suppress(ValueError, OverflowError):
                first, end = read(said, today)
                rest = f"{text[: found.start()].rstrip()}{text[found.end() :]}"
                any_year = read is _date and said.keys() <= {"day", "month"}
                return Period((first, today + DAY if "since" in said else end), found[0], rest, any_year)
    return None


def _date(said: dict[str, str], today: date) -> Days:
    """With no year, the latest that has begun."""
    month = int(said["month"]) if said["month"].isdigit() else _MONTHS[said["month"][:3]]
    day = int(said.get("day", 1))
    to_come = (month, day) > (today.month, today.day) or ("last" in said and month == today.month)
    first = date(int(said.get("year", today.year - to_come)), month, day)
    return first, first + _STEPS["day" if "day" in said else "month"]


def _year(said: dict[str, str], today: date) -> Days:
    first = date(int(said["year"]), 1, 1)
    return first, first + _STEPS["year"]


def _season(said: dict[str, str], today: date) -> Days:
    """As in the north."""
    first, length = date(int(said.get("year", today.year)), _FIRST_MONTH_OF[said["season"]], 1), relativedelta(months=3)
    while "year" not in said and (first + length if "last" in said else first) > today:
        first -= _STEPS["year"]
    return first, first + length


def _days_ago(days: int, length: int = 1) -> Callable[[dict[str, str], date], Days]:
    return lambda _, today: (today - days * DAY, today + (length - days) * DAY)


def _weekday(said: dict[str, str], today: date) -> Days:
    first = today - ((today.weekday() - _WEEKDAYS.index(said["weekday"])) % 7 or 7) * DAY
    return first, first + DAY


def _weekend(said: dict[str, str], today: date) -> Days:
    saturday = today - (today.weekday() - 5) % 7 * DAY
    saturday -= 7 * DAY * ("last" in said and today.weekday() >= 5)
    return saturday, saturday + 2 * DAY


def _on_the_calendar(said: dict[str, str], today: date) -> Days:
    """This week, the last, or that of three weeks ago."""
    unit = said["unit"]
    inside = today - _STEPS[unit] * (_count(said) if "count" in said else "last" in said)
    monday = inside - inside.weekday() * DAY
    first = {"day": inside, "week": monday, "month": inside.replace(day=1), "year": date(inside.year, 1, 1)}[unit]
    vague = _STEPS[unit] * said.get("count", "").endswith(("few", "of"))
    return first - vague, first + _STEPS[unit] + vague


def _up_to_today(said: dict[str, str], today: date) -> Days:
    return today - _STEPS[said["unit"]] * _count(said), today + DAY


def _count(said: dict[str, str]) -> int:
    count = said.get("count", "1")
    return int(count) if count.isdigit() else _COUNTS[count]


_FORMS = [
    (re.compile(rf"\b{_BEFORE_IT}(?:{form})\b", re.IGNORECASE | re.ASCII), read)
    for form, read in (
        (rf"{_YEAR}-(?P<month>\d\d)(?:-(?P<day>\d\d))?", _date),
        (rf"(?P<one>\d\d?)[/.](?P<two>\d\d?)[/.]{_YEAR}", _date),
        (rf"{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?", _date),
        (rf"{_MONTH} (?:the )?{_DAY}(?:,? ?{_YEAR})?", _date),
        (rf"{_MONTH},? (?:of )?{_YEAR}", _date),
        # Alone, "may" and "march" are verbs, and "June" is a friend.
        (
            rf"(?:(?<=\bin )|(?<=since )|(?<=during )|(?P<last>last) |(?:this|early|late|mid|{_PART} of)[ -]){_MONTH}",
            _date,
        ),
        (rf"(?P<season>{'|'.join(_FIRST_MONTH_OF)}),? (?:of )?{_YEAR}", _season),
        (rf"(?:(?P<last>last)|this) (?P<season>{'|'.join(_FIRST_MONTH_OF)})", _season),
        (rf"(?:(?<=\bin )|(?<=since )|(?<=during )|(?<=\bof )){_YEAR}", _year),
        ("day before yesterday", _days_ago(2)),
        ("yesterday(?: morning| afternoon| evening)?", _days_ago(1)),
        ("last night", _days_ago(1, 2)),
        ("(?:earlier )?today|this (?:morning|afternoon|evening)", _days_ago(0)),
        ("(?<=the )other day", _days_ago(7, 7)),
        (f"{_COUNT} {_UNIT} ago", _on_the_calendar),
        (f"(?:past|(?<=the )last|last(?= {_COUNT.replace('?P<count>', '')} )) (?:{_COUNT} )?{_UNIT}", _up_to_today),
        ("(?:(?P<last>last)|this|(?<=over the )|(?<=on the )|at the) ?weekend", _weekend),
        (f"(?:(?P<last>last)|this) {_UNIT}", _on_the_calendar),
        (f"(?:last |(?<=\\bon )|(?<=since ))(?P<weekday>{'|'.join(_WEEKDAYS)})", _weekday),
    )
]
