"""How far a trait may move. It goes by the identity's revisions, which no undo, revert or edit takes away."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from app.identity.store import Scores

A_POINT_TAKES = timedelta(days=2)
"""Half a point for each day. A trait is a whole number, so half points wait until they make one."""
WINDOW, POINTS_IN_WINDOW = timedelta(days=30), 5
FULL_RANGE = (0, 100)


@dataclass(frozen=True, slots=True)
class Leeway:
    points: int
    still_for: timedelta
    """How long it is since anyone changed the trait, at the least."""


def leeway(trait: str, recent: Sequence[Scores], *, born: datetime, now: datetime) -> Leeway:
    """`recent` reaches back to before the window. What a clock that was set back shows as future counts as recent."""
    changes = [
        (after.at, abs(after.traits[trait] - before.traits[trait]) * (after.author == "growth"))
        for before, after in pairwise(recent)
        if after.traits[trait] != before.traits[trait]
    ]
    still_for = now - max(born, now - WINDOW, *(at for at, _ in changes))
    used = sum(points for at, points in changes if at >= now - WINDOW)
    return Leeway(max(min(still_for // A_POINT_TAKES, POINTS_IN_WINDOW - used), 0), still_for)


def moved(score: int, wanted: int, *, points: int, within: tuple[int, int]) -> int:
    """As far that way as is allowed. One that the user has set outside its range moves only if it gets back in."""
    low, high = within
    result = min(max(score + min(max(wanted, -points), points), low), high)
    return result if abs(result - score) <= min(points, abs(wanted)) and (result - score) * wanted > 0 else score
