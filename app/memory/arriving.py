"""Keeping memories, instructions and conversations that were made elsewhere."""

from collections.abc import Sequence

from sqlalchemy import bindparam, delete, insert, select

from app.base.database import Transaction
from app.memory import shelf, turn_store
from app.memory.memory import MAX_INSTRUCTIONS, Memory
from app.memory.memory_store import instructions, memories
from app.memory.turn import Thread, Turn
from app.memory.turn_store import conversations
from app.memory.words import gist

# Asked first, since `foresee` is too slow for thousands.
_ALIKE = select(memories.c.seq).where(memories.c.gist == bindparam("gist")).limit(1)


def remember(tx: Transaction, memory: Memory) -> bool:
    """False if it is known. It takes the place of no other, since nothing tells which of the two is the newer."""
    alike = tx.execute(_ALIKE, {"gist": gist(memory.text)}).first()
    if alike and not memory.superseded_by and shelf.foresee(tx, memory).known:
        return False
    shelf.add(tx, memory)
    return True


def instruct(tx: Transaction, text: str) -> bool:
    """After those that are there. False if there is no room."""
    before = tx.execute(select(instructions.c.text)).scalar() or ""
    if f"\n{text}\n" in f"\n{before}\n":
        return True
    if len(after := f"{before}\n{text}".strip()) > MAX_INSTRUCTIONS:
        return False
    tx.execute(delete(instructions))
    tx.execute(insert(instructions), {"text": after})
    return True


def continue_conversation(tx: Transaction, thread: Thread, turns: Sequence[Turn]) -> int | None:
    """Adds the exchanges that it has had since it was kept, and counts their turns. None if it is not kept."""
    if not (kept := next(iter(turn_store.threads(tx, conversations.c.id == thread.id)), None)):
        return None
    if later := [each for each in turns if each.exchange > kept.exchanges and kept.kind == "imported"]:
        ends = {name: getattr(thread, name) for name in ("last_at", "ended_at", "exchanges")}
        turn_store.change_thread(tx, kept.id, **ends)
        turn_store.add_turns(tx, later)
    return len(later)
