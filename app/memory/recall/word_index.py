"""Which entries hold which words."""

import json

from sqlalchemy import text

from app.base.database import Transaction
from app.memory.recall import sentences, words

ENTRIES_AT_ONCE = 200
CHARACTERS_AT_ONCE = 100_000
PAGES_AT_ONCE = 100
LAST_KEY = 2**62
MEMORIES, TURNS = range(-LAST_KEY, 0), range(1, LAST_KEY)

_WAITING = "recall_entries e INDEXED BY ix_recall_entries_key"
_HOW_MANY = text(f"SELECT count(*) FROM (SELECT 1 FROM {_WAITING} WHERE words IS NULL AND key <= :last LIMIT :most)")
_NEXT_WAITING = text(
    f"""SELECT e.key, coalesce(t.text, m.text || ' ' || m.rationale), t.speaker FROM {_WAITING}
    LEFT JOIN turns t ON t.seq = e.turn LEFT JOIN memories m ON m.seq = -e.key
    WHERE e.words IS NULL ORDER BY e.key LIMIT {ENTRIES_AT_ONCE}"""
)
_SET_WORDS = text(
    """UPDATE recall_entries SET words = :words, asks = :asks, names = :names, dated = :dated,
    model = iif(:words = '', NULL, 0) WHERE key = :key"""
)
_ADD_WORDS = text("INSERT INTO recall_words (rowid, words) VALUES (:key, :words)")
_HOLDING = text(
    """SELECT json_group_array(rowid) FROM (SELECT rowid FROM recall_words
    WHERE recall_words MATCH :term AND rowid BETWEEN :first AND :last ORDER BY rowid DESC LIMIT :most)"""
)
_MERGE = text("INSERT INTO recall_words (recall_words, rank) VALUES ('merge', :pages)")
_CHANGES = text("SELECT total_changes()")


def waiting(tx: Transaction, *, most: int = 1, last: int = LAST_KEY) -> int:
    """How many entries up to that key are not yet indexed."""
    count: int = tx.execute(_HOW_MANY, {"most": most, "last": last}).scalar_one()
    return count


def index_some(tx: Transaction) -> bool:
    """Memories first. Returns whether more are waiting."""
    rows, room = [], CHARACTERS_AT_ONCE
    for key, said, speaker in tx.execute(_NEXT_WAITING).all():
        found = words.indexed(said, speaker) if said.strip() else ""
        rows.append({"key": key, "words": found, **sentences.traits(said)._asdict()})
        if (room := room - len(said)) < 0:
            break
    tx.execute_many(_SET_WORDS, rows)
    # Not by a trigger, in which FTS5 would write a segment of its own for each row.
    tx.execute_many(_ADD_WORDS, [row for row in rows if row["words"]])
    return bool(waiting(tx))


def holding(tx: Transaction, word: str, among: range, *, most: int, prefix: bool = False) -> list[int]:
    """The highest keys, in rising order. The word is one that `words` gave, and so holds no quote."""
    values = {"term": f'"{word}"{"*" * prefix}', "first": among.start, "last": among[-1], "most": most}
    keys: list[int] = json.loads(tx.execute(_HOLDING, values).scalar_one())
    return keys[::-1]


def merge_some(tx: Transaction, *, begin: bool) -> bool:
    """FTS5 deletes a word by writing it once more, as a note. Both go only when all its segments are made into one.

    Returns whether there is more to do.
    """
    before: int = tx.execute(_CHANGES).scalar_one()
    tx.execute(_MERGE, {"pages": -PAGES_AT_ONCE if begin else PAGES_AT_ONCE})
    after: int = tx.execute(_CHANGES).scalar_one()
    return after - before > 1
