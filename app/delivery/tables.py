"""The tables of `delivery`, and a message's form in them."""

import json
from typing import Any

from sqlalchemy import Boolean, Column, ForeignKey, Index, Integer, Row, Table, Text, text

from app.base.database import Instant, metadata
from app.delivery.message import Delivery, Ladder, Message, Rung

messages = Table(
    "messages",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("text", Text, nullable=False),
    Column("due_at", Instant, nullable=False),
    Column("sent_at", Instant, nullable=False),
    Column("kind", Text, nullable=False),
    Column("task_id", Text),
    Column("missed", Boolean, nullable=False),
    Column("priority", Text, nullable=False),
    Column("must_do", Boolean, nullable=False),
    Column("channels", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("ring_again_at", Instant),
    Column("closed_at", Instant),
    Column("private", Boolean, nullable=False, server_default="0"),
    Column("speech", Text),
    Column("source", Text, nullable=False, server_default="user"),
    Column("assistant_id", Text),
    Column("outside", Boolean, nullable=False, server_default="0"),
    Column("confidential", Boolean, nullable=False, server_default="0"),
    Column("subject", Text),
    Column("link", Text),
    Column("role", Text),
    Column("anchor", Text),
    Column("ladder", Text),
    Column("rung", Integer, nullable=False, server_default="0"),
    Index(None, "subject", sqlite_where=text("subject IS NOT NULL")),
    Index(None, "sent_at"),
    Index(None, "task_id", "state"),
    Index(None, "state", "kind", "task_id"),
    Index(None, "ring_again_at", sqlite_where=text("ring_again_at IS NOT NULL")),
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("message_id", ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True),
    Column("channel", Text, primary_key=True),
    Column("status", Text, nullable=False),
    Column("detail", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    # Null unless the delivery is still owed. What is owed is tried again at `retry_at`, and at every start.
    Column("owed_since", Instant),
    Column("retry_at", Instant),
    Index(None, "owed_since", sqlite_where=text("owed_since IS NOT NULL")),
    Index(None, "retry_at", sqlite_where=text("retry_at IS NOT NULL")),
)

quiet = Table(
    "quiet",
    metadata,
    Column("switch", Text, primary_key=True),
    Column("until", Instant),
)

_FIELDS = tuple(column.name for column in messages.columns if column.name != "seq")


def row_of(message: Message) -> dict[str, Any]:
    written = {"channels": " ".join(message.channels), "ladder": message.ladder and json.dumps(message.ladder)}
    return {name: getattr(message, name) for name in _FIELDS} | written


def message_of(row: Row[*tuple[Any, ...]], delivered: tuple[Delivery, ...] = ()) -> Message:
    stored = row._mapping
    fields: dict[str, Any] = {name: stored[name] for name in _FIELDS} | {"channels": tuple(row.channels.split())}
    if fields["ladder"]:
        rungs, *rest = json.loads(fields["ladder"])
        fields["ladder"] = Ladder(tuple(Rung(minutes, tuple(channels)) for minutes, channels in rungs), *rest)
    return Message(**fields, deliveries=delivered)
