"""What is said, and what became of it."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

Priority = Literal["low", "medium", "high"]
State = Literal["open", "acknowledged", "snoozed", "completed", "skipped", "expired"]
Status = Literal["pending", "delivered", "failed", "unavailable", "muted", "withdrawn"]
Speech = Literal["words", "chime", "off"]
Source = Literal["user", "script", "upkeep", "assistant"]
Kind = Literal["reminder", "notice", "result", "approval", "nudge"]

PRIVATE = "Reminder"
"""All that is shown or said, unasked, of a private task."""
DESKTOP, POPUP, TERMINAL, VOICE = "desktop", "popup", "terminal", "voice"
MISSED_AFTER = timedelta(seconds=60)
NAG_EVERY = timedelta(minutes=5)


@dataclass(frozen=True, slots=True)
class Delivery:
    channel: str
    status: Status
    detail: str = ""


class Rung(NamedTuple):
    minutes: int
    """Since the ring before."""
    channels: tuple[str, ...] = ()
    """Besides the message's own."""


class Ladder(NamedTuple):
    """What is done while a message goes unanswered."""

    rungs: tuple[Rung, ...] = ()
    last_wait: int | None = None
    """Minutes after the last rung. None leaves the message open."""
    ending: Literal["skipped", "expired", "failed"] | None = None
    """None rings again after each such wait, for good."""


NAGGING = Ladder(last_wait=NAG_EVERY // timedelta(minutes=1))


@dataclass(frozen=True, slots=True)
class Message:
    id: str
    text: str
    due_at: datetime
    sent_at: datetime
    kind: Kind = "notice"
    """A reminder waits to be done and an approval to be decided. The rest only inform."""
    task_id: str | None = None
    missed: bool = False
    priority: Priority = "medium"
    must_do: bool = False
    channels: tuple[str, ...] = (DESKTOP, VOICE)
    state: State = "open"
    ring_again_at: datetime | None = None
    closed_at: datetime | None = None
    deliveries: tuple[Delivery, ...] = ()
    private: bool = False
    speech: Speech | None = None
    """None follows the setting."""
    source: Source = "user"
    assistant_id: str | None = None
    """Whose voice says it, if not the primary's."""
    outside: bool = False
    """Whether it holds outside text, or was derived from some."""
    confidential: bool = False
    """Whether it is kept from hosted models."""
    subject: str | None = None
    """What it is about, for the part that sent it: an approval's id, for one."""
    link: str | None = None
    """A web address that one of its buttons opens."""
    role: str | None = None
    """Its task's kind, unless that is a plain reminder."""
    anchor: str | None = None
    """Messages of one anchor that go out together are announced as one."""
    ladder: Ladder | None = None
    rung: int = 0
    """How often it has rung again since it came, or came back from a snooze."""

    @property
    def climbs(self) -> Ladder:
        """What must be done never gives up, whatever else its task asks for."""
        if self.must_do:
            return NAGGING._replace(rungs=self.ladder.rungs) if self.ladder else NAGGING
        return self.ladder or Ladder()

    def next_step(self, now: datetime) -> datetime | None:
        """When it rings again or is given up, if it rings now."""
        rungs, last_wait, _ = self.climbs
        minutes = rungs[self.rung].minutes if self.rung < len(rungs) else last_wait
        return now + timedelta(minutes=minutes) if minutes else None

    @property
    def public_text(self) -> str:
        return PRIVATE if self.private else self.text

    @property
    def live(self) -> bool:
        return self.state in ("open", "snoozed")


@dataclass(frozen=True, slots=True)
class Parcel:
    """A message on its way through one channel."""

    message: Message
    channel: str
    late: bool = False
    attempts: int = 0
    again: bool = False
    """Whether it nags, or returns from a snooze."""


@dataclass(frozen=True, slots=True)
class Queued:
    """All that one transaction sends, so that what was missed in different ways still makes one digest."""

    parcels: dict[tuple[str, str], Parcel] = field(default_factory=dict)
    """By the message's id and the channel."""


@dataclass(frozen=True, slots=True)
class Settled:
    """These messages no longer need the user's eye or ear."""

    message_ids: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Hushed:
    """Speech that is under way must stop."""
