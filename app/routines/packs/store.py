"""Reading and writing the packs' tables, and each item's log."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from sqlalchemy import delete, insert, select

from app.base import journal
from app.base.database import Transaction
from app.base.journal import Entry
from app.routines.packs.pen import REMEMBERED
from app.routines.packs.tables import choices, mentions
from app.routines.packs.timing import When, read_when

LOG_KEPT = timedelta(days=30)
Ending = Literal["said", "silent", "lacking", "failed"]


@dataclass(frozen=True, slots=True)
class Choice:
    enabled: bool
    when: When | None
    """None for the pack's own."""
    since: datetime


Choices = Mapping[str, Choice]
"""By the item's id. One that was never touched is absent."""


def chosen(tx: Transaction) -> dict[str, Choice]:
    rows = tx.execute(select(choices))
    return {row.item: Choice(row.enabled, read_when(row.schedule) if row.schedule else None, row.since) for row in rows}


def choose(tx: Transaction, changed: Choices) -> None:
    rows = [
        {"item": item, "enabled": each.enabled, "schedule": each.when and str(each.when), "since": each.since}
        for item, each in changed.items()
    ]
    tx.execute_many(insert(choices).prefix_with("OR REPLACE"), rows)


def known(tx: Transaction, item_id: str, *, apart_from: datetime | None) -> dict[str, datetime]:
    """A run that was cut off before its message was posted must find its news again, so its own notes are left out."""
    rows = tx.execute(select(mentions.c.key, mentions.c.at).filter_by(item=item_id))
    return {key: at for key, at in rows if at != apart_from}


def note(tx: Transaction, item_id: str, keys: Collection[str], at: datetime) -> None:
    tx.execute_many(
        insert(mentions).prefix_with("OR REPLACE"), [{"item": item_id, "key": key, "at": at} for key in keys]
    )
    tx.execute(delete(mentions).where(mentions.c.item == item_id, mentions.c.at < at - REMEMBERED))


def forget_notes(tx: Transaction, item_ids: Collection[str]) -> None:
    tx.execute(delete(mentions).where(mentions.c.item.in_(item_ids)))


def log(tx: Transaction, item_id: str, kind: Ending, silence: str, now: datetime) -> None:
    """Under the item's own name, as its task may be one that several share."""
    journal.record(tx, Entry(now, kind, _subject(item_id), silence))
    journal.prune(tx, _subject(item_id), before=now - LOG_KEPT)


def logged(tx: Transaction, item_id: str, *, limit: int | None) -> list[Entry]:
    return journal.about(tx, _subject(item_id), limit=limit)


def _subject(item_id: str) -> str:
    return f"pack-item:{item_id}"
