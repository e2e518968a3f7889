"""Firsts and round numbers. Each is marked once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from app.base.text import counted
from app.growth.diary_store import Page

ROUND = tuple(step * 10**power for power in range(2, 7) for step in (1, 5))
DAYS = (30, 100)
A_YEAR = 365
FIRSTS = {"messages": "conversation", "done": "reminder done", "ratings": "rating", "jobs": "job"}


@dataclass(frozen=True, slots=True)
class Milestone:
    key: str
    subject: str
    details: str
    evidence: str
    number: int | None = None


def reached(fresh: Sequence[Page], *, interactions: int, done: int, born: date) -> Iterator[Milestone]:
    """By the last of these days. Of the round numbers only the highest is given, so that an old count makes no list."""
    yield Milestone("first:entry", "Firsts", "The first diary entry", f"It is about {_day(fresh[0].date)}.")
    for name, what in FIRSTS.items():
        if page := next((each for each in fresh if getattr(each.tally, name)), None):
            yield Milestone(f"first:{name}", "Firsts", f"The first {what}", f"It was on {_day(page.date)}.")
    last = fresh[-1].date
    for subject, total in (("Interactions", interactions), ("Reminders done", done)):
        for number in [each for each in ROUND if each <= total][-1:]:
            evidence = f"The count stood at {total:,} on {_day(last)}."
            yield Milestone(f"{subject}:{number}", subject, f"{number:,} {subject.lower()}", evidence, number)
    age = (last - born).days
    if days := age // A_YEAR * A_YEAR or max((each for each in DAYS if each <= age), default=0):
        length = counted(days // A_YEAR, "year") if days >= A_YEAR else counted(days, "day")
        yield Milestone(f"days:{days}", "Time together", f"{length} together", f"We met on {_day(born)}.", days)


def _day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
