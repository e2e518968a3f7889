"""How mood and the relationship move. Pure functions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

Mood = Literal["calm", "cheerful", "curious", "focused", "playful", "careful"]
Sign = Literal["message", "thanks", "laugh", "question", "task", "praise", "rating", "blame", "approved", "denied"]

MOOD_HALVES_IN, FAMILIARITY_HALVES_IN = timedelta(hours=6), timedelta(days=365)
FELT_FROM = 0.3
"""With no pull as strong as this, it is calm."""
RESTING_ENERGY, FIRST_TRUST = 0.5, 0.5
LOW_ENERGY, HIGH_ENERGY = 40, 70
PRAISE_FROM, BLAME_UP_TO = 8, 4
FAMILIARITY_GAIN = 0.003
"""Each message closes this share of the distance to 1, so that it takes some 230 to get half way."""


class Effect(NamedTuple):
    towards: Mood | None = None
    pull: float = 0
    energy: float = 0
    trust: float = 0


EFFECTS: dict[Sign, Effect] = {
    "message": Effect(energy=0.05),
    "thanks": Effect("cheerful", 0.35, 0.05, 0.002),
    "laugh": Effect("playful", 0.45, 0.1),
    "question": Effect("curious", 0.2),
    "task": Effect("focused", 0.2),
    "praise": Effect("cheerful", 0.5, 0.15, 0.015),
    "rating": Effect(),
    "blame": Effect("careful", 0.8, -0.3, -0.04),
    "approved": Effect("focused", 0.2, 0, 0.015),
    "denied": Effect("careful", 0.35, 0, -0.02),
}
MANNERS: dict[Mood, str] = {
    "calm": "steady and even",
    "cheerful": "a little brighter than usual",
    "curious": "glad to explore",
    "focused": "brief and practical",
    "playful": "open to a light joke",
    "careful": "checking twice, with no jokes",
}
"""None of them is cold, hurt or needy."""
_CLOSENESS = ((60, "know each other well"), (20, "know each other a bit"), (0, "have only just met"))


@dataclass(frozen=True, slots=True)
class Feeling:
    """As it was at the last sign. All its numbers are shares of 1."""

    at: datetime
    pulls: Mapping[Mood, float] = field(default_factory=dict)
    lift: float = 0.0
    """How far energy is from rest, from -1 to 1."""
    familiarity: float = 0.0
    trust: float = FIRST_TRUST


@dataclass(frozen=True, slots=True)
class Rapport:
    """What the user is shown. Its numbers go from 0 to 100."""

    mood: Mood
    manner: str
    energy: int
    familiarity: int
    trust: int
    shared_topics: tuple[str, ...]
    inside_jokes: tuple[str, ...]
    prompt: str
    """Word for word what a model is told. Empty while `[da]` is switched off."""


def sign_of(rating: int) -> Sign:
    return "praise" if rating >= PRAISE_FROM else "blame" if rating <= BLAME_UP_TO else "rating"


def faded(feeling: Feeling, now: datetime) -> Feeling:
    """Trust does not fade: staying away costs nothing but a little familiarity."""
    passed = max(now - feeling.at, timedelta())
    left = 0.5 ** (passed / MOOD_HALVES_IN)
    pulls = {mood: pull * left for mood, pull in feeling.pulls.items()}
    familiarity = feeling.familiarity * 0.5 ** (passed / FAMILIARITY_HALVES_IN)
    return Feeling(now, pulls, feeling.lift * left, familiarity, feeling.trust)


def moved(feeling: Feeling, signs: Iterable[tuple[datetime, Sign]]) -> Feeling:
    for at, sign in signs:
        before, effect = faded(feeling, at), EFFECTS[sign]
        pulls = dict(before.pulls)
        if effect.towards:
            pulls = {mood: pull * (1 - effect.pull) for mood, pull in pulls.items()}
            pulls[effect.towards] = _shifted(before.pulls.get(effect.towards, 0), effect.pull)
        feeling = Feeling(
            at,
            pulls,
            _shifted(before.lift, effect.energy, least=-1),
            _shifted(before.familiarity, FAMILIARITY_GAIN * (sign == "message")),
            _shifted(before.trust, effect.trust),
        )
    return feeling


def rapport(feeling: Feeling, topics: tuple[str, ...], jokes: tuple[str, ...]) -> Rapport:
    felt = [mood for mood, pull in feeling.pulls.items() if pull >= FELT_FROM]
    mood: Mood = max(felt, key=feeling.pulls.__getitem__, default="calm")
    energy, familiarity, trust = (
        round(100 * share) for share in (RESTING_ENERGY * (1 + feeling.lift), feeling.familiarity, feeling.trust)
    )
    pace = ", lively" if energy >= HIGH_ENERGY else ", quiet" if energy < LOW_ENERGY else ""
    closeness = next(words for least, words in _CLOSENESS if familiarity >= least)
    standing = " Show your reasons." if trust < 100 * FIRST_TRUST - 10 else " They trust you." if trust >= 75 else ""
    lines = (
        f"Mood (tone only, stay kind): {MANNERS[mood]}{pace}.",
        f"You two {closeness}.{standing}",
        topics and f"Shared topics: {', '.join(topics[:3])}.",
        jokes and mood != "careful" and f"Rare in-joke: {jokes[0]}.",
    )
    prompt = "\n".join(line for line in lines if isinstance(line, str))
    return Rapport(mood, MANNERS[mood], energy, familiarity, trust, topics, jokes, prompt)


def _shifted(value: float, share: float, *, least: float = 0) -> float:
    """By that share of the way to one end, which is therefore never passed."""
    return value + share * (1 - value if share > 0 else value - least)
