"""Searching by words."""

import math
from collections import Counter

from sqlalchemy import select

from app.base.database import Transaction
from app.memory.memory_store import memories
from app.memory.recall import word_index, words
from app.memory.recall.hit import Hit
from app.memory.recall.tables import entries
from app.memory.turn_store import conversations, turns


def search(tx: Transaction, query: str, limit: int | None, only: str | None, assistant_id: str | None) -> list[Hit]:
    sought = words.sought(query[:2000])[:32]
    found = [word_index.holding(tx, word, most=5000) for word in sought]
    counts = Counter(key for keys in found for key in keys if only != ("turn" if key < 0 else "memory"))
    hits = []
    for key, count in counts.most_common(200):
        score, sure = count / len(sought), count >= math.floor(len(sought) / 2) + 1
        if key < 0:
            row = tx.execute(select(memories).filter_by(seq=-key)).one()
            if assistant_id is None or row.assistant_id in (None, assistant_id):
                hits.append(Hit(row.id, None, row.text, row.at, score * 1.2, "memory", row.conversation_id, sure=sure))
            continue
        joined = select(turns, conversations.c.kind, conversations.c.assistant_id).join(conversations)
        row = tx.execute(joined.join(entries, entries.c.turn == turns.c.seq).where(entries.c.key == key)).one()
        if assistant_id is None or row.kind != "job" or row.assistant_id in (None, assistant_id):
            asks, outside = row.text.endswith("?"), row.outside_through is not None
            said = (row.id, row.ref, row.text, row.at, score * (0.3 if asks else 1))
            hits.append(Hit(*said, "turn", row.conversation_id, row.speaker or row.role, outside, sure and not asks))
    return sorted(hits, key=lambda hit: (hit.score, hit.at), reverse=True)[:limit]
