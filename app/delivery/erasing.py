"""Taking forgotten words out of the inbox."""

from collections.abc import Callable, Sequence

from sqlalchemy import delete, select, update

from app.base.database import Transaction
from app.delivery import inbox, outbox
from app.delivery.tables import messages


def erase_about(tx: Transaction, subject: str) -> None:
    outbox.withdraw(tx, [message for message in inbox.about(tx, subject) if message.live])
    tx.execute(delete(messages).filter_by(subject=subject))


def reports_holding(tx: Transaction, holds: Callable[[str], bool]) -> list[str]:
    """Of what a model may have written. A reminder's words are the user's own, and stay."""
    query = select(messages.c.id, messages.c.text).where(
        messages.c.kind.in_(["result", "nudge"]) | (messages.c.source != "user") & (messages.c.kind == "reminder")
    )
    return [message_id for message_id, text in tx.execute(query) if holds(text)]


def reword(tx: Transaction, message_ids: Sequence[str], reworded: Callable[[str], str]) -> None:
    for message_id in message_ids:
        if text := tx.execute(select(messages.c.text).filter_by(id=message_id)).scalar():
            tx.execute(update(messages).filter_by(id=message_id).values(text=reworded(text)))
