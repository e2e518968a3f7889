"""Rows written as any other part would write them, with no word to the indexes."""

from datetime import timedelta

from sqlalchemy import Boolean, Float, Integer, delete, insert, update

from app.base.database import new_id
from app.memory import turn_store
from app.memory.memory_store import memories
from app.memory.turn import Thread, Turn

KNOWN = (
    "my passport is in the blue folder",
    "the house key is under the mat",
    "my email password is in the safe",
    "my sister's birthday is 4 June",
    "I am allergic to peanuts",
    "The user's dentist is Dr Okafor",
    "we chose Postgres for the billing project",
    "my bike is in the garage",
    "我的护照在蓝色的文件夹里",
    "I work as a nurse at the city hospital",
    "my physician is Dr Patel",
    "mein Reisepass ist im Ordner",
)
ANSWERED = {
    "where is my passport?": 0,
    "Where did I put my passport": 0,
    "I fly to Rome on Friday and need to pack, so where could the passport be?": 0,
    "where are the house keys?": 1,
    "when is my sister's birthday?": 3,
    "what am I allergic to?": 4,
    "what's the name of my dentist?": 5,
    "which database did we choose for billing?": 6,
    "我的护照在哪里": 8,
}
UNANSWERED = (
    "where is my car?",
    "where is my car key?",
    "where is my bike helmet?",
    "what is my wifi password?",
    "when is my brother's birthday?",
    "where is my wallet?",
    "where is my driving licence?",
    "who is my lawyer?",
    "why is the sky blue?",
    "what is the capital of France?",
    "when is Patel's birthday?",
    "wo ist mein Auto?",
    "where is it?",
    "hello",
    "我的车在哪里",
)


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


async def sure_of(kith, query, **options):
    return [hit.text for hit in await kith.engine.recall.search(query, **options) if hit.sure]
