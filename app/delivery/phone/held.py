"""The reminders that an ntfy server holds for later, and bringing it in line with what it should hold."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from hashlib import sha256
from typing import TYPE_CHECKING

from sqlalchemy import delete, select
from sqlalchemy.dialects.sqlite import insert

from app.base.clock import Clock
from app.base.database import Database, Transaction
from app.delivery.channel import Announcement
from app.delivery.phone.tables import handed

if TYPE_CHECKING:
    from app.delivery.phone.ntfy import NtfyChannel

LEAST_AHEAD = timedelta(seconds=20)
"""The server wants ten."""
PAST_KEPT = timedelta(days=7)
"""So that a machine that wakes late still knows that the phone has rung."""
UNSURE = ""


@dataclass(frozen=True, slots=True)
class Ring:
    task_id: str
    at: datetime

    @property
    def sequence(self) -> str:
        """Its name on the server. Handing it twice therefore rings once."""
        return sha256(f"{self.task_id} {self.at.timestamp()}".encode()).hexdigest()[:24]


def counts(tx: Transaction, now: datetime) -> Counter[str]:
    query = select(handed.c.channel).where(handed.c.due_at > now, handed.c.fingerprint != UNSURE)
    return Counter(tx.execute(query).scalars())


def certain(tx: Transaction, now: datetime) -> set[tuple[str, datetime]]:
    """The tasks and times that a server is known to hold."""
    query = select(handed.c.task_id, handed.c.due_at).where(handed.c.due_at > now, handed.c.fingerprint != UNSURE)
    return {(task_id, at) for task_id, at in tx.execute(query)}


def holders(tx: Transaction, now: datetime) -> set[str]:
    return set(tx.execute(select(handed.c.channel).where(handed.c.due_at > now)).scalars())


async def bring_in_line(
    channel: "NtfyChannel", wanted: Mapping[Ring, Announcement], database: Database, clock: Clock
) -> None:
    """Takes back first, then hands over in order. A row is written before its request, so no crash loses track."""
    holding = await database.read(partial(_held_by, channel.name))
    for ring in holding.keys() - wanted.keys():
        if ring.at > clock.now():
            await database.write(partial(_note, channel.name, ring, UNSURE))
            await channel.take_back(ring.sequence)
        if not clock.now() - PAST_KEPT < ring.at <= clock.now():
            await database.write(partial(_forget, channel.name, ring))
    for ring, announcement in wanted.items():
        fingerprint = sha256(f"{ring.sequence}\n{announcement.title}\n{announcement.body}".encode()).hexdigest()[:16]
        if holding.get(ring) != fingerprint and ring.at - clock.now() >= LEAST_AHEAD:
            await database.write(partial(_note, channel.name, ring, UNSURE))
            await channel.hand(ring.sequence, announcement, ring.at)
            await database.write(partial(_note, channel.name, ring, fingerprint))


def forget_all(channel: str, tx: Transaction) -> None:
    tx.execute(delete(handed).filter_by(channel=channel))


def _held_by(channel: str, tx: Transaction) -> dict[Ring, str]:
    rows = tx.execute(select(handed).filter_by(channel=channel))
    return {Ring(row.task_id, row.due_at): row.fingerprint for row in rows}


def _note(channel: str, ring: Ring, fingerprint: str, tx: Transaction) -> None:
    row = {"channel": channel, "task_id": ring.task_id, "due_at": ring.at, "fingerprint": fingerprint}
    tx.execute(insert(handed).prefix_with("OR REPLACE"), row)


def _forget(channel: str, ring: Ring, tx: Transaction) -> None:
    tx.execute(delete(handed).filter_by(channel=channel, task_id=ring.task_id, due_at=ring.at))
