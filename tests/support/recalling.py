"""Rows written as any other part would write them, with no word to the indexes."""

from datetime import timedelta

from sqlalchemy import Boolean, Float, Integer, delete, insert, update

from app.base.database import new_id
from app.memory import turn_store
from app.memory.memory_store import memories
from app.memory.turn import Thread, Turn


async def talk(kith, *said, days_ago=0, **thread):
    """The user and the assistant take turns. Each is a text, or the fields of a turn. Returns the turns."""
    at = kith.clock.now() - timedelta(days=days_ago)
    begun = Thread(**{"id": new_id(), "kind": "side", "started_at": at, "last_at": at} | thread)
    turns = [
        Turn(
            **{"id": new_id(), "conversation_id": begun.id, "exchange": place // 2 + 1, "at": at}
            | {"role": "assistant" if place % 2 else "user"}
            | (each if isinstance(each, dict) else {"text": each})
        )
        for place, each in enumerate(said)
    ]
    await kith.engine.database.write(lambda tx: (turn_store.add_threads(tx, [begun]), turn_store.add_turns(tx, turns)))
    return turns


async def note(kith, text, *, days_ago=0, **fields):
    """Returns the memory's id."""
    required = [each for each in memories.c if not (each.nullable or each.primary_key)]
    row = {each.name: 0 if isinstance(each.type, Boolean | Float | Integer) else "" for each in required}
    row |= {"id": new_id(), "text": text, "category": "facts", "importance": 0.5}
    row |= {"at": kith.clock.now() - timedelta(days=days_ago)} | fields
    await kith.engine.database.write(lambda tx: tx.execute(insert(memories), row))
    return row["id"]


async def change(kith, table, row_id, **values):
    await kith.engine.database.write(lambda tx: tx.execute(update(table).filter_by(id=row_id).values(values)))


async def remove(kith, table, row_id):
    await kith.engine.database.write(lambda tx: tx.execute(delete(table).filter_by(id=row_id)))


async def found(kith, query, **options):
    return [hit.text for hit in await kith.engine.recall.search(query, **options)]
