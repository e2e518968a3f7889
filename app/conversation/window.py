"""The context window: which of a conversation a model sees, and for how long it sees outside text."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from itertools import groupby

from app.base.database import Transaction
from app.conversation.marking import cut, defused, from_kith, marked
from app.delivery.message import Message
from app.llm.request import Said, ToolCall, ToolResult
from app.llm.tokens import tokens_of_message
from app.memory import history, turn_store
from app.memory.turn import Thread, Turn

MOST_EXCHANGES = 200
PLAIN_EXCHANGES_KEPT = 4
"""Reminders and commands are worth their tokens only while they may be referred to."""
MESSAGES_BEFORE_A_TURN = 3
MESSAGE_TOKENS = 500
OUTSIDE_GONE = "[Text from outside stood here. It is kept in view for one more turn only.]"
DERIVED_GONE = "[What I said here drew on text from outside, and is no longer in view.]"
KEPT_LOCAL = "[This came from the user's calendar or mail, which stays on their machine.]"
_UNFINISHED = {
    "waiting": "Not done yet: it waits for the user's approval.",
    "running": "It was cut off.",
    "stopped": "The user stopped it.",
}
_WORD = re.compile(r"[^\s<>\"“”]+")


@dataclass(frozen=True, slots=True)
class Stored:
    thread: Thread
    turns: Sequence[Turn]
    told: Sequence[tuple[int, Message]]
    """What Kith said unprompted, each with the exchange that followed it."""


@dataclass(frozen=True, slots=True)
class Viewer:
    exchange: int
    zone: tzinfo
    hosted: bool
    tools: bool
    result_tokens: int


@dataclass(frozen=True, slots=True)
class Passage:
    """One exchange, as a model is shown it."""

    exchange: int
    messages: tuple[Said, ...]
    outside_through: int | None
    """Set if outside text is in it."""
    tokens: int


def load(tx: Transaction, conversation_id: str, exchange: int, now: datetime) -> Stored:
    thread = turn_store.thread(tx, conversation_id)
    after = min(max(thread.digest_through, exchange - MOST_EXCHANGES), exchange - 1)
    wanted = turn_store.by_model_or_since(exchange - PLAIN_EXCHANGES_KEPT)
    said = turn_store.turns_of(tx, conversation_id, wanted, after=after, through=exchange)
    told = history.unprompted(tx, thread, now - history.SAID_UNPROMPTED_FOR, now)
    if not (told := [each for each in told if _is_talk(each)]):
        return Stored(thread, said, ())
    began = turn_store.beginnings(tx, conversation_id, since=told[0].sent_at)
    following = [next((number for number, at in began if at >= each.sent_at), 0) for each in told]
    return Stored(thread, said, list(zip(following, told, strict=True)))


def passages(stored: Stored, viewer: Viewer) -> list[Passage]:
    found = []
    for exchange, group in groupby(stored.turns, key=lambda turn: turn.exchange):
        said = list(group)
        told = [each for number, each in stored.told if number == exchange][-MESSAGES_BEFORE_A_TURN:]
        shown = [each for each in told if not _message_stub(each, exchange, viewer)]
        limits = [turn.outside_through for turn in said if not _stub(turn, viewer)]
        limits += [exchange for each in shown if each.outside]
        before = "".join(f"{_told(each, exchange, viewer)}\n" for each in told)
        messages, through = _messages(said, before, viewer), max(filter(None, limits), default=None)
        found.append(Passage(exchange, messages, through, sum(map(tokens_of_message, messages))))
    return found


def fitting(shown: Sequence[Passage], tokens: int) -> list[Passage]:
    """The latest that fit. The last is kept in any case."""
    kept: list[Passage] = []
    for passage in reversed(shown):
        if (tokens := tokens - passage.tokens) < 0 and kept:
            break
        kept.append(passage)
    return kept[::-1]


def addresses(said: Sequence[Turn], exchange: int) -> frozenset[str]:
    """Those that the user typed, and those that a search found while its results are in view."""
    typed = (turn.text for turn in said if turn.role == "user" and not turn.outside)
    words = (word for text in typed for word in _WORD.findall(text) if "." in word or "://" in word)
    found = {word[max(word.find("http"), 0) :].lstrip("(['") for word in words}
    searches = (turn.call for turn in said if turn.call and (turn.outside_through or 0) >= exchange)
    return frozenset(
        found | {each.rstrip(".,;:!?)]'") for each in found} | {each for call in searches for each in call.addresses}
    )


def result_of(turn: Turn, tokens: int) -> ToolResult:
    call_id = turn.call.id if turn.call else ""
    if turn.state in _UNFINISHED:
        return ToolResult(call_id, _UNFINISHED[turn.state], failed=turn.state != "waiting")
    text = cut(turn.text or turn.note or "Done.", tokens)
    return ToolResult(call_id, marked("outside", text) if turn.outside else defused(text), turn.state != "done")


def _is_talk(message: Message) -> bool:
    from_script = message.kind == "notice" and message.source == "script" and message.outside
    return (
        (message.kind in ("reminder", "nudge", "result") or from_script)
        and bool(message.channels)
        and not message.private
    )


def _stub(turn: Turn, viewer: Viewer) -> str:
    """What stands in its place, if it may not be seen."""
    if turn.outside_through is None:
        return ""
    if turn.outside_through < viewer.exchange:
        return DERIVED_GONE if turn.role == "assistant" else OUTSIDE_GONE
    return KEPT_LOCAL if viewer.hosted and not turn.by_model else ""


def _message_stub(message: Message, exchange: int, viewer: Viewer) -> str:
    if message.confidential and viewer.hosted:
        return KEPT_LOCAL
    return OUTSIDE_GONE if message.outside and exchange < viewer.exchange else ""


def _told(message: Message, exchange: int, viewer: Viewer) -> str:
    text = cut(message.text, MESSAGE_TOKENS)
    text = _message_stub(message, exchange, viewer) or marked("outside" if message.outside else "user_text", text)
    verb = "reminded them" if message.kind == "reminder" else "told them unasked"
    return from_kith(f"At {message.sent_at.astimezone(viewer.zone):%H:%M} you {verb}: {text}")


def _messages(said: Sequence[Turn], before: str, viewer: Viewer) -> tuple[Said, ...]:
    messages: list[Said] = []
    for turn in said:
        stub = _stub(turn, viewer)
        if turn.role == "user":
            text = stub or (marked("outside", turn.text) if turn.outside else defused(turn.text))
            messages.append(Said("user", before + text))
        elif turn.role == "assistant":
            text = "" if turn.state == "failed" or not turn.text else stub or defused(turn.text)
            messages.append(Said("assistant", text))
        elif turn.call and turn.call.id and viewer.tools and messages:
            _add_call(messages, turn, stub, viewer)
    messages = [each for each in messages if each.text or each.calls or each.results]
    # An exchange that was cut off and goes on must not end with the model's own words, which it would take as a start.
    while said[0].exchange == viewer.exchange and messages and messages[-1].role == "assistant":
        messages.pop()
    return tuple(messages)


def _add_call(messages: list[Said], turn: Turn, stub: str, viewer: Viewer) -> None:
    """To the assistant's latest message, with its result in the message after."""
    assert turn.call
    if not messages[-1].results:
        messages.append(Said("user"))
    # Some servers number each reply's calls from the start, and others want nine letters or digits, all different.
    result = replace(result_of(turn, viewer.result_tokens), call_id=turn.id[:9])
    if stub:
        result = replace(result, text=stub if turn.state == "done" else f"Not done. {stub}")
    call = ToolCall(result.call_id, turn.call.name, "{}" if stub else _as_object(turn.call.arguments))
    messages[-2] = replace(messages[-2], calls=(*messages[-2].calls, call))
    messages[-1] = replace(messages[-1], results=(*messages[-1].results, result))


def _as_object(arguments: str) -> str:
    """Some servers refuse a history that holds arguments which do not parse."""
    with suppress(ValueError, RecursionError):
        if isinstance(json.loads(arguments), dict):
            return arguments
    return "{}"
