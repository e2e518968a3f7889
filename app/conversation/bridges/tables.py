"""Who owns each chat app, its rooms, what has arrived, and which posts carry buttons."""

from sqlalchemy import Boolean, Column, Integer, Table, Text, UniqueConstraint

from app.base.database import Instant, metadata

pairings = Table(
    "chat_pairings",
    metadata,
    Column("app", Text, primary_key=True),
    *(Column(name, Text, nullable=False) for name in ("account", "owner", "owner_name", "room", "code_hash")),
    Column("code_until", Instant),
    Column("guesses", Integer, nullable=False),
)

rooms = Table(
    "chat_rooms",
    metadata,
    *(Column(name, Text, primary_key=True) for name in ("app", "room")),
    *(Column(name, Text, nullable=False) for name in ("name", "resume")),
    Column("minutes", Integer, nullable=False),
    Column("heard_at", Instant),
)

arrivals = Table(
    "chat_arrivals",
    metadata,
    Column("seq", Integer, primary_key=True),
    *(Column(name, Text, nullable=False) for name in ("app", "key", "room", "state")),
    Column("sent_at", Instant, nullable=False),
    Column("shared", Boolean, nullable=False),
    *(Column(name, Text, nullable=False) for name in ("text", "message_id", "replies")),
    UniqueConstraint("app", "key"),
)

posts = Table(
    "chat_posts",
    metadata,
    *(Column(name, Text, primary_key=True) for name in ("app", "room", "ref")),
    Column("message_id", Text, nullable=False, index=True),
    Column("labels", Text, nullable=False),
    Column("at", Instant, nullable=False),
)
