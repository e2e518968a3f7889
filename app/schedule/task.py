"""Something that happens on a schedule."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from app.delivery.message import Priority, Speech
from app.when.schedule import Schedule

Status = Literal["active", "paused", "completed", "cancelled"]
"""Only whether it will fire again. Whether it was done is the state of its message."""

DEFAULT_TIMEOUT_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Notify:
    message: str | None = None
    """What is said, if not the description."""
    channel: Literal["voice", "desktop"] | None = None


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


Action = Notify | Script | Prompt | Upkeep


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
class Outcome:
    """What a script, a prompt or a job of upkeep came to."""

    text: str = ""
    failure: str = ""
    """Why it failed, in words of Kith's own."""
    outside: bool = False
    """Whether the text is outside text, or was derived from some."""
    quiet: bool = False
    """Whether the user has been told in another way."""


@dataclass(frozen=True, slots=True)
class Postponed:
    """A prompt found no model to answer it."""

    cause: str
    remedy: str = ""
    until: datetime | None = None
    """When trying again can help, if that is known."""
    needs_user: bool = False
