"""OpenAI, and the servers that speak its protocol."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import openai

from app.llm.arranging import arranged
from app.llm.draft import CallDraft, Draft, whole_characters
from app.llm.prices import Usage
from app.llm.providers import probing
from app.llm.providers.faults import Refused, Unreachable
from app.llm.providers.provider import (
    PLACEHOLDER_KEY,
    Json,
    Provider,
    Served,
    count_at,
    events_of,
    part,
    parts,
    text_at,
)
from app.llm.request import Delta, Request, Said, Stop
from app.llm.route import Server
from app.llm.think_tags import ThinkTags, closed_only
from app.llm.tokens import tokens_of

LEAST_OUTPUT = 256
_STOPS: dict[str, Stop] = {"length": "length", "content_filter": "refusal", "tool_calls": "tools"}
_NO_TOOLS = r"not support.{0,30}(tool|function)|(tool|function).{0,40}(not supported|unsupported|requires)|support tool"


class Compatible(Provider):
    sdk_error = openai.APIError

    def __init__(self, server: Server) -> None:
        super().__init__(server)
        client = openai.AsyncOpenAI(
            api_key=PLACEHOLDER_KEY, base_url=server.url, http_client=self.http, timeout=self.timeout, max_retries=0
        )
        self._chat = client.chat.completions.with_streaming_response
        self._embeddings = client.embeddings.with_streaming_response
        self._quirks: defaultdict[str, set[str]] = defaultdict(set)

    def credentials(self, key: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"}

    def takes_tools(self, model: str) -> bool:
        return "no tools" not in self._quirks[model]

    async def models(self) -> list[str]:
        with self.faults():
            return sorted(text_at(each, "id") for each in await probing.listed(self.http, self.server))

    async def served(self, model: str) -> Served:
        with self.faults():
            return await probing.served(self.http, self.server, model)

    async def answer(self, request: Request, served: Served, schema: Json | None, draft: Draft) -> None:
        quirks = self._quirks[served.model]
        reader = _Reader(draft, ThinkTags(opened="opens its own tag" in quirks and not schema))
        # As an extra body, since the SDK would walk a long conversation for tens of milliseconds.
        body = self._body(request, served, schema)
        with self.faults():
            async with self._chat.create(model=served.model, messages=[], stream=True, extra_body=body) as response:
                async for event in events_of(response.http_response):
                    reader.read(event)
        if draft.stop is None:
            raise Unreachable("cut" if reader.understood else "nonsense")
        if reader.finish():
            quirks.add("opens its own tag")
        elif not schema and reader.tags.untagged and draft.stop != "length":
            quirks.discard("opens its own tag")

    def adapts(self, model: str, request: Request, schema: Json | None, refusal: Refused) -> bool:
        quirks = self._quirks[model]
        signs = {
            "other limit": "max_completion_tokens" if not self.server.own else "",
            "no usage": "stream_options|include_usage",
            "no effort with tools": "tools with reasoning.effort",
            "no effort": "" if request.reasons else "reasoning.effort|chat_template_kwargs|think",
            "no schema": "response_format|json_schema|grammar" if schema else "",
            "no json": "response_format|json_object" if schema else "",
            "no tools": _NO_TOOLS if request.tools and not refusal.mentions("reasoning.effort") else "",
            "no system": r"system (role|message|prompt).{0,30}not (supported|allowed)|instruction is not enabled",
        }
        for quirk, sign in signs.items():
            if sign and quirk not in quirks and refusal.mentions(sign):
                quirks.add(quirk)
                return True
        return False

    async def embed(self, texts: Sequence[str], model: str) -> tuple[list[list[float]], int]:
        given = [whole_characters(text).strip() or "-" for text in texts]
        with self.faults():
            async with self._embeddings.create(model=model, input=given, encoding_format="float") as response:
                found = [event async for event in events_of(response.http_response)]
        rows = sorted(parts(part(found, 0), "data"), key=lambda row: count_at(row, "index"))
        try:
            vectors = [list(map(float, row["embedding"])) for row in rows]
        except (KeyError, TypeError, ValueError):
            raise Unreachable("nonsense") from None
        if len(vectors) != len(texts) or len(set(map(len, vectors))) != 1 or not vectors[0]:
            raise Unreachable("nonsense")
        return vectors, count_at(part(found, 0, "usage"), "prompt_tokens")

    def _body(self, request: Request, served: Served, schema: Json | None) -> dict[str, Any]:
        quirks = self._quirks[served.model]
        tools = request.tools if served.tools and "no tools" not in quirks else ()
        room = max(LEAST_OUTPUT, served.context - tokens_of(request)) if served.context else request.max_output
        limit = "max_completion_tokens" if self.server.own or "other limit" in quirks else "max_tokens"
        messages = _messages(request, schema, tools=bool(tools), system="no system" not in quirks)
        body: dict[str, Any] = {"messages": messages, limit: min(request.max_output, room)}
        if "no usage" not in quirks:
            body["stream_options"] = {"include_usage": True}
        if tools:
            described = ({"name": t.name, "description": t.description, "parameters": t.parameters} for t in tools)
            body["tools"] = [{"type": "function", "function": each} for each in described]
        if schema and "no schema" not in quirks:
            body["response_format"] = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
        elif schema and "no json" not in quirks:
            body["response_format"] = {"type": "json_object"}
        return body | self._reasoning_options(request, served, quirks)

    def _reasoning_options(self, request: Request, served: Served, quirks: set[str]) -> dict[str, Any]:
        """A small job's few tokens must not all go on thought."""
        if request.tools and "no effort with tools" in quirks:
            return {"reasoning_effort": "none"}
        if request.reasons or "no effort" in quirks:
            return {}
        # Ollama, the one that truncates, has no template options.
        if self.server.own or served.truncates:
            return {"reasoning_effort": "none"}
        return {"chat_template_kwargs": {"enable_thinking": False}} if self.server.nearby else {}


def _messages(request: Request, schema: Json | None, *, tools: bool, system: bool) -> list[dict[str, Any]]:
    order = arranged(request, tools=tools)
    # Most servers hold the model to a schema without showing it.
    shape = f"Answer with JSON alone, by this schema: {json.dumps(schema, ensure_ascii=False)}" if schema else ""
    instructions = "\n\n".join(filter(None, (order.system, order.situation, shape)))
    messages = [message for said in order.messages for message in _spoken(said)]
    if instructions and system:
        messages.insert(0, {"role": "system", "content": instructions})
    elif instructions:
        messages[0]["content"] = f"{instructions}\n\n{messages[0]['content']}"
    return messages


def _spoken(said: Said) -> Iterator[dict[str, Any]]:
    for result in said.results:
        text = f"Failed: {result.text}" if result.failed else result.text
        yield {"role": "tool", "tool_call_id": result.call_id, "content": text or "(nothing)"}
    if said.calls:
        replay = said.replay if isinstance(said.replay, dict) else {}
        calls = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": _valid(call.arguments)}}
            | replay.get("calls", {}).get(call.id, {})
            for call in said.calls
        ]
        yield {"role": "assistant", "content": said.text, "tool_calls": calls, **replay.get("message", {})}
    elif said.text:
        yield {"role": said.role, "content": said.text}


def _valid(arguments: str) -> str:
    """A server parses the earlier calls for its template, and fails on one that the model got wrong."""
    try:
        return arguments if isinstance(json.loads(arguments), dict) else "{}"
    except (ValueError, RecursionError):
        return "{}"


class _Replay(dict[str, Any]):
    tokens = 0


class _Reader:
    def __init__(self, draft: Draft, tags: ThinkTags) -> None:
        self._draft = draft
        self.tags = tags
        self.understood = False
        self._places: dict[object, CallDraft] = {}
        self._extras: dict[str, Json] = {}
        self._reasoning_field = ""
        self._refused = False

    def read(self, event: Json) -> None:
        draft, choice = self._draft, part(event, "choices", 0)
        self.understood |= "choices" in event
        if usage := part(event, "usage"):
            cached = part(usage, "prompt_tokens_details")
            sent, back = count_at(usage, "prompt_tokens"), count_at(usage, "completion_tokens")
            # Some leave reasoning out of the completion, though not out of the total.
            back = max(back, count_at(usage, "total_tokens") - sent)
            draft.reported = Usage(
                sent, back, count_at(cached, "cached_tokens"), count_at(cached, "cache_write_tokens")
            )
        self._content(part(choice, "delta") or part(choice, "message"))
        reason = text_at(choice, "finish_reason")
        if reason == "error":
            raise Unreachable("cut")
        if reason or (draft.stop is None and (event.get("done") is True or part(choice, "message"))):
            draft.stop = "refusal" if self._refused else _STOPS.get(reason, "end")

    def finish(self) -> bool:
        """Whether the model turned out to close a tag that it never opened."""
        draft = self._draft
        for delta in self.tags.end():
            draft.add(delta)
        late = None
        if self.tags.untagged and not self._reasoning_field:
            if draft.reasoning and draft.stop != "length":
                text, draft.reasoning = "".join(draft.reasoning), []
                draft.add(Delta("text", text))
            elif late := closed_only("".join(draft.text)):
                draft.reasoning, draft.text = [late[0]], [late[1]]
        if draft.calls and (self._reasoning_field or self._extras):
            thought = {self._reasoning_field: "".join(draft.reasoning)} if self._reasoning_field else {}
            draft.replay = replay = _Replay(message=thought, calls=self._extras)
            replay.tokens = draft.reported.output or len("".join(draft.reasoning).encode())
        return late is not None

    def _content(self, delta: Json) -> None:
        draft = self._draft
        if field := next((name for name in ("reasoning_content", "reasoning") if text_at(delta, name)), None):
            if not self._reasoning_field and not draft.begun:
                self.tags = ThinkTags()
            self._reasoning_field = field
            draft.add(Delta("reasoning", delta[field]))
        text = text_at(delta, "content") or "".join(text_at(each, "text") for each in parts(delta, "content"))
        for piece in self.tags.feed(text) if text else ():
            draft.add(piece)
        if refusal := text_at(delta, "refusal"):
            self._refused = True
            draft.add(Delta("text", refusal))
        for call in parts(delta, "tool_calls"):
            self._call(call)

    def _call(self, piece: Json) -> None:
        """Some servers number every call 0, or not at all."""
        function, key, place = part(piece, "function"), text_at(piece, "id"), count_at(piece, "index")
        call, name = self._places.get(place), text_at(function, "name")
        if call is None or (key and call.id and key != call.id) or (name and call.name and "index" not in piece):
            call = self._places[place] = CallDraft()
            self._draft.calls.append(call)
        call.id, call.name = key or call.id, name or call.name
        arguments = function.get("arguments")
        call.arguments += (
            arguments if isinstance(arguments, str) else "" if arguments is None else json.dumps(arguments)
        )
        if extra := part(piece, "extra_content"):
            self._extras[call.id] = {"extra_content": extra}
