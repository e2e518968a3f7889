"""Each pulse as it was last compiled, so that "every 2h" goes on counting from when it was first read."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.dialects.sqlite import insert

from app.base.database import Transaction
from app.routines.pulses.tables import pulses
from app.schedule.records import schedule_of, schedule_record
from app.when.schedule import Schedule


@dataclass(frozen=True, slots=True)
class Compiled:
    title: str
    said: str
    """The schedule as it is written."""
    schedule: Schedule
    enabled: bool


def compiled(tx: Transaction) -> dict[str, Compiled]:
    rows = tx.execute(select(pulses))
    return {row.name: Compiled(row.title, row.said, schedule_of(json.loads(row.schedule)), row.enabled) for row in rows}


def keep(tx: Transaction, wanted: Mapping[str, Compiled]) -> None:
    stored = compiled(tx)
    gone = [{"gone": name} for name in stored.keys() - wanted.keys()]
    tx.execute_many(delete(pulses).where(pulses.c.name == bindparam("gone")), gone)
    for name, each in wanted.items():
        if each != stored.get(name):
            schedule = json.dumps(schedule_record(each.schedule))
            row = {"title": each.title, "said": each.said, "schedule": schedule, "enabled": each.enabled}
            tx.execute(insert(pulses).values(name=name, **row).on_conflict_do_update(set_=row))


def stop(tx: Transaction, name: str) -> None:
    """Until its file can be read again."""
    tx.execute(update(pulses).filter_by(name=name).values(enabled=False))


def awaited(tx: Transaction) -> dict[str, datetime]:
    """Those whose last run stopped for an approval, and when."""
    rows = tx.execute(select(pulses.c.name, pulses.c.awaited_since).where(pulses.c.awaited_since.is_not(None)))
    return {row.name: row.awaited_since for row in rows}


def await_since(tx: Transaction, name: str, at: datetime | None) -> None:
    tx.execute(update(pulses).filter_by(name=name).values(awaited_since=at))
