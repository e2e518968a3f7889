"""A conversation, and one thing said or done in it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Kind = Literal["main", "side", "job", "imported"]
"""The lasting conversation, one that a program began, a scheduled or delegated job, and one from a file."""
Role = Literal["user", "assistant", "tool"]
State = Literal["done", "running", "waiting", "refused", "failed", "stopped"]


@dataclass(frozen=True, slots=True)
class Thread:
    """A conversation."""

    id: str
    kind: Kind
    started_at: datetime
    last_at: datetime
    state: Literal["open", "archived", "closed"] = "open"
    ended_at: datetime | None = None
    assistant_id: str | None = None
    off_record: bool = False
    exchanges: int = 0
    """The number of its latest exchange: one thing that the user said, and all that came of it."""
    digest: str = ""
    """Stands in the prompt for the exchanges that no longer fit, up to `digest_through`."""
    digest_through: int = 0
    summary: str = ""
    topics: tuple[str, ...] = ()
    summarised_through: int = 0
    """The last exchange that memories were taken from."""


@dataclass(frozen=True, slots=True)
class Call:
    """A model's use of a tool. The result is its turn's text."""

    id: str
    name: str
    arguments: str
    title: str = ""
    detail: str = ""
    approval_id: str | None = None
    addresses: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Turn:
    id: str
    conversation_id: str
    exchange: int
    at: datetime
    role: Role
    text: str
    state: State = "done"
    speaker: str | None = None
    """The name, for a turn from a file."""
    ref: str | None = None
    """What that file called it."""
    by_model: bool = False
    """Whether a model wrote it or, for the user's words, was asked about them."""
    reasoning: str = ""
    call: Call | None = None
    outside_through: int | None = None
    """Set if it is outside text, or was derived from some: the last exchange in which a model may see it."""
    note: str = ""
    """What Kith adds in its own words, such as why the turn failed."""
    cost: float = 0.0
    rating: int | None = None
    task_id: str | None = None
    memory_ids: tuple[str, ...] = ()
    """The memories that it used or made."""
    via: str | None = None
    """The chat app in which the user said it."""

    @property
    def outside(self) -> bool:
        return self.outside_through is not None


@dataclass(frozen=True, slots=True)
class Spoke:
    """Turns of this conversation were added or changed."""

    conversation_id: str


@dataclass(frozen=True, slots=True)
class Ended:
    """The conversation was archived or closed."""

    conversation_id: str
