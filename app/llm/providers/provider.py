"""What the protocols have in common: the connection, the key, and the reading of a stream."""

import json
import re
import ssl
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar

import httpx2

from app.base.network import tls_context
from app.base.text import MEGABYTE
from app.llm.draft import Draft
from app.llm.errors import ModelError
from app.llm.providers.faults import Fault, Refused, Unreachable
from app.llm.request import Request
from app.llm.route import Server

CONNECT_SECONDS = 10
SILENCE_SECONDS = 90
NEARBY_SILENCE_SECONDS = 300
"""A local server says nothing while it loads a model or reads a long prompt."""
PROBE_SECONDS = 8
KEEP_ALIVE_SECONDS = 60
MAX_ANSWER_BYTES = 64 * MEGABYTE
PLACEHOLDER_KEY = "none"
_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-length", "content-type", "user-agent"}
# The SDKs read this one back from the request.
_HEADERS.add("x-stainless-raw-response")
_LINE_END = re.compile(rb"\r\n|\n|\r")
Json = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Served:
    """What a server tells of a model."""

    model: str
    context: int | None = None
    tools: bool = True
    truncates: bool = False
    """Whether it would cut a long prompt without a word."""
    relayed: bool = False
    """Whether it passes the request on to a hosted model."""


class Provider(ABC):
    """Built off the event loop. Its methods raise `Fault`."""

    sdk_error: ClassVar[type[Exception]]
    own_headers: ClassVar[frozenset[str]] = frozenset()

    def __init__(self, server: Server) -> None:
        self.server = server
        self.key: str | None = None
        silence = NEARBY_SILENCE_SECONDS if server.nearby else SILENCE_SECONDS
        self.timeout = httpx2.Timeout(silence, connect=CONNECT_SECONDS)
        self.http = httpx2.AsyncClient(
            verify=tls_context(),
            trust_env=not server.nearby,
            timeout=self.timeout,
            limits=httpx2.Limits(keepalive_expiry=KEEP_ALIVE_SECONDS),
            event_hooks={"request": [self._sign]},
        )

    @abstractmethod
    def credentials(self, key: str) -> dict[str, str]: ...

    @abstractmethod
    async def answer(self, request: Request, served: Served, schema: Json | None, draft: Draft) -> None: ...

    @abstractmethod
    def adapts(self, model: str, request: Request, schema: Json | None, refusal: Refused) -> bool:
        """Whether the server refused an option that Kith can do without, and will from now on."""

    @abstractmethod
    async def models(self) -> list[str]: ...

    async def served(self, model: str) -> Served:
        return Served(model)

    def takes_tools(self, model: str) -> bool:
        return True

    async def embed(self, texts: Sequence[str], model: str) -> tuple[list[list[float]], int]:
        """The vectors, and the tokens used if the server tells."""
        raise ModelError(f"{self.server.name} makes no embeddings.", "Use the built-in model for recall.")

    async def close(self) -> None:
        await self.http.aclose()

    async def _sign(self, request: httpx2.Request) -> None:
        """The SDKs add keys, accounts and headers from the environment, and facts about this machine. None may go."""
        for name in set(request.headers) - _HEADERS - self.own_headers:
            del request.headers[name]
        if self.key:
            request.headers.update(self.credentials(self.key))

    @contextmanager
    def faults(self) -> Iterator[None]:
        try:
            yield
        except (self.sdk_error, httpx2.HTTPError, ssl.SSLError) as error:
            raise _fault(error) from None


def _fault(error: Exception) -> Fault:
    if isinstance(response := getattr(error, "response", None), httpx2.Response):
        return Refused.of(response.status_code, getattr(error, "body", None) or response.text, response.headers)
    causes: list[BaseException] = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)

    def any_is(*kinds: type[BaseException]) -> bool:
        return any(isinstance(each, kinds) for each in causes)

    if any_is(ssl.SSLCertVerificationError):
        return Unreachable("certificate")
    if any_is(httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError):
        return Unreachable("connection")
    return Unreachable("silence" if any_is(httpx2.TimeoutException) else "cut")


async def events_of(response: httpx2.Response) -> AsyncIterator[Json]:
    """The objects of an event stream, or the one of a server that does not stream. The end mark is `{"done": True}`.

    The SDKs' own readers find nothing in a plain answer, and build their types on the event loop.
    """
    pending, size, whole = b"", 0, None
    async for piece in response.aiter_bytes():
        pending, size = pending + piece, size + len(piece)
        if size > MAX_ANSWER_BYTES:
            raise Unreachable("nonsense")
        if whole is None and (start := pending.lstrip()):
            whole = start[:1] in b"{<["
        if not whole:
            *lines, pending = _LINE_END.split(pending)
            for line in lines:
                if line.startswith(b"data:") and (data := line[5:].strip()):
                    yield _event(data)
    if whole:
        yield _event(pending)
    elif pending.startswith(b"data:") and pending.endswith((b"}", b"[DONE]")):
        yield _event(pending[5:].strip())


def _event(data: bytes) -> Json:
    if data == b"[DONE]":
        return {"done": True}
    try:
        event = json.loads(data.decode(errors="replace"))
    except (ValueError, RecursionError):
        raise Unreachable("nonsense") from None
    if not isinstance(event, dict):
        raise Unreachable("nonsense")
    if event.get("error"):
        raise Refused.within_stream(event)
    return event


def part(event: Any, *path: str | int) -> Json:
    """The object there, or an empty one, whatever a server has sent."""
    for step in path:
        if isinstance(step, int):
            event = event[step] if isinstance(event, list) and step < len(event) else None
        else:
            event = event.get(step) if isinstance(event, dict) else None
    return event if isinstance(event, dict) else {}


def parts(event: Json, key: str) -> list[Json]:
    return [each for each in found if isinstance(each, dict)] if isinstance(found := event.get(key), list) else []


def text_at(event: Json, key: str) -> str:
    return found if isinstance(found := event.get(key), str) else ""


def count_at(event: Json, key: str) -> int:
    return found if isinstance(found := event.get(key), int) and 0 < found < 2**31 else 0
