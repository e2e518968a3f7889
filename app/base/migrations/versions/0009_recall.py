"""The indexes of memories and turns."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_ENTER_TURNS = """
    INSERT INTO recall_entries (key, turn, at, words)
    SELECT (c.seq << 24) + row_number() OVER (PARTITION BY c.seq ORDER BY t.seq), t.seq, t.at,
        iif(t.state = 'running', '', NULL)
    FROM conversations c JOIN turns t ON t.conversation_id = c.id WHERE t.role != 'tool' AND NOT c.off_record"""
# A turn's vector also holds what the turn before it asked.
_EMBED_THE_NEXT_AGAIN = """DELETE FROM recall_vectors WHERE key = old.key + 1 AND key > 0;
    UPDATE recall_entries SET model = 0 WHERE key = old.key + 1 AND key > 0 AND model > 0;"""

_BESIDE_THE_TABLES = (
    """CREATE VIRTUAL TABLE recall_words USING fts5(
    words, content=recall_entries, content_rowid=key, tokenize='porter ascii', detail=none, columnsize=0)""",
    f"""CREATE TRIGGER recall_entry_changed AFTER UPDATE OF words ON recall_entries BEGIN
    INSERT INTO recall_words (recall_words, rowid, words) SELECT 'delete', old.key, old.words WHERE old.words != '';
    DELETE FROM recall_vectors WHERE key = old.key;
    {_EMBED_THE_NEXT_AGAIN}
    END""",
    f"""CREATE TRIGGER recall_entry_deleted AFTER DELETE ON recall_entries WHEN old.words != '' BEGIN
    INSERT INTO recall_words (recall_words, rowid, words) VALUES ('delete', old.key, old.words);
    {_EMBED_THE_NEXT_AGAIN}
    END""",
    """CREATE TRIGGER recall_turn_added AFTER INSERT ON turns WHEN new.role != 'tool' BEGIN
    INSERT INTO recall_entries (key, turn, at, words)
    SELECT 1 + coalesce(
        (SELECT max(key) FROM recall_entries WHERE key > c.seq << 24 AND key < (c.seq + 1) << 24), c.seq << 24
    ), new.seq, new.at, iif(new.state = 'running', '', NULL)
    FROM conversations c WHERE c.id = new.conversation_id AND NOT c.off_record;
    END""",
    """CREATE TRIGGER recall_turn_changed AFTER UPDATE OF text, state, at ON turns
    WHEN new.text != old.text OR new.at != old.at OR (new.state = 'running') != (old.state = 'running') BEGIN
    UPDATE recall_entries SET at = new.at, words = iif(new.state = 'running', '', NULL), model = NULL
    WHERE turn = new.seq;
    END""",
    """CREATE TRIGGER recall_turn_deleted AFTER DELETE ON turns BEGIN
    DELETE FROM recall_entries WHERE turn = old.seq;
    END""",
    f"""CREATE TRIGGER recall_record_changed AFTER UPDATE OF off_record ON conversations
    WHEN new.off_record != old.off_record BEGIN
    DELETE FROM recall_entries WHERE key > new.seq << 24 AND key < (new.seq + 1) << 24;
    {_ENTER_TURNS} AND c.seq = new.seq;
    END""",
    """CREATE TRIGGER recall_memory_added AFTER INSERT ON memories WHEN new.superseded_by IS NULL BEGIN
    INSERT INTO recall_entries (key, at) VALUES (-new.seq, new.at);
    END""",
    """CREATE TRIGGER recall_memory_changed AFTER UPDATE OF text, rationale, at, superseded_by ON memories
    WHEN (new.text, new.rationale, new.at, new.superseded_by)
        IS NOT (old.text, old.rationale, old.at, old.superseded_by) BEGIN
    DELETE FROM recall_entries WHERE key = -old.seq;
    INSERT INTO recall_entries (key, at) SELECT -new.seq, new.at WHERE new.superseded_by IS NULL;
    END""",
    """CREATE TRIGGER recall_memory_deleted AFTER DELETE ON memories BEGIN
    DELETE FROM recall_entries WHERE key = -old.seq;
    END""",
)


def upgrade() -> None:
    op.create_table(
        "recall_entries",
        sa.Column("key", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("turn", sa.Integer),
        sa.Column("at", sa.Integer, nullable=False),
        sa.Column("words", sa.Text),
        sa.Column("asks", sa.Float),
        sa.Column("names", sa.Boolean),
        sa.Column("dated", sa.Boolean),
        sa.Column("model", sa.Integer),
        sa.PrimaryKeyConstraint("key", name="pk_recall_entries"),
        sa.UniqueConstraint("turn", name="uq_recall_entries_turn"),
    )
    op.create_index("ix_recall_entries_at", "recall_entries", ["at"])
    op.create_index("ix_recall_entries_model", "recall_entries", ["model"])
    op.create_index("ix_recall_entries_key", "recall_entries", ["key"], sqlite_where=sa.text("words IS NULL"))
    op.create_table(
        "recall_vectors",
        sa.Column("serial", sa.Integer, nullable=False),
        sa.Column("key", sa.Integer, nullable=False),
        sa.Column("model", sa.Integer, nullable=False),
        sa.Column("vector", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("serial", name="pk_recall_vectors"),
        sa.UniqueConstraint("key", name="uq_recall_vectors_key"),
        sa.ForeignKeyConstraint(["key"], ["recall_entries.key"], name="fk_recall_vectors_key", ondelete="CASCADE"),
        sqlite_autoincrement=True,
    )
    for statement in _BESIDE_THE_TABLES:
        op.execute(statement)
    op.execute(_ENTER_TURNS)
    op.execute("INSERT INTO recall_entries (key, at) SELECT -seq, at FROM memories WHERE superseded_by IS NULL")
