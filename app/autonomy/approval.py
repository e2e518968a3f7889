"""A request for the user's leave, and how long it waits for an answer."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from app.schedule.change import Change

State = Literal["waiting", "approved", "done", "denied", "expired", "interrupted"]
"""`approved` only while it is being carried out."""

# From when it was asked. Each is a reminder, and the last is the end.
PATIENCE = (timedelta(minutes=30), timedelta(minutes=150), timedelta(minutes=270))
SENSITIVE_PATIENCE = (timedelta(minutes=30), timedelta(minutes=60))


@dataclass(frozen=True, slots=True)
class Approval:
    id: str
    action: str
    title: str
    detail: str
    reason: str
    """Why it needs approval."""
    sensitive: bool
    asked_at: datetime
    expires_at: datetime
    state: State
    asker: str
    """The part that is told of the decision."""
    payload: str
    """All that the asker needs to carry it out."""
    conversation_id: str | None = None


@dataclass(frozen=True, slots=True)
class Sequel:
    """What came of a decision."""

    reply: str = ""
    cost: float = 0.0
    told: bool = False
    """Whether the reply has gone to the inbox."""
    change: Change | None = None
    exchange: int = 0
    """The number, in its conversation, of the exchange that made the change."""


@dataclass(frozen=True, slots=True)
class Decision:
    approval: Approval
    sequel: Sequel


def patience(*, sensitive: bool) -> tuple[timedelta, ...]:
    return SENSITIVE_PATIENCE if sensitive else PATIENCE


def next_step(approval: Approval, now: datetime) -> datetime:
    steps = (approval.asked_at + wait for wait in patience(sensitive=approval.sensitive))
    return next((at for at in steps if at > now), approval.expires_at)
