"""Puts a request's messages in the order that every provider accepts, and that keeps its cache useful."""

import re
from dataclasses import dataclass, replace

from app.llm.draft import whole_characters
from app.llm.request import Request, Said, ToolCall, ToolResult
from app.llm.tokens import tokens_of_message

LONG_HISTORY_TOKENS = 2000
MAX_TOOL_NAME = 64
NOTHING_SAID = "(no message)"


@dataclass(frozen=True, slots=True)
class Arranged:
    system: str
    situation: str
    """What follows the system text; "" where it has moved into the messages."""
    messages: tuple[Said, ...]
    """They alternate, start and end with the user, and none is empty."""
    settled: int
    """How many of them the next turn will repeat unchanged, if that is worth caching."""


def arranged(request: Request, *, tools: bool) -> Arranged:
    """A cache holds a prefix. So in a long conversation the situation, which changes, goes after the earlier turns."""
    messages = _alternating([said if tools else _in_words(said) for said in request.messages])
    system, situation = (whole_characters(text).strip() for text in (request.system, request.situation))
    start = _start_of_turn(messages)
    if sum(map(tokens_of_message, messages[:start])) < LONG_HISTORY_TOKENS:
        return Arranged(system, situation, tuple(messages), 0)
    if situation:
        messages[start] = replace(
            messages[start], text=f"<situation>\n{situation}\n</situation>\n\n{messages[start].text}"
        )
    return Arranged(system, "", tuple(messages), start)


def _start_of_turn(messages: list[Said]) -> int:
    return max(place for place, said in enumerate(messages) if said.role == "user" and not said.results)


def _alternating(messages: list[Said]) -> list[Said]:
    merged: list[Said] = []
    for given in messages:
        results = tuple(replace(each, text=whole_characters(each.text)) for each in given.results)
        text = whole_characters(given.text) if given.text.strip() else ""
        said = replace(given, text=text, calls=tuple(map(_well_named, given.calls)), results=results)
        if not (said.text or said.calls or said.results):
            continue
        if merged and (last := merged[-1]).role == said.role:
            text = "\n\n".join(filter(None, (last.text, said.text)))
            merged[-1] = Said(said.role, text, last.calls + said.calls, last.results + said.results)
        else:
            merged.append(said)
    if not merged or merged[0].role != "user":
        merged.insert(0, Said("user", NOTHING_SAID))
    if merged[-1].role != "user":
        merged.append(Said("user", "" if merged[-1].calls else NOTHING_SAID))
    return [_paired(said, merged[place - 1] if place else None) for place, said in enumerate(merged)]


def _well_named(call: ToolCall) -> ToolCall:
    """A model may make up a name such as "tools.search", and providers refuse every later request that holds it."""
    return replace(call, name=re.sub(r"[^A-Za-z0-9_-]", "_", call.name)[:MAX_TOOL_NAME] or "unnamed")


def _paired(said: Said, before: Said | None) -> Said:
    """Providers refuse a call with no result and a result with no call, as a trimmed history may have."""
    if said.role != "user":
        return said
    given = {result.call_id: result for result in said.results}
    calls = before.calls if before else ()
    results = tuple(given.pop(call.id, ToolResult(call.id, "It was not run.", failed=True)) for call in calls)
    text = "\n\n".join(filter(None, (*map(_result_in_words, given.values()), said.text)))
    return Said("user", text, results=results)


def _in_words(said: Said) -> Said:
    calls = (f"(Used {call.name}: {call.arguments})" for call in said.calls)
    return Said(said.role, "\n\n".join(filter(None, (*map(_result_in_words, said.results), said.text, *calls))))


def _result_in_words(result: ToolResult) -> str:
    return f"(A tool {'failed' if result.failed else 'gave'}: {result.text})"
