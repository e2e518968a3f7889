"""Packs as windows and commands get them."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class ItemState:
    id: str
    title: str
    about: str
    enabled: bool
    when: str
    retimed: bool
    next_fire: datetime | None
    task_id: str | None
    """Items that come together have the same."""
    needs: tuple[str, ...]
    missing: tuple[str, ...]
    note: str
    """Why it will not come as its time suggests: what it lacks, or quiet hours."""
    streak: int | None
    """None unless it is a habit."""
    best_streak: int | None
    last_run: datetime | None
    last_silence: str
    """Why it said nothing then. Empty if it spoke."""


@dataclass(frozen=True, slots=True)
class PackState:
    id: str
    title: str
    about: str
    icon: str
    enabled: bool
    """Whether any of its items is."""
    note: str
    """What its items lack."""
    items: tuple[ItemState, ...]


@dataclass(frozen=True, slots=True)
class Sample:
    """What an item would say now."""

    id: str
    title: str
    when: str
    text: str
    silence: str
    """Why the text is empty."""
    remedy: str
    spoken: bool
    outside: bool
    confidential: bool
