"""The inbox, for export and import. Nothing that comes back is owed to a channel."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field
from sqlalchemy import insert

from app.base.database import Transaction
from app.base.sheets import Record, Sheet
from app.delivery.message import Kind, Ladder, Message, Priority, Source, Speech, State, Status
from app.delivery.tables import deliveries, messages, row_of

NOT_SENT = {"status": "unavailable", "detail": "It was exported before it went out."}


def _keep_messages(tx: Transaction, rows: Sequence[Record]) -> None:
    tx.execute_many(insert(messages), [row_of(Message(**row)) for row in rows])


def _keep_deliveries(tx: Transaction, rows: Sequence[Record]) -> None:
    tx.execute_many(insert(deliveries), [row | NOT_SENT if row["status"] == "pending" else row for row in rows])


MESSAGES = Sheet(
    messages,
    kinds={
        "kind": Kind,
        "priority": Priority,
        "state": State,
        "speech": Speech,
        "source": Source,
        "ladder": Ladder,
        "link": Annotated[str, Field(pattern=r"(?i)^https?://")],
        "rung": Annotated[int, Field(ge=0, le=2**31)],
    },
    usual={"priority": "medium", "source": "user"},
    required=("text", "kind", "state"),
    nested=("ladder",),
    spaced=("channels",),
    keep=_keep_messages,
)
DELIVERIES = Sheet(
    deliveries, {"status": Status}, required=("status",), left_out=("owed_since", "retry_at"), keep=_keep_deliveries
)
