"""Pulses."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.create_table(
        "pulses",
        *(sa.Column(name, sa.Text, nullable=False) for name in ("name", "title", "said", "schedule")),
        sa.Column("enabled", sa.Boolean, nullable=False),
        sa.Column("awaited_since", sa.Integer),
        sa.PrimaryKeyConstraint("name", name="pk_pulses"),
    )
