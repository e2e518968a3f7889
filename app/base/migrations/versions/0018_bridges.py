"""Chat apps."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]


def upgrade() -> None:
    op.add_column("turns", sa.Column("via", sa.Text))
    op.create_table(
        "chat_pairings",
        *_texts("app", "account", "owner", "owner_name", "room", "code_hash"),
        sa.Column("code_until", sa.Integer),
        sa.Column("guesses", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("app", name="pk_chat_pairings"),
    )
    op.create_table(
        "chat_rooms",
        *_texts("app", "room", "name", "resume"),
        sa.Column("minutes", sa.Integer, nullable=False),
        sa.Column("heard_at", sa.Integer),
        sa.PrimaryKeyConstraint("app", "room", name="pk_chat_rooms"),
    )
    op.create_table(
        "chat_arrivals",
        sa.Column("seq", sa.Integer, nullable=False),
        *_texts("app", "key", "room", "state"),
        sa.Column("sent_at", sa.Integer, nullable=False),
        sa.Column("shared", sa.Boolean, nullable=False),
        *_texts("text", "message_id", "replies"),
        sa.PrimaryKeyConstraint("seq", name="pk_chat_arrivals"),
        sa.UniqueConstraint("app", "key", name="uq_chat_arrivals_app_key"),
    )
    op.create_table(
        "chat_posts",
        *_texts("app", "room", "ref", "message_id", "labels"),
        sa.Column("at", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("app", "room", "ref", name="pk_chat_posts"),
    )
    op.create_index("ix_chat_posts_message_id", "chat_posts", ["message_id"])
