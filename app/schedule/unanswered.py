"""What waits for the user: open check-ins, follow-ups and approvals."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, cast

from app.base.database import Transaction
from app.delivery import inbox
from app.delivery.message import Message

Kind = Literal["approval", "checkin", "followup", "question"]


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


def of_tasks(tx: Transaction) -> list[Awaited]:
    """What was snoozed is not waiting until it is back."""
    return [
        Awaited(
            each.task_id,
            cast(Kind, each.role),
            each.text,
            each.sent_at,
            _end(each),
            each.task_id,
            each.id,
            each.private,
        )
        for each in inbox.followed(tx)
        if each.task_id and each.state == "open" and each.role in ("checkin", "followup", "approval")
    ]


def _end(message: Message) -> datetime | None:
    rungs, last_wait, ending = message.climbs
    if not (ending and message.ring_again_at):
        return None
    waits = [*(rung.minutes for rung in rungs), last_wait or 0]
    return message.ring_again_at + timedelta(minutes=sum(waits[message.rung + 1 :]))
