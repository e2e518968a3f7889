"""What the heartbeat says, and the record from which it can be explained."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time, tzinfo
from functools import cache
from typing import Literal

from pydantic import TypeAdapter
from sqlalchemy import delete, func, insert, select, update

from app.base.database import Transaction, new_id
from app.base.text import counted
from app.base.zones import instant, wall
from app.delivery import inbox
from app.delivery.message import DESKTOP, VOICE, Message
from app.heartbeat.beat import Decider
from app.heartbeat.facts import Fact, Kind
from app.heartbeat.tables import nudges

State = Literal["later", "showing", "said"]
"""Only a meeting's alert is `showing`, until it is taken down."""
MOST_LINES = 20
MOST_FACTS = 50
NUDGES_KEPT = 2000
_HEADINGS = {"mail": "new mail", "deadline": "missed deadline"}


@dataclass(frozen=True, slots=True)
class Nudge:
    id: str
    """Its message's."""
    at: datetime
    text: str
    facts: tuple[Fact, ...]
    reason: str
    outside: bool
    confidential: bool
    decided_by: Decider = "rule"
    cost: float = 0.0

    @property
    def kind(self) -> Kind:
        return self.facts[0].kind


@cache
def as_json() -> TypeAdapter[Nudge]:
    return TypeAdapter(Nudge)


def by_rule(alike: Sequence[Fact], now: datetime) -> Nudge:
    """Of one kind."""
    first, reason = alike[0], " ".join(dict.fromkeys(each.rule for each in alike))
    lines = [first.text, first.detail]
    if len(alike) > 1:
        lines = [counted(len(alike), _HEADINGS[first.kind]) + " to know of" * (first.kind == "mail"), *listing(alike)]
    outside, confidential = any(each.outside for each in alike), any(each.confidential for each in alike)
    return Nudge(
        new_id(), now, "\n".join(filter(None, lines)), tuple(alike[:MOST_FACTS]), reason, outside, confidential
    )


def listing(facts: Sequence[Fact]) -> list[str]:
    more = [f"and {len(facts) - MOST_LINES:,} more"] if len(facts) > MOST_LINES else []
    return [*(f"• {each.line}" for each in facts[:MOST_LINES]), *more]


def room_today(tx: Transaction, limit: int, now: datetime, zone: tzinfo) -> int:
    midnight = instant(datetime.combine(wall(now, zone).date(), time.min), zone)
    query = select(func.count()).where(nudges.c.counts, nudges.c.at.between(midnight, now))
    return limit - int(tx.execute(query).scalar_one())


def say(tx: Transaction, nudge: Nudge, now: datetime, *, aloud: bool) -> None:
    """One that is not `aloud` goes only to the inbox."""
    first, meeting = nudge.facts[0], nudge.kind == "meeting"
    message = Message(nudge.id, nudge.text, now, now, "nudge", source="assistant", subject=first.key, link=first.link)
    channels = (DESKTOP, VOICE) if aloud else ()
    inbox.post(tx, [replace(message, channels=channels, outside=nudge.outside, confidential=nudge.confidential)])
    keep(tx, replace(nudge, at=now), "showing" if meeting else "said", counts=aloud and not meeting)


def keep(tx: Transaction, nudge: Nudge, state: State, *, counts: bool = False) -> None:
    """`counts` towards the daily limit."""
    row = {"message_id": nudge.id, "at": nudge.at, "state": state, "counts": counts}
    record = as_json().dump_json(nudge, exclude_defaults=True).decode()
    tx.execute(insert(nudges).prefix_with("OR REPLACE"), row | {"record": record})
    newest = select(func.max(nudges.c.seq)).scalar_subquery()
    tx.execute(delete(nudges).where(nudges.c.seq <= newest - NUDGES_KEPT))


def find(tx: Transaction, message_id: str) -> Nudge | None:
    record = tx.execute(select(nudges.c.record).filter_by(message_id=message_id)).scalar()
    return as_json().validate_json(record) if record else None


def in_state(tx: Transaction, state: State) -> list[Nudge]:
    query = select(nudges.c.record).filter_by(state=state).order_by(nudges.c.at)
    return [as_json().validate_json(record) for record in tx.execute(query).scalars()]


def retire(tx: Transaction, nudge: Nudge, now: datetime) -> None:
    """Takes it off the screen, or keeps it from ever getting there."""
    tx.execute(update(nudges).filter_by(message_id=nudge.id).values(state="said"))
    showing = [each for each in inbox.about(tx, nudge.facts[0].key) if each.id == nudge.id and each.live]
    inbox.close(tx, showing, "expired", now)
