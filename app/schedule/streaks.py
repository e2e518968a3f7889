"""How many times in a row a task was done."""

from dataclasses import dataclass

from app.base.database import Transaction
from app.delivery import inbox
from app.schedule import runs


@dataclass(frozen=True, slots=True)
class Streak:
    current: int
    best: int


def streak(tx: Transaction, task_id: str) -> Streak:
    """A reminder that can still be answered breaks nothing, nor does a fire that a gate or the pause held back."""
    fates = sorted([*inbox.fates(tx, task_id), *((at, "completed") for at in runs.done_early(tx, task_id))])
    current = best = 0
    for place, (_, state) in enumerate(fates, 1):
        if state == "completed":
            current += 1
        elif state in ("skipped", "expired") or (state == "acknowledged" and place < len(fates)):
            current = 0
        best = max(best, current)
    return Streak(current, best)
