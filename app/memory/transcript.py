"""The part of a conversation that a model may draw memories from, cut to what fits its context."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from sqlalchemy import func, select

from app.base.database import Transaction
from app.base.zones import wall
from app.llm.tokens import BYTES_IN_A_TOKEN, tokens_in
from app.memory import turn_store
from app.memory.trace import GONE
from app.memory.turn import Thread, Turn
from app.memory.turn_store import turns
from app.memory.words import without_log_lines
from app.when.read import read
from app.when.reading import MAX_TEXT, Context

EXCHANGES_READ_AT_ONCE = 300
LONGEST_REPLY = 1200
"""Of a longer one a summary gets the start and the end, which is where a promise stands."""
_ABOUT_ONESELF = re.compile(r"\b(?:i|my|we|our)\b \w|\bI['\u2019]\w", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Stretch:
    through: int
    """The last exchange that it covers, with those that were passed over."""
    exchanges: dict[int, list[Turn]]
    pages: list[str]
    """One for each call. There are several only where one exchange is too long for a call."""


def exchanges_of(tx: Transaction, conversation_id: str, first: int, last: int) -> dict[int, list[Turn]]:
    query = select(turns).where(turns.c.conversation_id == conversation_id, turns.c.exchange.between(first, last))
    found = map(turn_store.turn_of, tx.execute(query.order_by(turns.c.exchange, turns.c.seq)))
    return {number: list(its) for number, its in groupby(found, lambda turn: turn.exchange)}


def next_stretch(tx: Transaction, thread: Thread, context: Context, *, tokens: int) -> Stretch:
    """It stops short of an exchange that is still running."""
    ahead = select(func.min(turns.c.exchange)).filter_by(conversation_id=thread.id)
    first = tx.execute(ahead.where(turns.c.exchange > thread.summarised_through)).scalar() or thread.exchanges
    last = min(first + EXCHANGES_READ_AT_ONCE, thread.exchanges)
    taken: dict[int, list[Turn]] = {}
    passages: list[str] = []
    room = tokens
    for number, exchange in exchanges_of(tx, thread.id, max(first, thread.summarised_through + 1), last).items():
        passage = _passage(exchange, thread, context)
        if any(turn.state == "running" for turn in exchange) or (passages and tokens_in(passage) > room):
            last = number - 1
            break
        if passage:
            taken[number], room = exchange, room - tokens_in(passage) - 1
            passages.append(passage)
    if room < 0 and len(passages) == 1:
        return Stretch(last, taken, _pages(passages[0], min(taken), tokens))
    return Stretch(last, taken, ["\n\n".join(passages)] if passages else [])


def usable(exchange: Sequence[Turn]) -> list[Turn]:
    return [turn for turn in exchange if turn.role != "tool" and not turn.outside and turn.text not in ("", GONE)]


def _passage(exchange: Sequence[Turn], thread: Thread, context: Context) -> str:
    said = usable(exchange)
    if thread.kind != "imported" and not any(turn.by_model for turn in exchange):
        acted = any(turn.task_id or turn.memory_ids for turn in exchange)
        said = [turn for turn in said if turn.role == "user" and not acted and _is_talk(turn.text, context)]
    lines = [f"{_speaker(turn)}: {text}" for turn in said if (text := _text(turn))]
    heading = f"#{exchange[0].exchange} ({wall(exchange[0].at, context.zone):%a %Y-%m-%d %H:%M})"
    return "\n".join([heading, *lines]) if lines else ""


def _is_talk(text: str, context: Context) -> bool:
    """Said while there was no model to hear it, and neither a reminder nor a command."""
    if text.endswith("?") or not _ABOUT_ONESELF.search(text) or re.search(r"\b(?:remember|forget)\b", text.lower()):
        return False
    reading = read(text[:MAX_TEXT], context)
    return reading.kind == "none" and (reading.request is None or reading.request.in_passing)


def _speaker(turn: Turn) -> str:
    return (turn.speaker or turn.role.title()) + (f" (rated {turn.rating} of 10)" if turn.rating is not None else "")


def _text(turn: Turn) -> str:
    text = " ".join(without_log_lines(turn.text).split())
    if turn.role == "assistant" and turn.by_model and len(text) > LONGEST_REPLY:
        return f"{text[: LONGEST_REPLY // 2]} … {text[-LONGEST_REPLY // 2 :]}"
    return text


def _pages(passage: str, number: int, tokens: int) -> list[str]:
    pages: list[str] = []
    data, size = passage.encode(errors="replace"), tokens * BYTES_IN_A_TOKEN
    while data:
        end = len(data) if len(data) <= size else data.rfind(b" ", size // 2, size) + 1 or size
        pages.append(f"#{number}, continued\n" * bool(pages) + data[:end].decode(errors="ignore"))
        data = data[end:]
    return pages
