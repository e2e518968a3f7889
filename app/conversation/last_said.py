"""What "that" points at. It is found in what is stored, since each command may be a process of its own."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from app.base import journal
from app.base.database import Transaction
from app.delivery import inbox
from app.memory import shelf, turn_store
from app.memory.forgetting import JOURNAL_SUBJECT
from app.memory.listening import is_acknowledgement
from app.memory.memory import Memory
from app.memory.trace import GONE
from app.memory.turn import Turn

STILL_MEANT = timedelta(minutes=30)
MESSAGES_READ = 20


@dataclass(frozen=True, slots=True)
class Last:
    said: Turn | None = None
    """The user's words."""
    made: tuple[Memory, ...] = ()
    quoted: tuple[Memory, ...] = ()
    quotes_more: bool = False
    """Whether the reply quoted something that is no memory."""
    about_a_task: bool = False
    forgot: bool = False
    """Whether the last thing that happened was a forgetting, so that a second takes nothing older."""


def last_said(tx: Transaction, conversation_id: str | None, now: datetime) -> Last:
    since = now - STILL_MEANT
    thread = turn_store.thread(tx, conversation_id) if conversation_id else None
    exchange = turn_store.turns_of(tx, thread.id, after=thread.exchanges - 1) if thread else []
    spoke = max(thread.last_at if thread and thread.exchanges else since, since)
    added = shelf.fetch(tx, shelf.CURRENT, shelf.added_after(spoke), limit=1)
    latest = added[0].at if added else spoke
    if any(each.kind == "reminder" and each.sent_at > latest for each in inbox.newest(tx, limit=MESSAGES_READ)):
        return Last(about_a_task=True)
    for entry in journal.about(tx, JOURNAL_SUBJECT, limit=1):
        if entry.at > latest or (entry.at == latest and not added and _is_erased(exchange)):
            return Last(forgot=True)
    if added:
        return Last(made=tuple(added))
    if not exchange or exchange[-1].at < since:
        return Last()
    by_model = any(turn.by_model for turn in exchange)
    citing = [turn for turn in exchange if not by_model or (turn.call and turn.call.name == "remember")]
    ids = {each for turn in citing for each in turn.memory_ids}
    cited = tuple(shelf.fetch(tx, shelf.among(ids)))
    told = by_model or is_acknowledgement(exchange[-1])
    return Last(
        exchange[0] if exchange[0].role == "user" else None,
        made=tuple(each for each in cited if told and not each.superseded_by),
        quoted=() if told else cited,
        quotes_more=len(ids) > len(cited),
        about_a_task=any(turn.task_id for turn in exchange),
    )


def _is_erased(exchange: list[Turn]) -> bool:
    return not exchange or exchange[0].text == GONE
