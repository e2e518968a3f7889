"""Every call and what it cost. A call that is under way, or that a crash cut off, stands at its worst case."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal

from sqlalchemy import bindparam, func, insert, select, update

from app.base import journal
from app.base.database import Transaction
from app.llm.prices import Usage
from app.llm.tables import model_calls

Outcome = Literal["reserved", "done", "failed", "cancelled"]
LONGEST_CALL = timedelta(minutes=15)
_ROUNDING = 1e-9
_calls = model_calls.c
_SPENT = select(
    func.total(_calls.cost),
    func.total(_calls.cost).filter(_calls.outcome == "reserved", _calls.at > bindparam("since")),
).where(_calls.day == bindparam("day"))


@dataclass(frozen=True, slots=True)
class Call:
    id: str
    at: datetime
    day: date
    """The user's, at that moment."""
    purpose: str
    assistant_id: str | None
    model: str


@dataclass(frozen=True, slots=True)
class Spent:
    total: float
    held: float
    """The part of it that calls under way may yet give back."""

    def leaves_room(self, cost: float, budget: float) -> bool:
        return self.total + cost <= budget + _ROUNDING


def spent(tx: Transaction, day: date, now: datetime) -> Spent:
    return Spent(*tx.execute(_SPENT, {"day": day.isoformat(), "since": now - LONGEST_CALL}).one())


def enter(tx: Transaction, call: Call, outcome: Outcome, cost: float, usage: Usage) -> None:
    about = {"id": call.id, "at": call.at, "day": call.day.isoformat(), "purpose": call.purpose, "model": call.model}
    tx.execute(insert(model_calls), {**about, "assistant_id": call.assistant_id, **_figures(outcome, cost, usage)})


def settle(tx: Transaction, call: Call, outcome: Outcome, cost: float, usage: Usage) -> None:
    """Does nothing for a call that got no reservation."""
    tx.execute(update(model_calls).where(_calls.id == call.id), _figures(outcome, cost, usage))


def was_refused(tx: Transaction, day: date) -> bool:
    return bool(journal.about(tx, f"budget:{day}", limit=1))


def note_refusal(tx: Transaction, call: Call) -> None:
    journal.record(tx, journal.Entry(call.at, "budget_reached", f"budget:{call.day}", call.purpose))


def _figures(outcome: Outcome, cost: float, usage: Usage) -> dict[str, object]:
    tokens = {"input_tokens": usage.input, "cached_tokens": usage.cache_read, "output_tokens": usage.output}
    return {"outcome": outcome, "cost": cost, **tokens}
