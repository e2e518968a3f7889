"""Which entries a model has still to embed, and keeping what it made of them."""

import json
from collections.abc import Iterable, Mapping

from sqlalchemy import text

from app.base.database import Transaction
from app.memory.recall.sentences import LONGEST_READ, passage

# Each of these reads a short run of the index, where "model != :model" would read all of it.
_ANOTHER_MODEL = text(
    """SELECT coalesce((SELECT min(model) FROM recall_entries WHERE model < :model),
    (SELECT min(model) FROM recall_entries WHERE model > :model))"""
)
_EMBEDDED_BY = text("SELECT key FROM recall_entries WHERE model = :model ORDER BY key LIMIT :most")
_COUNTS = text("SELECT count(*) FILTER (WHERE model = :model), count(*) FROM recall_entries WHERE model >= 0")
_TEXTS = text(
    f"""SELECT e.key, substr(coalesce(t.text, trim(m.text || ' ' || m.rationale)), 1, {LONGEST_READ}), t.speaker
    FROM json_each(:keys) k CROSS JOIN recall_entries e ON e.key = k.value
    LEFT JOIN turns t ON t.seq = e.turn LEFT JOIN memories m ON m.seq = -e.key WHERE e.words != ''"""
)
_KEEP = text("INSERT OR REPLACE INTO recall_vectors (key, model, vector) VALUES (:key, :model, :vector)")
_MARK = text("UPDATE recall_entries SET model = :model WHERE key = :key")


def waiting(tx: Transaction, model: int, *, most: int) -> list[int]:
    """What has no vector at all comes before what has another model's, and memories before turns."""
    if (other := tx.execute(_ANOTHER_MODEL, {"model": model}).scalar()) is None:
        return []
    return list(tx.execute(_EMBEDDED_BY, {"model": other, "most": most}).scalars())


def counts(tx: Transaction, model: int | None) -> tuple[int, int]:
    """How many that model has embedded, and how many there are."""
    done, total = tx.execute(_COUNTS, {"model": model}).one()
    return done, total


def passages(tx: Transaction, keys: Iterable[int]) -> dict[int, str]:
    keys = list(keys)
    wanted = sorted({*keys, *(key - 1 for key in keys if key > 0)})
    rows = {key: (said, speaker) for key, said, speaker in tx.execute(_TEXTS, {"keys": json.dumps(wanted)})}
    found = {}
    for key in filter(rows.__contains__, keys):
        (said, speaker), (before, other) = rows[key], rows.get(key - 1, ("", None))
        found[key] = passage(said, before, filter(None, {speaker, other})) if key > 0 else said
    return found


def keep(tx: Transaction, model: int, embedded: Mapping[int, str], vectors: Iterable[bytes]) -> None:
    """Leaves out what was changed or forgotten while it was being embedded."""
    present = passages(tx, embedded)
    rows = [
        {"key": key, "model": model, "vector": vector}
        for (key, said), vector in zip(embedded.items(), vectors, strict=True)
        if present.get(key) == said
    ]
    tx.execute_many(_KEEP, rows)
    tx.execute_many(_MARK, rows)
