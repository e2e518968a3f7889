"""The transactions in which an approval is asked for, repeated and settled."""

from dataclasses import asdict, dataclass, fields, replace
from datetime import datetime

from sqlalchemy import ColumnElement, insert, select, update

from app.autonomy.action import Action
from app.autonomy.approval import Approval, State, next_step, patience
from app.autonomy.tables import approvals
from app.base import journal
from app.base.database import Transaction, new_id
from app.base.errors import KithError, NotFound
from app.base.journal import Entry
from app.delivery import inbox, outbox
from app.delivery import message as delivery
from app.delivery.message import DESKTOP, Message, Parcel
from app.schedule import upkeep
from app.schedule.task import Upkeep

JOB = "approval"
MAX_WAITING = 20
_SELECT = select(*(approvals.c[field.name] for field in fields(Approval))).order_by(approvals.c.seq)
_CLOSES_AS: dict[State, delivery.State] = {"approved": "completed", "denied": "skipped", "expired": "expired"}


@dataclass(frozen=True, slots=True)
class Petition:
    action: Action
    reason: str
    asker: str
    payload: str
    conversation_id: str | None = None
    private: bool = False


def ask(tx: Transaction, petition: Petition, now: datetime) -> Approval:
    """Asking again for what waits already gives that approval."""
    action, others = petition.action, waiting(tx, now)
    for other in others:
        if (other.action, other.detail, other.conversation_id) == (
            action.name,
            action.detail,
            petition.conversation_id,
        ):
            return other
    if len(others) >= MAX_WAITING:
        raise KithError(f"{MAX_WAITING} approvals are waiting already, so this was refused.", "Decide those first.")
    approval = Approval(
        id=new_id(),
        action=action.name,
        title=action.title,
        detail=action.detail,
        reason=petition.reason,
        sensitive=action.sensitive,
        asked_at=now,
        expires_at=now + patience(sensitive=action.sensitive)[-1],
        state="waiting",
        asker=petition.asker,
        payload=petition.payload,
        conversation_id=petition.conversation_id,
    )
    tx.execute(insert(approvals), asdict(approval))
    journal.record(tx, Entry(now, "asked", approval.id, petition.reason))
    text = f"{action.title}?\n{action.detail}"
    message = Message(new_id(), text, now, now, "approval", channels=(DESKTOP,), private=petition.private)
    inbox.post(tx, [replace(message, outside=True, subject=approval.id)])
    _arm(tx, approval, now)
    return approval


def fetch(tx: Transaction, *where: ColumnElement[bool]) -> list[Approval]:
    return [Approval(*row) for row in tx.execute(_SELECT.where(*where))]


def waiting(tx: Transaction, now: datetime) -> list[Approval]:
    """Oldest first."""
    return fetch(tx, approvals.c.state == "waiting", approvals.c.expires_at > now)


def approved(tx: Transaction) -> list[Approval]:
    """Those that have not been carried out yet."""
    return fetch(tx, approvals.c.state == "approved")


def get(tx: Transaction, approval_id: str) -> Approval:
    if not (found := fetch(tx, approvals.c.id == approval_id.strip())):
        raise NotFound(f"There is no approval {approval_id[:40]!r}.", "`kith approvals list` shows those that wait.")
    return found[0]


def remind(tx: Transaction, approval: Approval, now: datetime) -> None:
    outbox.queue(tx, [Parcel(each, DESKTOP, again=True) for each in inbox.about(tx, approval.id) if each.live], now)
    journal.record(tx, Entry(now, "retried", approval.id, "no answer yet"))
    _arm(tx, approval, now)


def settle(tx: Transaction, approval: Approval, state: State, now: datetime) -> Approval:
    """Its payload is needed no longer than until the asker has been told."""
    tx.execute(update(approvals).filter_by(id=approval.id).values(state=state, payload=""))
    journal.record(tx, Entry(now, state, approval.id, "no answer came, which counts as denied" * (state == "expired")))
    if state in _CLOSES_AS:
        inbox.close(tx, [each for each in inbox.about(tx, approval.id) if each.live], _CLOSES_AS[state], now)
        upkeep.disarm(tx, Upkeep(JOB, approval.id))
    return replace(approval, state=state)


def _arm(tx: Transaction, approval: Approval, now: datetime) -> None:
    upkeep.arm(tx, Upkeep(JOB, approval.id), "Follow up an approval", at=next_step(approval, now), now=now)
