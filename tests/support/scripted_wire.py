"""The two wire formats of the scripted model, and the one form in which it shows what arrived."""

import json
import re
from dataclasses import dataclass, field
from typing import NamedTuple

_SITUATION = re.compile(r"<situation>\n(.*?)\n</situation>\n\n", re.DOTALL)


class Called(NamedTuple):
    id: str
    name: str
    arguments: dict


class Result(NamedTuple):
    call_id: str
    text: str
    failed: bool


@dataclass
class Message:
    role: str
    text: str = ""
    calls: list = field(default_factory=list)
    results: list = field(default_factory=list)


@dataclass
class Arrived:
    model: str
    system: str
    """With the situation, wherever that was sent."""
    messages: list
    tools: list
    """Their names."""
    schema: dict | None
    max_output: int
    body: dict
    headers: dict

    def __post_init__(self):
        for message in self.messages:
            if moved := _SITUATION.match(message.text):
                self.system, message.text = f"{self.system}\n\n{moved[1]}", message.text[moved.end() :]

    @property
    def last(self):
        return self.messages[-1]

    @property
    def text(self):
        """Everything that the model was told."""
        told = (text for each in self.messages for text in (*(result.text for result in each.results), each.text))
        return "\n".join(filter(None, (self.system, *told)))


def _texts(content):
    if isinstance(content, list):
        return "\n\n".join(block["text"] for block in content if block["type"] == "text")
    return content or ""


class _Wire:
    def __init__(self, arrived, reply, ids):
        self.model, self.reply = arrived.model, reply
        self.calls = [
            (f"call_{next(ids)}", name, given if isinstance(given, str) else json.dumps(given))
            for name, given in reply.calls
        ]
        written = reply.text + reply.reasoning + "".join(call[2] for call in self.calls)
        sent = len(arrived.text) + len(json.dumps(arrived.body.get("tools", "")))
        self.sent, self.back = reply.usage or (sent // 4 + 1, len(written) // 4 + 1)


def _halves(text):
    return filter(None, (text[: len(text) // 2], text[len(text) // 2 :]))


class OpenAI(_Wire):
    route = "/v1/chat/completions"

    @staticmethod
    def key(headers):
        return headers.get("authorization", "").removeprefix("Bearer ")

    @staticmethod
    def error(status, message):
        return {"error": {"message": message, "type": "server_error" if status >= 500 else "invalid_request_error"}}

    @staticmethod
    def arrived(body, headers):
        system, messages = [], []
        for each in body["messages"]:
            role, text = each["role"], _texts(each.get("content"))
            if role == "system":
                system.append(text)
                continue
            if role == "assistant" or not (messages and messages[-1].results and not messages[-1].text):
                messages.append(Message("assistant" if role == "assistant" else "user"))
            if role == "tool":
                failed = text.startswith("Failed: ")
                messages[-1].results.append(Result(each["tool_call_id"], text.removeprefix("Failed: "), failed))
            else:
                messages[-1].text = text
            for call in each.get("tool_calls", ()):
                function = call["function"]
                messages[-1].calls.append(Called(call["id"], function["name"], json.loads(function["arguments"])))
        tools = [tool["function"]["name"] for tool in body.get("tools", ())]
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        limit = body.get("max_tokens") or body.get("max_completion_tokens")
        return Arrived(body["model"], "\n\n".join(system), messages, tools, schema, limit, body, headers)

    def opening(self):
        yield self._chunk({"role": "assistant", "content": ""})
        yield from (self._chunk({"reasoning_content": half}) for half in _halves(self.reply.reasoning))

    def text(self, pieces):
        return (self._chunk({"content": piece}) for piece in pieces)

    def ending(self):
        for place, (key, name, arguments) in enumerate(self.calls):
            start = {"index": place, "id": key, "type": "function", "function": {"name": name, "arguments": ""}}
            yield self._chunk({"tool_calls": [start]})
            for half in _halves(arguments):
                yield self._chunk({"tool_calls": [{"index": place, "function": {"arguments": half}}]})
        yield self._chunk({}, self._stop)
        if self._usage:
            yield f"data: {json.dumps({'object': 'chat.completion.chunk', 'choices': [], **self._usage})}\n\n"
        yield "data: [DONE]\n\n"

    def whole(self):
        calls = [{"id": key, "function": {"name": name, "arguments": given}} for key, name, given in self.calls]
        message = {"content": self.reply.text, "reasoning_content": self.reply.reasoning, "tool_calls": calls}
        choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": self._stop}
        return {"object": "chat.completion", "model": self.model, "choices": [choice], **self._usage}

    @property
    def _stop(self):
        return {"end": "stop", "tools": "tool_calls", "refusal": "content_filter"}.get(self.reply.stop, "length")

    @property
    def _usage(self):
        counts = {"prompt_tokens": self.sent, "completion_tokens": self.back, "total_tokens": self.sent + self.back}
        cached = {"prompt_tokens_details": {"cached_tokens": self.reply.cached}}
        return {} if self.reply.usage is False else {"usage": counts | cached}

    def _chunk(self, delta, stop=None):
        choices = [{"index": 0, "delta": delta, "finish_reason": stop}]
        chunk = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "model": self.model, "choices": choices}
        return f"data: {json.dumps(chunk, ensure_ascii=False)}\n\n"


class Anthropic(_Wire):
    route = "/v1/messages"
    SIGNATURE = "c2lnbmVk"

    @staticmethod
    def key(headers):
        return headers.get("x-api-key", "")

    @staticmethod
    def error(status, message):
        kinds = {400: "invalid_request", 401: "authentication", 404: "not_found", 429: "rate_limit", 529: "overloaded"}
        return {"type": "error", "error": {"type": f"{kinds.get(status, 'api')}_error", "message": message}}

    @staticmethod
    def arrived(body, headers):
        messages = []
        for each in body["messages"]:
            blocks = each["content"] if isinstance(each["content"], list) else []
            calls = [Called(b["id"], b["name"], b["input"]) for b in blocks if b["type"] == "tool_use"]
            results = [
                Result(block["tool_use_id"], _texts(block["content"]), block.get("is_error", False))
                for block in blocks
                if block["type"] == "tool_result"
            ]
            messages.append(Message(each["role"], _texts(each["content"]), calls, results))
        tools = [tool["name"] for tool in body.get("tools", ())]
        schema = body.get("output_config", {}).get("format", {}).get("schema")
        return Arrived(
            body["model"], _texts(body.get("system")), messages, tools, schema, body["max_tokens"], body, headers
        )

    def opening(self):
        yield self._event("message_start", message=self._message([], None, 1))
        yield self._event("ping")
        self._place = 0
        if thought := self.reply.reasoning:
            deltas = [{"type": "thinking_delta", "thinking": half} for half in _halves(thought)]
            signed = {"type": "signature_delta", "signature": self.SIGNATURE}
            yield from self._block({"type": "thinking", "thinking": "", "signature": ""}, [*deltas, signed])
        if self.reply.text:
            yield self._event("content_block_start", index=self._place, content_block={"type": "text", "text": ""})

    def text(self, pieces):
        for piece in pieces:
            yield self._event("content_block_delta", index=self._place, delta={"type": "text_delta", "text": piece})

    def ending(self):
        if self.reply.text:
            yield self._event("content_block_stop", index=self._place)
            self._place += 1
        for key, name, arguments in self.calls:
            deltas = [{"type": "input_json_delta", "partial_json": half} for half in _halves(arguments)]
            yield from self._block({"type": "tool_use", "id": key, "name": name, "input": {}}, deltas)
        usage = {} if self.reply.usage is False else {"output_tokens": self.back}
        yield self._event("message_delta", delta={"stop_reason": self._stop}, usage=usage)
        yield self._event("message_stop")

    def whole(self):
        thought = {"type": "thinking", "thinking": self.reply.reasoning, "signature": self.SIGNATURE}
        blocks = [thought] * bool(self.reply.reasoning) + [{"type": "text", "text": self.reply.text}]
        calls = [{"type": "tool_use", "id": key, "name": name, "input": json.loads(a)} for key, name, a in self.calls]
        return self._message(blocks + calls, self._stop, self.back)

    @property
    def _stop(self):
        return {"end": "end_turn", "tools": "tool_use", "length": "max_tokens"}.get(self.reply.stop, self.reply.stop)

    def _message(self, content, stop, back):
        cached = self.reply.cached
        usage = {"input_tokens": self.sent - cached, "cache_read_input_tokens": cached, "output_tokens": back}
        about = {"id": "msg_1", "type": "message", "role": "assistant", "model": self.model}
        return {**about, "content": content, "stop_reason": stop, "usage": {} if self.reply.usage is False else usage}

    def _block(self, start, deltas):
        yield self._event("content_block_start", index=self._place, content_block=start)
        yield from (self._event("content_block_delta", index=self._place, delta=delta) for delta in deltas)
        yield self._event("content_block_stop", index=self._place)
        self._place += 1

    def _event(self, kind, **fields):
        return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields}, ensure_ascii=False)}\n\n"
