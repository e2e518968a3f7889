"""What a search finds."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal


@dataclass(frozen=True, slots=True)
class Hit:
    id: str
    ref: str | None
    text: str
    at: datetime
    score: float
    kind: Literal["memory", "turn"]
    conversation_id: str | None = None
    speaker: str | None = None
    """"user", "assistant", or the name that a file gave. None for a memory."""
    outside: bool = False
    sure: bool = False
    """Whether it is about the query in its own right, and not merely the best that there was."""
