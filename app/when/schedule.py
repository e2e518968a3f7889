"""When something happens.

A `datetime` here is of one of two kinds. With an offset it is an instant. Without one it is a time on the wall: in the
schedule's `tz` if it has one, and otherwise wherever the machine is.
"""

from dataclasses import dataclass
from datetime import date, datetime


@dataclass(frozen=True, slots=True)
class Once:
    at: datetime
    tz: str | None = None


@dataclass(frozen=True, slots=True)
class Recurring:
    """Fires by exactly one of `cron`, `rrule` and `every_seconds`. Several lines or rules fire at all their times."""

    cron: tuple[str, ...] = ()
    rrule: tuple[str, ...] = ()
    every_seconds: int | None = None
    start: datetime | None = None
    """Nothing fires earlier. Rules and `count` count from here, and an interval fires here first."""
    until: datetime | None = None
    """The last moment at which it may fire."""
    count: int | None = None
    """It ends after this many fire times, exceptions not counted."""
    exceptions: tuple[date | datetime, ...] = ()
    """Whole days, or single fire times, that are left out."""
    tz: str | None = None
    from_completion: bool = False
    """Each time it is done, the schedule starts again from that moment."""


@dataclass(frozen=True, slots=True)
class Manual:
    """Has no time of its own."""


Schedule = Once | Recurring | Manual
