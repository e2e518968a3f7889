"""A model's server on loopback that says what a test tells it to, in Anthropic's wire format and in OpenAI's.

with ScriptedModel() as model:
    await model.connect(kith)
    model.say("Let me look.", calls=[("list_tasks", {})])
    model.say("Nothing today.")
    ...
    assert "list_tasks" in model.requests[0].tools
"""

import json
import re
import socket
import threading
import zlib
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

from tests.support.scripted_wire import Anthropic, Arrived, OpenAI

FAST, SMART = "scripted-fast", "scripted-smart"
PRICES = [[FAST, 0.1, 0.5], [SMART, 2.0, 10.0]]
"""Those of the usual Claude models."""
HOLD_SECONDS = 60


@dataclass
class Reply:
    """`stop` is "end", "tools", "length" or "refusal". `usage` is (in, out), or False for a server that tells none."""

    text: str = ""
    reasoning: str = ""
    calls: list = field(default_factory=list)
    stop: str | None = None
    usage: tuple | bool | None = None
    cached: int = 0
    pieces: list | None = None
    """The text as it is streamed; by default word by word."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut: bool = False
    streamed: bool = True
    raw: bytes | None = None
    held: "Held | None" = None

    def __post_init__(self):
        if isinstance(self.text, dict | list):
            self.text = json.dumps(self.text)
        elif hasattr(self.text, "model_dump_json"):
            self.text = self.text.model_dump_json()
        self.text = "".join(self.pieces) if self.pieces else self.text
        self.pieces = self.pieces or re.findall(r"\s*\S+\s*|\s+", self.text)
        self.stop = self.stop or ("tools" if self.calls else "end")


def failure(status, message="Scripted failure", *, retry_after=None):
    headers = {"retry-after-ms": "0"} if retry_after is None else {"retry-after": str(retry_after)}
    return Reply(message, status=status, headers=headers)


class Held:
    """A reply that has streamed its first word, and waits."""

    def __init__(self):
        self.started, self._released = threading.Event(), threading.Event()

    def release(self):
        self._released.set()

    async def reached(self):
        """Waits until the request has arrived and the first word is on its way."""
        import asyncio

        assert await asyncio.to_thread(self.started.wait, HOLD_SECONDS), "The model was never asked."


class ScriptedModel:
    """Replies come from the queue, then from `respond`. With neither it answers 500 and adds to `unscripted`.

    `respond` is given an `Arrived`, and returns a text, a dict (as JSON), a `Reply`, `failure(...)` or None.
    The gateway tries a 429 or a 5xx three times in all, so an outage is `fail(503, times=3)` or `down = True`.
    """

    def __init__(self, *, context=200_000, tools=True, key=None):
        self.context, self.tools, self.key = context, tools, key
        """A context of None makes it answer 404 to every probe. With a key it refuses any other."""
        self.models = [FAST, SMART]
        self.pages = {}
        """What a path answers in place of the usual: JSON, or a `failure(...)`."""
        self.respond = None
        self.down = False
        self.requests, self.unscripted, self.embedded, self.visits = [], [], [], []
        """`visits` has the path and the headers of everything that arrived, probes included."""
        self.connections = []
        self._queue, self._held, self._ids = deque(), [], count(1)
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.port = self._server.server_port
        self.root = f"http://127.0.0.1:{self.port}"
        self.url = f"{self.root}/v1"
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        for held in self._held:
            held.release()
        self._server.shutdown()
        self._server.server_close()
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def say(self, text="", **details):
        """Takes the fields of `Reply`. A call is `(name, arguments)`; a dict or a pydantic model is said as JSON."""
        self._queue.append(Reply(text, **details))

    def fail(self, status, message="Scripted failure", *, times=1, retry_after=None):
        self._queue.extend([failure(status, message, retry_after=retry_after)] * times)

    def cut(self, text="", **details):
        """Streams the text, then drops the connection."""
        self.say(text, cut=True, **details)

    def hold(self, text="One moment, please.", **details):
        self._held.append(held := Held())
        self.say(text, held=held, **details)
        return held

    @property
    def waiting(self):
        """How many queued replies nobody has asked for."""
        return len(self._queue)

    def settings(self, provider="openai", priced=False, **overrides):
        """Priced, it counts as hosted. Under "anthropic" it then goes by the usual names, at their known prices."""
        values = {"provider": provider, "base_url": self.url, "fast": FAST, "smart": SMART, "prices": []}
        if priced:
            values |= {"fast": "", "smart": ""} if provider == "anthropic" else {"prices": PRICES}
        elif provider == "anthropic" and self.context:
            values["context"] = self.context
        return {f"model.{name}": value for name, value in (values | overrides).items()}

    def toml(self, provider="openai", priced=False, **overrides):
        values = self.settings(provider, priced, **overrides).items()
        return "[model]\n" + "".join(f"{name.removeprefix('model.')} = {json.dumps(value)}\n" for name, value in values)

    async def connect(self, kith, provider="openai", priced=False, **overrides):
        """Takes an engine, or anything that has one."""
        await getattr(kith, "engine", kith).settings.change(self.settings(provider, priced, **overrides))

    def _reply_to(self, arrived):
        self.requests.append(arrived)
        if self.down:
            return failure(503, "Scripted outage")
        if arrived.tools and not self.tools:
            return failure(400, f"{arrived.model} does not support tools")
        with suppress(IndexError):
            return self._queue.popleft()
        if (reply := self.respond(arrived) if self.respond else None) is not None:
            return reply if isinstance(reply, Reply) else Reply(reply)
        self.unscripted.append(arrived)
        # A wait that nobody would sit out, so that it is not tried again.
        return failure(500, "Nothing was scripted", retry_after=3600)

    def _page(self, path):
        if path in self.pages or self.context is None:
            return self.pages.get(path)
        settings = {"default_generation_settings": {"n_ctx": self.context}}
        return {
            "/v1/models": {"object": "list", "data": [{"id": name, "object": "model"} for name in self.models]},
            "/props": settings | {"chat_template_caps": {"supports_tool_calls": self.tools}},
        }.get(path)

    def _embeddings(self, body):
        """Texts that share words are near each other."""
        texts = [body["input"]] if isinstance(body["input"], str) else body["input"]
        self.embedded.extend(texts)
        rows = []
        for place, text in enumerate(texts):
            vector = [0.0] * 64
            for word in re.findall(r"\w+", text.lower()) or [""]:
                vector[zlib.crc32(word.encode()) % 64] += 1
            rows.append({"object": "embedding", "index": place, "embedding": vector})
        return {"object": "list", "data": rows, "usage": {"prompt_tokens": sum(len(text) // 4 for text in texts)}}


class _Server(ThreadingHTTPServer):
    request_queue_size = 128
    block_on_close = False


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        self.server.model.connections.append(self.connection)
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        model, path = self.server.model, self.path.partition("?")[0]
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        model.visits.append((path, headers))
        wire = Anthropic if "anthropic-version" in headers else OpenAI
        if model.key and wire.key(headers) != model.key:
            self._refuse(wire, failure(401, "Invalid API key"))
        elif path == wire.route:
            arrived = wire.arrived(json.loads(sent), headers)
            self._answer(wire, arrived, model._reply_to(arrived))
        elif path == "/v1/embeddings" and path not in model.pages:
            self._send(200, model._embeddings(json.loads(sent)))
        elif isinstance(page := model._page(path), Reply) or page is None:
            self._refuse(wire, page or failure(404, "Not found"))
        else:
            self._send(200, page)

    do_POST = do_GET

    def _answer(self, wire, arrived: Arrived, reply):
        if reply.status != 200:
            return self._refuse(wire, reply)
        if reply.raw is not None:
            return self._send(200, reply.raw)
        answer = wire(arrived, reply, self.server.model._ids)
        if not (reply.streamed and arrived.body.get("stream")):
            return self._send(200, answer.whole())
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()
        self._stream(answer.opening(), answer.text(reply.pieces[:1]))
        if reply.held:
            reply.held.started.set()
            reply.held._released.wait(HOLD_SECONDS)
        self._stream(answer.text(reply.pieces[1:]))
        if reply.cut:
            self.close_connection = True
            return None
        self._stream(answer.ending())
        return self.wfile.write(b"0\r\n\r\n")

    def _stream(self, *groups):
        for event in (event.encode() for group in groups for event in group):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(event), event))

    def _refuse(self, wire, reply):
        self._send(reply.status, wire.error(reply.status, reply.text), reply.headers)

    def _send(self, status, body, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"content-type": "application/json", "content-length": len(data), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)
