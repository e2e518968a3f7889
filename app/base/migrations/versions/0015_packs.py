"""Packs."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_table(
        "pack_choices",
        sa.Column("item", sa.Text, nullable=False),
        sa.Column("enabled", sa.Boolean, nullable=False),
        sa.Column("schedule", sa.Text),
        sa.Column("since", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("item", name="pk_pack_choices"),
    )
    op.create_table(
        "pack_mentions",
        *(sa.Column(name, sa.Text, nullable=False) for name in ("item", "key")),
        sa.Column("at", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("item", "key", name="pk_pack_mentions"),
    )
