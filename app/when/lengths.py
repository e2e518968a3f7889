"""Lengths of time, in which a month and a day are steps on the calendar and not so many seconds."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from typing import TypeVar

from app.base.text import counted

Dated = TypeVar("Dated", bound=date)


@dataclass(frozen=True, slots=True)
class Length:
    months: int = 0
    days: int = 0
    seconds: int = 0
    workdays: int = 0

    def __add__(self, other: "Length") -> "Length":
        return Length(
            self.months + other.months,
            self.days + other.days,
            self.seconds + other.seconds,
            self.workdays + other.workdays,
        )

    def times(self, factor: float) -> "Length":
        """Fractions carry down: half a month is 15 days, and half a day 12 hours. Half a week is rounded to days."""
        months = self.months * factor
        days = self.days * factor + (months - int(months)) * 30
        seconds = self.seconds * factor + (days - int(days)) * 86400 * (self.days == 1)
        return Length(int(months), int(days), round(seconds), int(self.workdays * factor))

    @property
    def elapsed(self) -> bool:
        """Whether it is only hours, minutes and seconds."""
        return not (self.months or self.days or self.workdays)

    def in_words(self) -> str:
        hours, seconds = divmod(abs(self.seconds), 3600)
        sizes = {"month": self.months, "day": self.days, "working day": self.workdays, "hour": hours}
        sizes |= {"minute": seconds // 60, "second": seconds % 60}
        return " ".join(counted(abs(number), unit) for unit, number in sizes.items() if number) or "0 seconds"

    def roughly(self) -> timedelta:
        return timedelta(days=self.months * 30 + self.days + self.workdays, seconds=self.seconds)

    def after(self, start: Dated) -> Dated:
        """`start` moved by the months and days. The seconds are for the caller, who knows the zone."""
        year, month = divmod(start.year * 12 + start.month - 1 + self.months, 12)
        moved = start.replace(year=year, month=month + 1, day=min(start.day, monthrange(year, month + 1)[1]))
        moved += timedelta(days=self.days)
        step = timedelta(days=1 if self.workdays > 0 else -1)
        for _ in range(abs(self.workdays)):
            moved += step
            while moved.weekday() > 4:
                moved += step
        return moved
