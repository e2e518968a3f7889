"""The stored instances, and the copy from which others can be worked out."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime

from sqlalchemy import bindparam, delete, insert, select

from app.base.database import Transaction
from app.sources.calendar.rows import Row, Span
from app.sources.items import Event, Guest
from app.sources.source import Source
from app.sources.tables import calendar_copies as copies
from app.sources.tables import calendar_events as events

AT_ONCE = 100
_ROWS = select(*(events.c[name] for name in Row._fields))


@dataclass(frozen=True, slots=True)
class Difference:
    """Worked out beforehand, so that a large calendar holds the database's one writer only briefly."""

    put: list[Row]
    gone: list[dict[str, str]]

    def __bool__(self) -> bool:
        return bool(self.put or self.gone)


def packed_copy(tx: Transaction, source_id: str) -> bytes | None:
    packed: bytes | None = tx.execute(select(copies.c["copy"]).filter_by(source_id=source_id)).scalar()
    return packed


def difference(tx: Transaction, source_id: str, rows: Iterable[Row]) -> Difference:
    stored = {row[0]: hash(tuple(row)) for row in tx.execute(_ROWS.where(events.c.source_id == source_id))}
    put = [row for row in rows if stored.pop(row.key, None) != hash(row)]
    return Difference(put, [{"which": key} for key in stored])


def save(tx: Transaction, source_id: str, changes: Difference, copy: bytes | None) -> None:
    one = (events.c.source_id == source_id) & (events.c.key == bindparam("which"))
    tx.execute_many(delete(events).where(one), changes.gone)
    for start in range(0, len(changes.put), AT_ONCE):
        rows = [{"source_id": source_id, **row._asdict()} for row in changes.put[start : start + AT_ONCE]]
        tx.execute_many(insert(events).prefix_with("OR REPLACE"), rows)
    if copy:
        tx.execute(insert(copies).prefix_with("OR REPLACE"), {"source_id": source_id, "copy": copy})


def during(tx: Transaction, span: Span) -> list[tuple[str, Row]]:
    since, until = (each.timestamp() for each in span)
    touches = (events.c.starts < until) & ((events.c.ends > since) | (events.c.starts >= since))
    return [(row[-1], Row._make(row[:-1])) for row in tx.execute(_ROWS.add_columns(events.c.source_id).where(touches))]


def one(tx: Transaction, source_id: str, key: str) -> Row | None:
    row = tx.execute(_ROWS.where(events.c.source_id == source_id, events.c.key == key)).first()
    return Row._make(row) if row else None


def event_of(row: Row, source: Source, name: str) -> Event:
    where = f"{source.id}:{row.key}", source.id, name, source.entry.hosted_model
    start, end = datetime.fromtimestamp(row.starts, UTC), datetime.fromtimestamp(row.ends, UTC)
    day = date.fromisoformat(row.day) if row.day else None
    guests = tuple(map(Guest._make, json.loads(row.guests))) if row.guests else ()
    return Event(*where, row.title, start, end, day, row.location, row.link, row.free, guests, row.part)


def in_order(rows: Iterable[tuple[str, Row]], named: Mapping[str, tuple[Source, str]]) -> list[Event]:
    """An event that two calendars share is given once, from the first of them in the settings."""
    rank = {source_id: place for place, source_id in enumerate(named)}
    found: dict[tuple[str, int, str], Event] = {}
    for source_id, row in sorted((each for each in rows if each[0] in rank), key=lambda each: rank[each[0]]):
        if (same := (row.key, row.starts, row.title)) not in found:
            found[same] = event_of(row, *named[source_id])
    return sorted(found.values(), key=lambda event: (event.start, not event.all_day, event.title, event.id))
