"""What growth shows of itself. Scripts rely on these field names."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, get_args

DayMood = Literal["positive", "neutral", "frustrated"]
Source = Literal["observation", "inference", "stated"]
"""A rule saw it, a model concluded it, or the user said it."""
Author = Literal["rules", "model", "user"]
EventType = Literal[
    "opinion_formed", "opinion_updated", "opinion_pruned", "trait_adjusted", "preference_learned", "milestone"
]
EVENT_TYPES: tuple[EventType, ...] = get_args(EventType)
Value = int | float | str | None


@dataclass(frozen=True, slots=True)
class DiaryEntry:
    date: date
    interaction_count: int
    topics: tuple[str, ...]
    mood: DayMood
    avg_rating: float | None
    """None on a day with no rating."""
    notable_moments: tuple[str, ...]
    learning: str | None
    summary: str
    """The day's counts in a sentence or two. No model writes this."""
    written_by: Author = "rules"
    archived: bool = False


@dataclass(frozen=True, slots=True)
class Opinion:
    id: str
    topic: str
    belief: str
    confidence: float
    source: Source
    evidence_count: int
    first_observed: date
    last_confirmed: date
    evidence: str
    """What last spoke for it or against it."""
    archived: bool = False


@dataclass(frozen=True, slots=True)
class GrowthEvent:
    id: str
    timestamp: datetime
    type: EventType
    subject: str
    """The trait, the topic, or the part of the identity."""
    details: str
    before: Value
    after: Value
    """A trait's score, an opinion's confidence, or a preference's words. None where there was nothing."""
    evidence: str
    by: Author
    revision: int | None = None
    """The revision of the identity that holds it."""
    undone_at: datetime | None = None
    undoable: bool = False


@dataclass(frozen=True, slots=True)
class TraitPoint:
    """The traits from this moment until the next point."""

    at: datetime
    revision: int
    author: str
    traits: Mapping[str, int]


@dataclass(frozen=True, slots=True)
class Pin:
    trait: str
    low: int
    high: int


@dataclass(frozen=True, slots=True)
class Standing:
    name: str
    enabled: bool
    """Whether the diary and growth run by themselves."""
    frozen: bool
    pins: tuple[Pin, ...]
    interaction_count: int
    """Up to the latest diary entry. The identity's own count follows it weekly."""
    next_diary: datetime | None
    next_growth: datetime | None


@dataclass(frozen=True, slots=True)
class HabitOffer:
    id: str
    task_id: str
    text: str
    evidence: str
    at: datetime
