"""The shape of the user's day."""

import re
from datetime import time
from typing import Annotated

from pydantic import BeforeValidator, Field

from app.base.sections.desktop import ClockTime
from app.base.sections.section import Section

_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DAYS = tuple(name[:3] for name in _NAMES)
_GROUPS = {"weekday": "mon-fri", "weekend": "sat-sun"}


def _number(name: str) -> int:
    found = [number for number, day in enumerate(_NAMES) if len(name) > 1 and f"{day}s".startswith(name)]
    if not found:
        raise ValueError(f'{name[:20]!r} is not a day of the week. Write names, such as ["mon", "thu"] or "mon-fri".')
    return found[0]


def days_named(given: object) -> tuple[str, ...]:
    """From names, ranges of them, or cron's numbers, in which Monday is 1 and Sunday 0 or 7."""
    entries = given if isinstance(given, list | tuple) else [given]
    numbers: set[int] = set()
    for part in (part for entry in entries for part in re.sub(r" ?- ?", "-", str(entry)).replace(",", " ").split()):
        first, _, last = _GROUPS.get(part.lower().rstrip("s"), part.lower()).partition("-")
        start, end = (
            (int(each) - 1) % 7 if each in set("01234567") else _number(each) for each in (first, last or first)
        )
        numbers.update((start + step) % 7 for step in range((end - start) % 7 + 1))
    return tuple(DAYS[number] for number in sorted(numbers))


Days = Annotated[tuple[str, ...], BeforeValidator(days_named)]


class Day(Section):
    wake: ClockTime = Field(default=time(8), description="When you get up, unless Kith sees you earlier.")
    bedtime: ClockTime = Field(default=time(22), description="When you go to bed. It may be after midnight.")
    work_start: ClockTime = Field(default=time(9), description="When work starts.")
    work_end: ClockTime = Field(default=time(17), description="When work ends.")
    work_days: Days = Field(default=DAYS[:5], min_length=1, description='The days of work, such as "mon-fri".')
