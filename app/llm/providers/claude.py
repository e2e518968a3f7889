"""Anthropic."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import anthropic

from app.llm.arranging import arranged
from app.llm.draft import CallDraft, Draft
from app.llm.prices import Usage
from app.llm.providers.faults import Refused, Unreachable
from app.llm.providers.provider import (
    PLACEHOLDER_KEY,
    PROBE_SECONDS,
    Json,
    Provider,
    Served,
    count_at,
    events_of,
    part,
    parts,
    text_at,
)
from app.llm.request import Delta, Request, Said, Stop, ToolCall
from app.llm.route import Server

_CACHED = {"cache_control": {"type": "ephemeral"}}
_STOPS: dict[str, Stop] = {
    "tool_use": "tools",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "refusal",
}
_THINKING = ("adaptive",)
_NOT_THINKING = ("disabled", "between_tools")
"""Each model takes one of these, or none, and refuses the other."""
_NEVER_DISABLED = re.compile(r"sonnet-5-[5-9]")


@dataclass(slots=True)
class _Replay:
    """The blocks of an answer with thinking in it, which must come back as they were."""

    model: str
    blocks: list[dict[str, Any]]
    tokens: int
    refused: bool = False


class Claude(Provider):
    sdk_error = anthropic.APIError
    own_headers = frozenset({"anthropic-version"})

    def __init__(self, server: Server) -> None:
        super().__init__(server)
        client = anthropic.AsyncAnthropic(
            api_key=PLACEHOLDER_KEY,
            base_url=server.url,
            http_client=self.http,
            timeout=self.timeout,
            max_retries=0,
            open_telemetry=False,
        )
        self._messages = client.messages.with_streaming_response
        self._models = client.models.with_streaming_response
        self._refused: defaultdict[str, set[str]] = defaultdict(set)

    def credentials(self, key: str) -> dict[str, str]:
        return {"X-Api-Key": key}

    async def models(self) -> list[str]:
        with self.faults():
            async with self._models.list(limit=1000, timeout=PROBE_SECONDS) as response:
                found = part([event async for event in events_of(response.http_response)], 0)
        if "data" not in found:
            raise Unreachable("nonsense")
        return [name for each in parts(found, "data") if (name := text_at(each, "id"))]

    async def answer(self, request: Request, served: Served, schema: Json | None, draft: Draft) -> None:
        reader, model = _Reader(draft), served.model
        # As an extra body, since the SDK would walk a long conversation for tens of milliseconds.
        body = self._body(request, model, schema)
        with self.faults():
            async with self._messages.create(
                model=model, max_tokens=request.max_output, messages=[], stream=True, extra_body=body
            ) as response:
                async for event in events_of(response.http_response):
                    reader.read(event)
        if draft.stop is None:
            raise Unreachable("cut" if reader.understood else "nonsense")
        if draft.calls and any("thinking" in block["type"] for block in reader.blocks.values()):
            draft.replay = _Replay(model, reader.replayed(), draft.reported.output)

    def adapts(self, model: str, request: Request, schema: Json | None, refusal: Refused) -> bool:
        replays = [said.replay for said in request.messages if isinstance(said.replay, _Replay)]
        if refusal.mentions(r"signature|thinking.? block") and not all(replay.refused for replay in replays):
            # What came before the thinking has changed. The turn can go on without it.
            for replay in replays:
                replay.refused = True
            return True
        if (thinking := self._thinking(model, request)) and refusal.mentions("thinking"):
            self._refused[model].add(thinking)
            return True
        if schema and "format" not in self._refused[model] and refusal.mentions("output_config|output format"):
            self._refused[model].add("format")
            return True
        return False

    def _thinking(self, model: str, request: Request) -> str | None:
        kinds = _THINKING if request.reasons else _NOT_THINKING[bool(_NEVER_DISABLED.search(model)) :]
        return next((kind for kind in kinds if kind not in self._refused[model]), None)

    def _body(self, request: Request, model: str, schema: Json | None) -> dict[str, Any]:
        order = arranged(request, tools=bool(request.tools))
        messages = [_blocks(said, model) for said in order.messages]
        # The tools come before the system text, so its mark covers them. The last is for the next step of this turn.
        system = [{"type": "text", "text": order.system, **_CACHED}] if order.system else []
        for place in {order.settled, len(messages) if order.messages[-1].results else 0} - {0}:
            messages[place - 1][-1] = messages[place - 1][-1] | _CACHED
        if order.situation:
            system.append({"type": "text", "text": order.situation})
        roles = (said.role for said in order.messages)
        body: dict[str, Any] = {
            "messages": [{"role": role, "content": blocks} for role, blocks in zip(roles, messages, strict=True)]
        }
        if schema and "format" not in self._refused[model] and (enforced := _enforceable(schema)):
            body["output_config"] = {"format": {"type": "json_schema", "schema": enforced}}
        elif schema:
            system.append({"type": "text", "text": f"Answer with JSON alone, by this schema: {json.dumps(schema)}"})
        if thinking := self._thinking(model, request):
            body["thinking"] = {"type": thinking} | ({"display": "summarized"} if request.reasons else {})
        tools = [{"name": t.name, "description": t.description, "input_schema": t.parameters} for t in request.tools]
        return body | {name: given for name, given in (("system", system), ("tools", tools)) if given}


def _enforceable(schema: Json) -> Json | None:
    try:
        return anthropic.transform_schema(dict(schema))
    except (ValueError, AssertionError):
        return None


def _blocks(said: Said, model: str) -> list[dict[str, Any]]:
    if isinstance(replay := said.replay, _Replay) and replay.model == model and not replay.refused:
        asked = [block.get("id") for block in replay.blocks if block["type"] == "tool_use"]
        if asked and asked == [call.id for call in said.calls]:
            return list(replay.blocks)
    blocks: list[dict[str, Any]] = [
        {"type": "tool_result", "tool_use_id": _id(each.call_id), "content": each.text.strip() or "(nothing)"}
        | ({"is_error": True} if each.failed else {})
        for each in said.results
    ]
    if said.text:
        blocks.append({"type": "text", "text": said.text})
    return blocks + [_tool_use(call) for call in said.calls]


def _tool_use(call: ToolCall | CallDraft) -> dict[str, Any]:
    try:
        given = json.loads(call.arguments)
    except (ValueError, RecursionError):
        given = None
    return {"type": "tool_use", "id": _id(call.id), "name": call.name, "input": part(given)}


def _id(given: str) -> str:
    """A call in the history may be another provider's."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", given)


class _Reader:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.understood = False
        self.blocks: dict[int, dict[str, Any]] = {}
        self._calls: dict[int, CallDraft] = {}
        self._usage: dict[str, int] = {}

    def read(self, event: Json) -> None:
        place = count_at(event, "index")
        match event.get("type"):
            case "message_start":
                self.understood = True
                self._count(part(event, "message", "usage"))
            case "content_block_start":
                self._start(place, part(event, "content_block"))
            case "content_block_delta":
                self._extend(place, part(event, "delta"))
            case "message_delta":
                self._end(part(event, "delta"), part(event, "usage"))
            case "message_stop":
                self._draft.stop = self._draft.stop or "end"
            case "message" | None if "content" in event:
                for place, block in enumerate(parts(event, "content")):
                    self._start(place, block)
                self._end(event, part(event, "usage"))

    def replayed(self) -> list[dict[str, Any]]:
        blocks = (_tool_use(self._calls[at]) if at in self._calls else block for at, block in self.blocks.items())
        return [block for block in blocks if block["type"] != "text" or block.get("text", "").strip()]

    def _start(self, place: int, block: Json) -> None:
        kind = text_at(block, "type")
        if kind == "text" and self._draft.text and self.blocks.get(place - 1, {}).get("type") != "text":
            self._draft.add(Delta("text", "\n\n"))
        self.blocks[place] = {"type": kind} | ({"data": block.get("data")} if kind == "redacted_thinking" else {})
        if kind == "tool_use":
            given = json.dumps(block["input"], ensure_ascii=False) if block.get("input") else ""
            self._calls[place] = CallDraft(text_at(block, "id"), text_at(block, "name"), given)
            self._draft.calls.append(self._calls[place])
        elif kind == "thinking":
            self.blocks[place] |= {"thinking": "", "signature": ""}
        self._extend(place, block)

    def _extend(self, place: int, delta: Json) -> None:
        block = self.blocks.setdefault(place, {"type": "text"})
        for name in ("text", "thinking", "signature"):
            if more := text_at(delta, name):
                block[name] = block.get(name, "") + more
        self._draft.add(Delta("text", text_at(delta, "text")))
        self._draft.add(Delta("reasoning", text_at(delta, "thinking")))
        if place in self._calls:
            self._calls[place].arguments += text_at(delta, "partial_json")

    def _end(self, ending: Json, usage: Json) -> None:
        self._count(usage)
        self._draft.stop = _STOPS.get(text_at(ending, "stop_reason"), "end")

    def _count(self, usage: Json) -> None:
        """Each report gives the totals so far, of some kinds."""
        self._usage |= {name: count for name in usage if (count := count_at(usage, name))}
        kinds = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
        counts = Usage(*(self._usage.get(name, 0) for name in kinds))
        self._draft.reported = replace(counts, input=counts.input + counts.cache_read + counts.cache_written)
