"""The inbox, for export and import."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Annotated

from pydantic import AfterValidator, Field
from sqlalchemy import insert

from app.base.database import Transaction
from app.base.sheets import Record, Sheet
from app.delivery.message import Kind, Ladder, Message, Priority, Source, Speech, State, Status
from app.delivery.tables import deliveries, messages, row_of

STILL_OWED_FOR = timedelta(days=1)
_WEB = ("https://", "http://")
_NOT_SENT = {"status": "unavailable", "detail": "It was exported before it went out."}


def _keep_messages(tx: Transaction, rows: Sequence[Record]) -> None:
    tx.execute_many(insert(messages), [row_of(Message(**row)) for row in rows])


def owed_no_more(delivery: Record, *, live: bool, now: datetime) -> Record:
    """What quiet hours held last night still goes out, and what was owed long ago does not."""
    if not delivery["owed_since"] or (live and delivery["owed_since"] > now - STILL_OWED_FOR):
        return delivery
    return delivery | {"owed_since": None, "retry_at": None} | (_NOT_SENT if delivery["status"] == "pending" else {})


MESSAGES = Sheet(
    messages,
    kinds={
        "kind": Kind,
        "priority": Priority,
        "state": State,
        "speech": Speech,
        "source": Source,
        "ladder": Ladder,
        "link": Annotated[str, AfterValidator(lambda link: link if link.lower().startswith(_WEB) else None)],
        "rung": Annotated[int, Field(ge=0, le=2**31)],
    },
    usual={"priority": "medium", "source": "user"},
    required=("text", "kind", "state"),
    nested=("ladder",),
    spaced=("channels",),
    keep=_keep_messages,
)
DELIVERIES = Sheet(deliveries, {"status": Status}, required=("status",))
