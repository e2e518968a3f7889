"""When something happens.

A `datetime` here is of one of two kinds. With an offset it is an instant. Without one it is a time on the wall: in the
schedule's `tz` if it has one, and otherwise wherever the machine is.
"""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

AnchorName = Literal["wake", "bedtime", "work_start", "work_end"]
WindowName = Literal["morning", "afternoon", "evening", "night", "work"]
Ending = Literal["completed", "skipped", "failed", "expired"]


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


@dataclass(frozen=True, slots=True)
class OnEvent(Manual):
    name: str


@dataclass(frozen=True, slots=True)
class AfterTask(Manual):
    task: str
    """Its id or its idempotency key."""
    outcome: Ending = "completed"
    delay_minutes: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Daily:
    """Fires at most once a day, at a time that is copied here from the settings."""

    weekdays: tuple[int, ...] = ()
    """Monday is 0."""
    minute: int = 0
    """Counted from the day's midnight. A bedtime at 01:00 belongs to the day before, and is minute 1500."""
    usual_days: tuple[int, ...] = ()
    """Those that apply if it names none itself."""
    moved: tuple[date, int] | None = None
    """One day that has another minute: the user woke early, or changed the settings after it had fired."""
    tz: str | None = None


@dataclass(frozen=True, slots=True)
class Anchor(Daily):
    anchor: AnchorName
    offset_minutes: int = 0


@dataclass(frozen=True, slots=True)
class Window(Daily):
    """Its fire time is its opening."""

    name: WindowName | None = None
    length_minutes: int = 0


Schedule = Once | Recurring | Manual | Anchor | Window
