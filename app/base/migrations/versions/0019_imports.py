"""The record of what has been imported."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.create_table(
        "imported",
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("assistant_id", sa.Text),
        sa.PrimaryKeyConstraint("key", name="pk_imported"),
        sa.ForeignKeyConstraint(
            ["assistant_id"], ["assistants.id"], name="fk_imported_assistant_id", ondelete="SET NULL"
        ),
    )
