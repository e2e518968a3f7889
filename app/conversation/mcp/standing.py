"""A server as the user is shown it."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Shown:
    name: str
    description: str
    offered: bool


@dataclass(frozen=True, slots=True)
class Standing:
    name: str
    enabled: bool
    tools: tuple[Shown, ...] = ()
    error: str | None = None
    checked_at: datetime | None = None
