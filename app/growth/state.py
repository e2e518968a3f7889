"""Where each assistant's growth stands, and what is not to be proposed to it again."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from hashlib import sha256

from sqlalchemy import bindparam, delete, insert, or_, select, update

from app.base.database import Transaction
from app.growth.tables import holds, states
from app.identity.store import Assistant

NOT_AGAIN_FOR = timedelta(days=90)
_STATE = select(states).where(states.c.assistant_id == bindparam("id"))
_SAVE = insert(states).prefix_with("OR REPLACE")


@dataclass(frozen=True, slots=True)
class State:
    assistant_id: str
    diary_through: datetime
    """The diary's next run starts with this moment's day."""
    switched_off: bool = False
    frozen: bool = False
    pins: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    interactions: int = 0
    reminders_done: int = 0
    erasures: int = 0


def of(tx: Transaction, assistant: Assistant) -> State:
    if not (row := tx.execute(_STATE, {"id": assistant.id}).first()):
        return State(assistant.id, assistant.created_at)
    pins = {trait: (low, high) for trait, (low, high) in json.loads(row.pins).items()}
    return replace(State(**row._asdict()), pins=pins)


def save(tx: Transaction, state: State) -> None:
    tx.execute(_SAVE, {each.name: getattr(state, each.name) for each in states.c} | {"pins": json.dumps(state.pins)})


def switch_on(tx: Transaction, now: datetime) -> None:
    """The days for which the diary was switched off are not made up."""
    tx.execute(update(states).filter_by(switched_off=True).values(switched_off=False, diary_through=now))


def key_of(kind: str, words: str) -> str:
    """It holds none of the words, which may be forgotten while it stays."""
    return f"{kind}:{sha256(' '.join(words.casefold().strip(' .').split()).encode()).hexdigest()[:16]}"


def held_back(tx: Transaction, assistant_id: str, now: datetime) -> set[str]:
    in_force = or_(holds.c.until.is_(None), holds.c.until > now)
    return set(tx.execute(select(holds.c.key).filter_by(assistant_id=assistant_id).where(in_force)).scalars())


def hold_back(tx: Transaction, assistant_id: str, *keys: str, until: datetime | None) -> None:
    rows = [{"assistant_id": assistant_id, "key": key, "until": until} for key in keys]
    tx.execute_many(insert(holds).prefix_with("OR REPLACE"), rows)


def release(tx: Transaction, assistant_id: str, *keys: str) -> None:
    tx.execute(delete(holds).filter_by(assistant_id=assistant_id).where(holds.c.key.in_(keys)))
