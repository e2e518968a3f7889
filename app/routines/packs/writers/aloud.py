"""Numbers, times and lists as a person says them. A voice reads 14:00 as "fourteen zero zero"."""

from collections.abc import Sequence
from datetime import date, datetime, tzinfo

from app.base.zones import wall
from app.when.wording import MONTH_NAMES, WEEKDAY_NAMES, listed, ordinal

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


def number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else f"{count:,}"


def so_many(count: int, noun: str) -> str:
    return f"{number(count)} {noun}{'s' * (count != 1)}"


def clock(at: datetime, zone: tzinfo) -> str:
    shown = wall(at, zone)
    if (shown.hour, shown.minute) == (12, 0):
        return "noon"
    return f"{shown.hour % 12 or 12}{f':{shown.minute:02}' * bool(shown.minute)} {'am' if shown.hour < 12 else 'pm'}"


def calendar_day(day: date) -> str:
    return f"{WEEKDAY_NAMES[day.weekday()]}, {MONTH_NAMES[day.month - 1]} {ordinal(day.day)}"


def some(names: Sequence[str], total: int) -> str:
    """The names, and how many there are beside them."""
    return listed([*names, f"{number(total - len(names))} more"] if total > len(names) else names)


def stopped(text: str) -> str:
    return text if text.rstrip("”")[-1:] in ".!?…" else f"{text}."
