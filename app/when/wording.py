"""Names, lists and dates as Kith writes them, whatever the locale."""

from collections.abc import Iterable
from datetime import date

WEEKDAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


def listed(items: Iterable[object]) -> str:
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}" if most else last


def ordinal(number: int) -> str:
    suffix = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def hours_and_minutes(minute_of_day: int) -> str:
    return f"{minute_of_day // 60 % 24:02}:{minute_of_day % 60:02}"


def date_in_words(day: date, today: date) -> str:
    return f"{day.day} {MONTH_NAMES[day.month - 1]}" + f" {day.year}" * (day.year != today.year)


def weekday_and_date(day: date, today: date) -> str:
    return f"{WEEKDAY_NAMES[day.weekday()]} {date_in_words(day, today)}"


def day_in_words(day: date, today: date) -> str:
    return {-1: "yesterday", 0: "today", 1: "tomorrow"}.get((day - today).days) or weekday_and_date(day, today)
