"""What is remembered: about the user, and by the assistant about itself."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, get_args

Category = Literal["decisions", "preferences", "projects", "facts"]
CATEGORIES: tuple[Category, ...] = get_args(Category)
Origin = Literal["told", "added", "edited", "noted", "approved", "summary", "imported"]
"""A "remember that", the page or a command, an edit, the model's tool, that tool beside outside text, a summary,
and another assistant's files."""
Standing = Literal["open", "fulfilled", "dropped"]

MAX_MEMORY = 2000
MAX_INSTRUCTIONS = 2000


@dataclass(frozen=True, slots=True)
class Memory:
    id: str
    text: str
    category: Category
    at: datetime
    origin: Origin
    importance: float
    """From 0 to 1."""
    rationale: str = ""
    pinned: bool = False
    mentions: int = 1
    superseded_by: str | None = None
    conversation_id: str | None = None
    turn_id: str | None = None
    assistant_id: str | None = None
    """Set if it is a background assistant's own."""


@dataclass(frozen=True, slots=True)
class Promise:
    id: str
    text: str
    at: datetime
    state: Standing = "open"
    deadline: datetime | None = None
    task_id: str | None = None
    conversation_id: str | None = None
    exchange: int | None = None
    assistant_id: str | None = None


@dataclass(frozen=True, slots=True)
class Strategy:
    id: str
    situation: str
    approach: str
    outcome: str
    at: datetime
    rating: int | None = None
    """What the user gave the reply that it was drawn from."""
    conversation_id: str | None = None
    exchange: int | None = None
    assistant_id: str | None = None


@dataclass(frozen=True, slots=True)
class Erased:
    """Words were taken out of these conversations, so whatever was made from them and is held in memory is void."""

    conversation_ids: tuple[str, ...]
