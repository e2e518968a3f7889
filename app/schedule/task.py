"""Something that happens on a schedule."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Literal

from app.delivery.message import Priority, Speech
from app.when.schedule import Schedule

if TYPE_CHECKING:
    from app.schedule.follow import Follow

TaskKind = Literal["reminder", "checkin", "followup", "approval", "recap", "watcher", "output", "custom"]
INFORMING = ("recap", "watcher", "output")
Status = Literal["active", "paused", "completed", "cancelled"]
"""Only whether it will fire again. Whether it was done is the state of its message."""

DEFAULT_TIMEOUT_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Notify:
    message: str | None = None
    """What is said, if not the description."""
    channel: str | None = None


@dataclass(frozen=True, slots=True)
class Script:
    command: str
    timeout_seconds: int = DEFAULT_TIMEOUT_SECONDS


@dataclass(frozen=True, slots=True)
class Prompt:
    """Something for a model to do, and report on."""

    prompt: str
    model: Literal["haiku", "sonnet"] = "haiku"
    """The fast tier or the smart one."""
    da: str | None = None
    """The assistant that does it, if not the primary."""


@dataclass(frozen=True, slots=True)
class Upkeep:
    """A job of Kith's own, known to the runner by this name."""

    job: str
    subject: str = ""
    """What the job is given."""


@dataclass(frozen=True, slots=True)
class Compose:
    """A message whose text a higher part makes when it fires. The runner knows that part by this name."""

    composer: str
    subject: str = ""


Action = Notify | Script | Prompt | Upkeep | Compose


@dataclass(frozen=True, slots=True)
class Task:
    id: str
    description: str
    schedule: Schedule
    created_at: datetime
    changed_at: datetime
    action: Action = Notify()
    status: Status = "active"
    next_fire: datetime | None = None
    planned_in: str | None = None
    """The zone in which `next_fire` was worked out, if it would be different in another."""
    created_by: str = "Kith"
    tags: tuple[str, ...] = ()
    priority: Priority = "medium"
    respects_pause: bool = False
    must_do: bool = False
    deadline: datetime | None = None
    max_lateness_seconds: int | None = None
    idempotency_key: str | None = None
    built_in: bool = False
    fire_count: int = 0
    last_fired: datetime | None = None
    last_done: datetime | None = None
    failures: int = 0
    """How many runs in a row have failed."""
    private: bool = False
    """Whether its words stay out of pop-ups and speech."""
    speech: Speech | None = None
    """None follows the setting."""
    outside: bool = False
    """Whether a model wrote it with outside text in view."""
    channels: tuple[str, ...] = ()
    """Besides those of this machine."""
    hidden: bool = False
    owner: str | None = None
    """The part that keeps it in step with files of its own."""
    follow: "Follow | None" = None
    """None for a plain task."""

    @property
    def kind(self) -> TaskKind:
        return self.follow.kind if self.follow else "reminder"

    @property
    def awaits_answer(self) -> bool:
        """Whether its message waits to be done. If not, a run that succeeds is complete."""
        if isinstance(self.action, Notify | Compose):
            return self.must_do or self.kind not in INFORMING
        return bool(self.follow and self.follow.asks)

    @property
    def said(self) -> str:
        """What its reminder says."""
        return (isinstance(self.action, Notify) and self.action.message) or self.description

    @property
    def ended(self) -> bool:
        return self.status in ("completed", "cancelled")


@dataclass(frozen=True, slots=True)
class DeadlineSaved:
    """A task with a deadline was added or changed."""


@dataclass(frozen=True, slots=True)
class Active:
    """The user has done something, and so is awake."""

    said: bool = False
    """Whether it was a turn in a conversation."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """What an action came to."""

    text: str = ""
    failure: str = ""
    """Why it failed, in words of Kith's own."""
    outside: bool = False
    """Whether the text is outside text, or was derived from some."""
    quiet: bool = False
    """Whether the user has been told in another way."""
    reason: str = ""
    """Why a composer had nothing to say, for the log."""
    confidential: bool = False
    """Whether the text is kept from hosted models."""
    meant: bool = False
    """Whether the user chose this very time, so that quiet hours do not hold it."""


@dataclass(frozen=True, slots=True)
class Postponed:
    """A prompt found no model to answer it, or a composer cannot work yet."""

    cause: str
    remedy: str = ""
    until: datetime | None = None
    """When trying again can help, if that is known."""
    needs_user: bool = False
    quiet: bool = False
    """Whether only the log is told."""


@dataclass(frozen=True, slots=True)
class Clause:
    """One part of a task's follow-through, in plain words."""

    label: str
    text: str
