"""One look at how things stand, and what came of it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

Cause = Literal["schedule", "asked", "moment", "news"]
"""`moment` is a time worked out ahead, such as a meeting's. `news` is a change in a source, a task or the settings."""
Act = Literal["NO_ACTION", "notify", "remind", "task"]
Decider = Literal["rule", "model"]
Bundle = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Beat:
    id: str
    at: datetime
    cause: Cause
    action: Act
    message: str | None
    decided_by: Decider
    reason: str
    cost: float
    facts: tuple[str, ...]
    """Those that were new."""
    context: Bundle
