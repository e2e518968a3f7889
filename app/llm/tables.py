"""The ledger's table. It holds no word of a prompt or an answer."""

from sqlalchemy import Column, Float, Integer, Table, Text

from app.base.database import Instant, metadata

model_calls = Table(
    "model_calls",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("at", Instant, nullable=False),
    Column("day", Text, nullable=False, index=True),
    Column("purpose", Text, nullable=False),
    Column("assistant_id", Text),
    Column("model", Text, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("cost", Float, nullable=False),
    Column("input_tokens", Integer, nullable=False),
    Column("cached_tokens", Integer, nullable=False),
    Column("output_tokens", Integer, nullable=False),
)
