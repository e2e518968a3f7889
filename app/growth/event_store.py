"""The growth log's rows."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from sqlalchemy import ColumnElement, insert, select, update

from app.base.database import Transaction, new_id
from app.base.errors import NotFound
from app.growth.records import Author, EventType, GrowthEvent, Value
from app.growth.tables import events

_AS_JSON = ("before", "after", "restore")
_ADD = insert(events)


@dataclass(frozen=True, slots=True)
class Logged:
    assistant_id: str
    at: datetime
    type: EventType
    subject: str
    details: str
    before: Value
    after: Value
    evidence: str
    author: Author
    target: str = ""
    restore: Mapping[str, Any] = field(default_factory=dict)
    drawn_since: date | None = None
    revision: int | None = None
    undone_at: datetime | None = None
    id: str = field(default_factory=new_id)

    def shown(self) -> GrowthEvent:
        return GrowthEvent(
            self.id,
            self.at,
            self.type,
            self.subject,
            self.details,
            self.before,
            self.after,
            self.evidence,
            self.author,
            self.revision,
            self.undone_at,
            undoable=self.type != "milestone" and bool(self.target) and not self.undone_at,
        )


def add(tx: Transaction, *new: Logged) -> None:
    tx.execute_many(_ADD, [_row(each) for each in new])


def save(tx: Transaction, event: Logged) -> None:
    tx.execute(update(events).filter_by(id=event.id).values(_row(event)))


def fetch(tx: Transaction, *where: ColumnElement[bool], limit: int | None = None, offset: int = 0) -> list[Logged]:
    """Newest first."""
    query = select(*(each for each in events.c if each.name != "seq")).where(*where).order_by(events.c.seq.desc())
    rows = (row._asdict() for row in tx.execute(query.limit(limit).offset(offset)))
    return [Logged(**row | {name: json.loads(row[name]) for name in _AS_JSON}) for row in rows]


def get(tx: Transaction, event_id: str) -> Logged:
    if not (found := fetch(tx, events.c.id == event_id.strip())):
        raise NotFound(f"There is no change {event_id[:40]!r}.", "`kith growth log` shows the ids.")
    return found[0]


def _row(event: Logged) -> dict[str, Any]:
    row = {each.name: getattr(event, each.name) for each in events.c if each.name != "seq"}
    return row | {name: json.dumps(row[name], ensure_ascii=False) for name in _AS_JSON}
