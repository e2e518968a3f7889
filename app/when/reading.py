"""What a sentence was read as, and what it is read against."""

from dataclasses import dataclass, field
from datetime import datetime, time, timedelta, tzinfo
from typing import Literal

from app.when.schedule import Schedule

MAX_TEXT = 2000


@dataclass(frozen=True, slots=True)
class Habits:
    """How this user speaks of time."""

    morning: time = time(9)
    """Also the time that is assumed for a date that has none."""
    afternoon: time = time(15)
    evening: time = time(18)
    night: time = time(20)
    day_first: bool = False
    """Whether 3/4 is the third of April."""
    languages: tuple[str, ...] = ()
    """Codes of the languages besides English in which dates are read."""


@dataclass(frozen=True, slots=True)
class Context:
    now: datetime
    zone: tzinfo
    habits: Habits = field(default_factory=Habits)


@dataclass(frozen=True, slots=True)
class Option:
    label: str
    value: str


@dataclass(frozen=True, slots=True)
class Assumption:
    """A guess. Reading again with `{key: option.value}` among the choices takes that option instead."""

    key: str
    text: str
    options: tuple[Option, ...] = ()
    """What it could be, the one in force among them."""
    chosen: str = ""
    """The value of the option in force."""


@dataclass(frozen=True, slots=True)
class Request:
    """Something that is asked about the tasks that there already are."""

    verb: Literal["list", "cancel", "move", "snooze", "done", "skip", "check"]
    """`check` asks whether something was done, as in "did I take my pills?"."""
    subject: str = ""
    """The words that name the task; empty for "it", or where none is named."""
    time: str = ""
    """The words that name the new time, or the day or week to list."""


@dataclass(frozen=True, slots=True)
class Reading:
    kind: Literal["once", "recurring", "ask", "none"]
    """`ask` wants a reminder and has no usable time. `none` is not a request to schedule."""
    description: str = ""
    schedule: Schedule | None = None
    next: tuple[datetime, ...] = ()
    """The first five fire times."""
    summary: str = ""
    """The schedule in plain words; for `ask`, the question, which names the cause."""
    assumed: tuple[Assumption, ...] = ()
    spans: tuple[tuple[int, int], ...] = ()
    """Where the words that were taken as time start and end in the text."""
    deadline: datetime | None = None
    must_do: bool = False
    length: timedelta | None = None
    """Set where the time is a bare length, as in "20 minutes" or "for an hour"."""
    request: Request | None = None
