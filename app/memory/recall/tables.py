"""The indexes of memories and turns. Triggers keep them in step, so those who write the rows need not know of them."""

from sqlalchemy import DDL, Boolean, Column, Float, ForeignKey, Index, Integer, LargeBinary, Table, Text, event, text

from app.base.database import Instant, metadata

PLACE_BITS = 24

entries = Table(
    "recall_entries",
    metadata,
    # A turn's is its conversation's number and then, in the last PLACE_BITS, its place there. So its neighbours
    # are known without a query, and no entry need hold another's words. A memory's is its own number, negated.
    Column("key", Integer, primary_key=True, autoincrement=False),
    Column("turn", Integer, unique=True),
    Column("at", Instant, nullable=False, index=True),
    # Null until they are indexed. Empty for what must not be found, such as a turn that is still running.
    Column("words", Text),
    # The share of it that is questions, whether it holds a proper name, and whether it speaks of a time.
    Column("asks", Float),
    Column("names", Boolean),
    Column("dated", Boolean),
    # The model that has embedded it: 0 for none yet, and null while there is nothing to embed.
    Column("model", Integer, index=True),
    Index(None, "key", sqlite_where=text("words IS NULL")),
)

vectors = Table(
    "recall_vectors",
    metadata,
    # Only ever rises, so the process that holds them in memory can ask for what is new.
    Column("serial", Integer, primary_key=True),
    Column("key", ForeignKey("recall_entries.key", ondelete="CASCADE"), nullable=False, unique=True),
    Column("model", Integer, nullable=False),
    # A signed byte for each dimension.
    Column("vector", LargeBinary, nullable=False),
    sqlite_autoincrement=True,
)

_ENTER_TURNS = """
    INSERT INTO recall_entries (key, turn, at, words)
    SELECT (c.seq << 24) + row_number() OVER (PARTITION BY c.seq ORDER BY t.seq), t.seq, t.at,
        iif(t.state = 'running', '', NULL)
    FROM conversations c JOIN turns t ON t.conversation_id = c.id WHERE t.role != 'tool' AND NOT c.off_record"""
# A turn's vector also holds what the turn before it asked.
_EMBED_THE_NEXT_AGAIN = """DELETE FROM recall_vectors WHERE key = old.key + 1 AND key > 0;
    UPDATE recall_entries SET model = 0 WHERE key = old.key + 1 AND key > 0 AND model > 0;"""

BESIDE_THE_TABLES = (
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

for _statement in BESIDE_THE_TABLES:
    event.listen(metadata, "after_create", DDL(_statement))  # type: ignore[no-untyped-call]
