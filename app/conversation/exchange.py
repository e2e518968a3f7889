"""One exchange with a model, and what is told of it while it goes on."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from app.base.database import Transaction
from app.identity import store
from app.identity.registry import at_work
from app.identity.schema import Autonomy
from app.identity.store import Assistant
from app.llm.request import Tier
from app.memory.turn import Turn
from app.schedule.change import Change


@dataclass(frozen=True, slots=True)
class Streamed:
    """More of a reply. It is stored only when the model has finished."""

    conversation_id: str
    turn_id: str
    kind: Literal["text", "reasoning"]
    text: str


@dataclass(frozen=True, slots=True)
class Stepped:
    """A reply or a tool call has begun, or has ended."""

    turn: Turn


Watch = Callable[[Streamed | Stepped], None]


@dataclass(frozen=True, slots=True)
class Exchange:
    conversation_id: str
    number: int
    assistant: Assistant | None
    """None before there is any."""
    purpose: Literal["chat", "task", "delegation"] = "chat"
    tier: Tier = "smart"
    private: bool = False
    allowance: float | None = None
    """What the user has approved of spending, in place of the ceiling."""
    workers: tuple[Assistant, ...] = ()
    """Those that it can delegate to."""
    watch: Watch | None = None
    postscript: str = ""
    """What Kith adds to the reply, unless the model has dealt with a task."""
    before_effect: Callable[[], Awaitable[None]] | None = None
    owed: Callable[[], Awaitable[tuple[str, Change | None]]] | None = None
    """Saves the reminder that the user asked for, should the model end without having done so."""
    sent_at: datetime | None = None
    """Set if the user's message has waited, as "tomorrow" then counts from when they wrote it."""

    @property
    def unattended(self) -> bool:
        return self.purpose != "chat"

    @property
    def assistant_id(self) -> str | None:
        return self.assistant.id if self.assistant else None

    @property
    def autonomy(self) -> Autonomy:
        return self.assistant.identity.autonomy if self.assistant else Autonomy()


def cast_of(tx: Transaction, da: str | None) -> tuple[Assistant | None, tuple[Assistant, ...]]:
    """That assistant, or the primary if there is one, and those that it can delegate to."""
    everyone = store.everyone(tx)
    speaker = at_work(tx, da) if da else next((each for each in everyone if each.role == "primary"), None)
    leads = speaker is not None and speaker.role == "primary"
    return speaker, tuple(each for each in everyone if leads and each.enabled and each.role != "primary")
