"""How sure an opinion is. Pure functions."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from app.growth.records import Opinion, Source

OBSERVED, STATED = 0.5, 0.8
CONFIRMATION_GAIN = 0.05
CONTRADICTION_LOSS = 0.15
MONTHLY_DECAY, DAYS_IN_A_MONTH = 0.02, 30
WEAK, WEAK_FOR_DAYS = 0.3, 90
CONFIDENT = 0.6
"""From here on an opinion reaches the prompt."""
MAX_OPINIONS = 50
DIGITS = 10
"""Enough to leave the arithmetic exact, and few enough that 0.8 less 0.15 is 0.65."""


@dataclass(frozen=True, slots=True)
class Held:
    """An opinion as it is stored."""

    id: str
    assistant_id: str
    key: str
    """The same for two that say the same."""
    topic: str
    belief: str
    confidence: float
    source: Source
    evidence: str
    first_observed: date
    last_confirmed: date
    judged_on: date
    """When growth last formed, confirmed or contradicted it."""
    evidence_count: int = 1
    months_decayed: int = 0
    state: Literal["held", "archived", "deleted"] = "held"
    task_id: str | None = None

    def shown(self) -> Opinion:
        return Opinion(
            self.id,
            self.topic,
            self.belief,
            self.confidence,
            self.source,
            self.evidence_count,
            self.first_observed,
            self.last_confirmed,
            self.evidence,
            archived=self.state != "held",
        )


def share(value: float) -> float:
    return round(min(max(value, 0.0), 1.0), DIGITS)


def confirmed(opinion: Held, *, on: date) -> Held:
    """Each confirmation closes a share of the remaining doubt."""
    return replace(
        opinion,
        confidence=share(opinion.confidence + CONFIRMATION_GAIN * (1 - opinion.confidence)),
        evidence_count=opinion.evidence_count + 1,
        last_confirmed=on,
        months_decayed=0,
    )


def contradicted(opinion: Held) -> Held:
    return replace(opinion, confidence=share(opinion.confidence - CONTRADICTION_LOSS))


def decayed(opinion: Held, *, on: date) -> Held:
    """Each whole month since its last confirmation is charged once, however often this is called."""
    months = max((on - opinion.last_confirmed).days // DAYS_IN_A_MONTH, opinion.months_decayed)
    loss = MONTHLY_DECAY * (months - opinion.months_decayed)
    return replace(opinion, confidence=share(opinion.confidence - loss), months_decayed=months)


def faded(opinion: Held, *, on: date) -> bool:
    return opinion.confidence < WEAK and (on - opinion.last_confirmed).days >= WEAK_FOR_DAYS


def strength(opinion: Held) -> tuple[float, date]:
    """The least gives way when there are too many."""
    return opinion.confidence, opinion.last_confirmed
