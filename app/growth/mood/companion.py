"""The rare remark of a companion, in its own manner. Pure functions."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from app.growth.mood.rules import Mood
from app.identity.schema import Companion
from resources import character

EVERY_DAYS = 5


@dataclass(frozen=True, slots=True)
class Remark:
    gesture: str
    """It begins with the companion's name."""
    words: str


def is_due(age: int) -> bool:
    """`age` is the days since the assistant was made."""
    return age % EVERY_DAYS == 0


def remark(companion: Companion, mood: Mood, age: int) -> Remark:
    """The lines come in turn, so that none is heard twice running."""
    manner, kind = _fitting("manners", companion.personality), _fitting("kinds", companion.species)
    lines, gestures, turn = [*manner.get(mood, ()), *manner["any"]], kind["gestures"], age // EVERY_DAYS
    return Remark(
        f"{companion.name} {gestures[turn % len(gestures)]}.", lines[turn % len(lines)] if age else manner["first"]
    )


def _fitting(part: str, description: str) -> dict[str, Any]:
    """The one with most of its words in the description, or else the first."""
    said = re.findall(r"\w+", re.sub(r"\b(?:not|never|zero|no) \w+", "", description.lower()))
    choices: list[dict[str, Any]] = _table()[part]
    return max(choices, key=lambda each: sum(word.startswith(tuple(each["words"])) for word in said))


@cache
def _table() -> dict[str, Any]:
    return character("companion")
