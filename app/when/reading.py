"""What a sentence was read as, and what it is read against."""

from dataclasses import dataclass, field
from datetime import datetime, time, timedelta, tzinfo
from typing import Literal

from app.when.schedule import Anchor, Schedule

MAX_TEXT = 2000
_WORK_DAYS = (0, 1, 2, 3, 4)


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
    anchors: tuple[Anchor, ...] = (
        Anchor("wake", minute=8 * 60),
        Anchor("bedtime", minute=22 * 60),
        Anchor("work_start", minute=9 * 60, usual_days=_WORK_DAYS),
        Anchor("work_end", minute=17 * 60, usual_days=_WORK_DAYS),
    )
    """The four moments of their day."""


@dataclass(frozen=True, slots=True)
class Context:
    now: datetime
    zone: tzinfo
    habits: Habits = field(default_factory=Habits)
    channels: frozenset[str] | None = None
    """The words that name a channel which is set up, if that is known."""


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
    settled: bool = False
    """The user chose that option, so it is a guess no longer."""


@dataclass(frozen=True, slots=True)
class Request:
    """Something that is asked about the tasks that there already are."""

    verb: Literal[
        "list", "find", "check", "cancel", "dismiss", "move", "snooze", "done", "skip", "pause", "resume", "undo"
    ]
    """`check` asks whether something was done, and `find` when it rings. `dismiss` is for what is ringing."""
    subject: str = ""
    """The words that name the task; empty for "it", or where none is named."""
    time: str = ""
    """The words that name the new time, or the day or week to list."""
    for_good: bool = False
    """It says outright that a repeat is to end."""
    in_passing: bool = False
    """It may be only a remark, as "took my pills" and "loved that film" look alike."""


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
    asked: bool = False
    """Whether it asks for a reminder in so many words, which "dentist Friday at 5" does not."""
    errand: bool = False
    """Whether the description is for a model to carry out."""
    channels: tuple[str, ...] = ()
    """Those that it names, as in "text me on Telegram"."""

    @property
    def guesses(self) -> tuple[str, ...]:
        """What was assumed, without what the user has settled."""
        return tuple(assumption.text for assumption in self.assumed if not assumption.settled)
