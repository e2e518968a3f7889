"""Keeping the turns of a file as closed conversations."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import select

from app.base.database import Transaction
from app.memory import turn_store
from app.memory.recall.state import Line
from app.memory.turn import Role, Thread, Turn
from app.memory.turn_store import conversations, turns

ASSISTANTS = frozenset({"assistant", "ai", "bot", "model", "kith", "chatgpt", "claude", "gemini"})


def keep(tx: Transaction, lines: Sequence[Line]) -> int:
    """Returns how many were new."""
    known = set(tx.execute(select(turns.c.id).where(turns.c.id.in_([line.id for line in lines]))).scalars())
    grouped = defaultdict(list)
    for line in lines:
        if line.id not in known:
            known.add(line.id)
            grouped[line.conversation_id].append(line)
    begun = {each.id: each for each in turn_store.threads(tx, conversations.c.id.in_(grouped))}
    threads, new = [], []
    for conversation_id, said in grouped.items():
        before = begun.get(conversation_id)
        times = [line.at for line in said] + ([before.started_at, before.last_at] if before else [])
        exchange = before.exchanges if before else 0
        for line in said:
            role: Role = "assistant" if line.speaker.lower() in ASSISTANTS else "user"
            exchange += role == "user" or not exchange
            new.append(
                Turn(line.id, conversation_id, exchange, line.at, role, line.text, speaker=line.speaker, ref=line.ref)
            )
        first, last = min(times), max(times)
        if before:
            turn_store.change_thread(tx, before.id, started_at=first, last_at=last, ended_at=last, exchanges=exchange)
        else:
            threads.append(Thread(conversation_id, "imported", first, last, "closed", last, exchanges=exchange))
    turn_store.add_threads(tx, threads)
    turn_store.add_turns(tx, new)
    return len(new)
