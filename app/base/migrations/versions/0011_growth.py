"""The diary, opinions and the growth log."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _create(name: str, key: tuple[str, ...], *parts: Any) -> None:
    owner = sa.ForeignKeyConstraint(
        ["assistant_id"], ["assistants.id"], name=f"fk_{name}_assistant_id", ondelete="CASCADE"
    )
    op.create_table(
        name, *_required(sa.Text, "assistant_id"), *parts, sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"), owner
    )


def upgrade() -> None:
    op.add_column("journal", sa.Column("until", sa.Integer))
    op.create_index("ix_journal_at", "journal", ["at"])
    _create(
        "diary",
        ("assistant_id", "date"),
        *_required(sa.Date, "date"),
        *_required(sa.Integer, "interaction_count"),
        sa.Column("counted", sa.Integer),
        *_required(sa.Boolean, "closed"),
        *_required(sa.Text, "tally", "plain", "searched"),
        sa.Column("prose", sa.Text),
    )
    uncounted = sa.text("counted IS NOT interaction_count")
    op.create_index("ix_diary_assistant_id", "diary", ["assistant_id"], sqlite_where=uncounted)
    op.create_table(
        "diary_work",
        *_required(sa.Integer, "seq", "at"),
        *_required(sa.Text, "title", "phase"),
        sa.PrimaryKeyConstraint("seq", name="pk_diary_work"),
    )
    _create(
        "opinions",
        ("seq",),
        *_required(sa.Integer, "seq", "evidence_count", "months_decayed"),
        *_required(sa.Text, "id", "key", "state", "topic", "belief", "source", "evidence"),
        *_required(sa.Float, "confidence"),
        *_required(sa.Date, "first_observed", "last_confirmed", "judged_on"),
        sa.Column("task_id", sa.Text),
        sa.UniqueConstraint("id", name="uq_opinions_id"),
    )
    op.create_index("ix_opinions_assistant_id_state", "opinions", ["assistant_id", "state"])
    _create(
        "growth_events",
        ("seq",),
        *_required(sa.Integer, "seq", "at"),
        *_required(sa.Text, "id", "type", "subject", "details", "before", "after", "evidence", "author"),
        *_required(sa.Text, "target", "restore"),
        sa.Column("revision", sa.Integer),
        sa.Column("undone_at", sa.Integer),
        sa.Column("drawn_since", sa.Date),
        sa.UniqueConstraint("id", name="uq_growth_events_id"),
    )
    op.create_index("ix_growth_events_assistant_id_type", "growth_events", ["assistant_id", "type"])
    _create(
        "growth_states",
        ("assistant_id",),
        *_required(sa.Integer, "diary_through", "interactions", "reminders_done", "erasures"),
        *_required(sa.Boolean, "switched_off", "frozen"),
        *_required(sa.Text, "pins"),
    )
    _create("growth_holds", ("assistant_id", "key"), *_required(sa.Text, "key"), sa.Column("until", sa.Integer))
    _create(
        "growth_offers",
        ("id",),
        *_required(sa.Text, "id", "state", "before", "after", "evidence"),
        *_required(sa.Integer, "at"),
        sa.Column("task_id", sa.Text),
        sa.Column("field", sa.Text),
    )
