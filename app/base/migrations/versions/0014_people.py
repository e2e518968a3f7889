"""People, and the guests of meetings."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def _needed(kind: type[sa.Text | sa.Integer | sa.Boolean], *names: str) -> list[sa.schema.SchemaItem]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _create(table: str, key: str, *columns: sa.schema.SchemaItem, of: tuple[str, ...] = ()) -> None:
    """`of` are the columns that name a person."""
    op.create_table(
        table,
        *_needed(sa.Text, key, *of),
        *columns,
        sa.PrimaryKeyConstraint(key, name=f"pk_{table}"),
        *(sa.ForeignKeyConstraint([each], ["people.id"], name=f"fk_{table}_{each}", ondelete="CASCADE") for each in of),
    )
    for each in of:
        op.create_index(f"ix_{table}_{each}", table, [each])


def upgrade() -> None:
    _create(
        "people",
        "id",
        *_needed(sa.Text, "whole_id", "name", "kind", "origin", "notes"),
        *_needed(sa.Boolean, "outside", "vip"),
        *_needed(sa.Integer, "created_at"),
    )
    op.create_index("ix_people_whole_id", "people", ["whole_id"])
    _create(
        "people_handles",
        "handle",
        *_needed(sa.Text, "platform", "standing", "source"),
        *_needed(sa.Integer, "seen_at"),
        of=("person_id",),
    )
    _create(
        "relationships",
        "id",
        *_needed(sa.Text, "kind"),
        *_needed(sa.Integer, "months", "days", "since"),
        sa.Column("task_id", sa.Text),
        *(sa.Column(name, sa.Integer) for name in ("raised_at", "passed_at")),
        of=("from_id", "to_id"),
    )
    _create(
        "people_contacts",
        "id",
        *_needed(sa.Integer, "at"),
        *_needed(sa.Text, "how", "ref", "via"),
        *_needed(sa.Boolean, "struck"),
        of=("person_id",),
    )
    op.create_index("ix_people_contacts_at", "people_contacts", ["at"])
    _create(
        "people_merges",
        "id",
        *_needed(sa.Integer, "at"),
        *_needed(sa.Text, "why"),
        sa.Column("undone_at", sa.Integer),
        of=("kept_id", "other_id"),
    )
    _create("people_removed", "digest", *_needed(sa.Integer, "until"))

    op.create_table("meeting_ends", *_needed(sa.Integer, "told_through"))
    op.add_column("calendar_events", sa.Column("guests", sa.Text, nullable=False, server_default=""))
    op.add_column("calendar_events", sa.Column("part", sa.Text, nullable=False, server_default="joined"))
    # The copies hold no guests, so each calendar is read afresh. Its events stay until then.
    op.execute("DELETE FROM calendar_copies")
    op.execute("""UPDATE sources SET cursor = '{}' WHERE cursor LIKE '%"span"%'""")
