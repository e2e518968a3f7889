"""The two switches that keep Kith from speaking: mute, and the pause."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import delete, insert, or_, select, update

from app.base import journal
from app.base.database import Transaction
from app.delivery.message import VOICE, Hushed
from app.delivery.tables import deliveries, quiet

Switch = Literal["mute", "pause"]


@dataclass(frozen=True, slots=True)
class Quiet:
    muted: bool = False
    paused: bool = False
    paused_until: datetime | None = None

    @property
    def speechless(self) -> bool:
        return self.muted or self.paused


def quiet_at(tx: Transaction, now: datetime) -> Quiet:
    rows = tx.execute(select(quiet).where(or_(quiet.c.until.is_(None), quiet.c.until > now)))
    ends = {row.switch: row.until for row in rows}
    return Quiet(muted="mute" in ends, paused="pause" in ends, paused_until=ends.get("pause"))


def set_switch(tx: Transaction, switch: Switch, *, on: bool, now: datetime, until: datetime | None = None) -> Quiet:
    tx.execute(delete(quiet).where(quiet.c.switch == switch))
    if on:
        tx.execute(insert(quiet), {"switch": switch, "until": until})
        speech = deliveries.c.owed_since.is_not(None) & (deliveries.c.channel == VOICE)
        tx.execute(update(deliveries).where(speech).values(status="muted", owed_since=None, retry_at=None))
        tx.emit(Hushed())
    journal.record(tx, journal.Entry(now, "switched on" if on else "switched off", switch))
    return quiet_at(tx, now)
