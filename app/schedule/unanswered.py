"""What waits for the user: open check-ins, follow-ups and approvals, and the reminders of routines."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, cast

from sqlalchemy import select

from app.base.database import Transaction
from app.delivery import inbox
from app.delivery.message import Message
from app.schedule.store import tasks

Kind = Literal["approval", "checkin", "followup", "question", "routine"]
_ASKING = ("checkin", "followup", "approval")


@dataclass(frozen=True, slots=True)
class Awaited:
    id: str
    """What `kith approvals` takes if there is no `task_id`, and else what `kith schedule done` takes."""
    kind: Kind
    text: str
    since: datetime
    expires_at: datetime | None = None
    task_id: str | None = None
    message_id: str | None = None
    private: bool = False
    must_do: bool = False


def of_tasks(tx: Transaction) -> list[Awaited]:
    """What was snoozed is not waiting until it is back."""
    return [
        _awaited(each, each.task_id, cast(Kind, each.role))
        for each in inbox.followed(tx)
        if each.task_id and each.state == "open" and each.role in _ASKING
    ]


def of_routines(tx: Transaction) -> list[Awaited]:
    """The open reminders, such as a habit's, of tasks that a routine keeps and so no list shows. Oldest first."""
    kept = tx.execute(select(tasks.c.id).where(tasks.c.owner.is_not(None))).scalars().all()
    return [
        _awaited(each, each.task_id, "routine")
        for each in inbox.live_reminders(tx, kept)
        if each.task_id and each.state == "open" and each.role not in _ASKING
    ]


def _awaited(message: Message, task_id: str, kind: Kind) -> Awaited:
    return Awaited(
        task_id,
        kind,
        message.text,
        message.sent_at,
        _end(message),
        task_id,
        message.id,
        message.private,
        bool(message.must_do),
    )


def _end(message: Message) -> datetime | None:
    rungs, last_wait, ending = message.climbs
    if not (ending and message.ring_again_at):
        return None
    waits = [*(rung.minutes for rung in rungs), last_wait or 0]
    return message.ring_again_at + timedelta(minutes=sum(waits[message.rung + 1 :]))
