"""Taking approvals out of the record, with the messages that asked for them."""

from collections.abc import Callable
from datetime import datetime

from sqlalchemy import ColumnElement, delete

from app.autonomy import queue
from app.autonomy.approval import Approval
from app.autonomy.tables import approvals
from app.base import journal
from app.base.database import Transaction
from app.delivery.erasing import erase_about
from app.schedule import upkeep
from app.schedule.task import Upkeep


def erase_of(tx: Transaction, conversation_id: str, *, before: datetime | None = None) -> None:
    asked: list[ColumnElement[bool]] = [approvals.c.asked_at < before] if before else []
    _erase(tx, queue.fetch(tx, approvals.c.conversation_id == conversation_id, *asked))


def erase_where(tx: Transaction, unwanted: Callable[[Approval], bool]) -> None:
    _erase(tx, list(filter(unwanted, queue.fetch(tx))))


def _erase(tx: Transaction, gone: list[Approval]) -> None:
    """One that was waiting can no longer be granted."""
    for approval in gone:
        tx.execute(delete(approvals).filter_by(id=approval.id))
        upkeep.disarm(tx, Upkeep(queue.JOB, approval.id))
        erase_about(tx, approval.id)
    journal.forget(tx, [approval.id for approval in gone])
