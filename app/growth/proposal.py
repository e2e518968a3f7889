"""What the rules or a model would like to change. Nothing here has happened yet."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from app.growth.records import Author

ListField = Literal["writing.avoid", "writing.prefer", "growth.learned_preferences", "autonomy.must_ask"]


@dataclass(frozen=True, slots=True)
class Step:
    trait: str
    points: int
    evidence: str


@dataclass(frozen=True, slots=True)
class Addition:
    field: ListField
    text: str
    evidence: str
    confidence: float = 0.5


@dataclass(frozen=True, slots=True)
class Finding:
    """A week speaks for an opinion, which may be new, or against it."""

    key: str
    topic: str
    belief: str
    evidence: str
    holds: bool = True
    task_id: str | None = None


@dataclass(frozen=True, slots=True)
class Wish:
    """A change to a protected field, which only the user can make."""

    field: str
    value: str | float
    evidence: str


@dataclass(frozen=True, slots=True)
class Proposal:
    by: Author
    steps: tuple[Step, ...] = ()
    additions: tuple[Addition, ...] = ()
    findings: tuple[Finding, ...] = ()
    wish: Wish | None = None
    drawn_since: date | None = None
    """The first day of the diary whose words it may repeat."""
