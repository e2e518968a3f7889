"""The HTTP routes. They listen on loopback only, and all but `/health` need the token."""

import asyncio
import hmac
import json
import logging
import os
import socket
from collections.abc import Callable
from typing import Any

from app import VERSION
from app.api.calls import Calls
from app.api.client import LOOPBACK, MAX_CALL_BYTES
from app.api.http import Handler, web
from app.api.statuses import own_fault, status_for
from app.base.errors import BadInput, KithError
from app.base.text import MEGABYTE, decoded, printable

log = logging.getLogger(__name__)

MAX_BODY_BYTES = MEGABYTE
SHUTDOWN_SECONDS = 2
_OWN_HOSTS = (LOOPBACK, "localhost")


class Server:
    def __init__(self, calls: Calls, *, token: str, mode: str) -> None:
        self._calls = calls
        self._token = token.encode()
        self._mode = mode
        self._hosts, self._origins = set(_OWN_HOSTS), set[str]()
        self._quitting = asyncio.Event()
        self.port = 0
        application = web.Application(middlewares=[self._guard])
        application.add_routes(
            [
                web.get("/health", self._health),
                web.get("/da/health", self._status),
                web.get("/da/identity", self._identity),
                web.get("/da/diary", self._diary),
                web.get("/da/opinions", self._opinions),
                web.get("/da/schedule", self._list),
                web.post("/da/schedule", self._add),
                web.delete("/da/schedule/{id}", self._cancel),
                web.post("/v1/chat", self._chat),
                web.post("/v1/conversations", self._begin_conversation),
                web.post("/call/{name}", self._call),
            ]
        )
        self._runner = web.AppRunner(application, access_log=None, shutdown_timeout=SHUTDOWN_SECONDS)

    async def listen(self, port: int, announce: Callable[[int], None]) -> None:
        """Takes any free port if that one is taken. A former port is given up only once the new one is announced."""
        if self.port and port in (0, self.port):
            return
        if not self.port:
            await self._runner.setup()
        former, listener = self._runner.sites, _listening(port)
        self.port = listener.getsockname()[1]
        self._hosts |= {f"{host}:{self.port}" for host in _OWN_HOSTS}
        self._origins = {f"http://{host}:{self.port}" for host in _OWN_HOSTS}
        await web.SockSite(self._runner, listener).start()
        announce(self.port)
        for site in former:
            await site.stop()

    async def stop(self) -> None:
        self._quitting.set()
        await self._runner.cleanup()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        origin = request.headers.get("Origin")
        if request.headers.get("Host", "").lower() not in self._hosts or origin not in (None, *self._origins):
            return _refusal(403, KithError("Kith answers only requests from this machine's own programs."))
        if request.path != "/health" and not self._has_token(request):
            refusal = _refusal(401, KithError("The token is missing or wrong.", "Send the file api-token as a Bearer."))
            refusal.headers["WWW-Authenticate"] = "Bearer"
            return refusal
        try:
            return await handler(request)
        except KithError as error:
            return _refusal(status_for(error), error)
        except web.HTTPException as error:
            return _refusal(error.status, KithError(error.text or error.reason))
        except Exception as error:
            log.exception("%s %s failed", request.method, request.match_info.route.resource)
            return _refusal(500, own_fault(error))

    def _has_token(self, request: web.Request) -> bool:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        return scheme.lower() == "bearer" and hmac.compare_digest(token.strip().encode(errors="replace"), self._token)

    async def _health(self, request: web.Request) -> web.Response:
        return web.json_response({"status": "ok", "pid": os.getpid(), "mode": self._mode, "version": VERSION})

    async def _status(self, request: web.Request) -> web.Response:
        return await self._respond(await self._calls.invoke("status", {}))

    async def _identity(self, request: web.Request) -> web.Response:
        return await self._respond(await self._calls.invoke("identity.show", {"da": request.query.get("da")}))

    async def _diary(self, request: web.Request) -> web.Response:
        query = request.query
        wanted = {"da": query.get("da"), "limit": query.get("limit"), "search": query.get("search", "")}
        return await self._respond(await self._calls.invoke("diary", wanted))

    async def _opinions(self, request: web.Request) -> web.Response:
        query = request.query
        wanted = {"da": query.get("da"), "limit": query.get("limit"), "archived": query.get("all", False)}
        return await self._respond(await self._calls.invoke("opinions", wanted))

    async def _list(self, request: web.Request) -> web.Response:
        query = request.query
        wanted = {"limit": query.get("limit"), "tag": query.get("tag"), "built_in": query.get("all", False)}
        return await self._respond(await self._calls.invoke("tasks.list", wanted))

    async def _add(self, request: web.Request) -> web.Response:
        body = await _json_object(request, MAX_BODY_BYTES)
        if "text" in body:
            if len(body) > 1:
                raise BadInput('"text" must be the only field.', 'To set others, send a task with a "description".')
            text = printable(body["text"]) if isinstance(body["text"], str) else body["text"]
            return await self._respond(await self._calls.invoke("remind", {"text": text}))
        added = await self._calls.invoke("tasks.add", {"forms": [body]})
        assert isinstance(added, list)
        return await self._respond(added[0])

    async def _cancel(self, request: web.Request) -> web.Response:
        return await self._respond(await self._calls.invoke("tasks.cancel", {"task_id": request.match_info["id"]}))

    async def _chat(self, request: web.Request) -> web.StreamResponse:
        from app.api import streaming
        from app.api.chat_bodies import ChatBody, checked
        from app.api.progress import Progress

        body = checked(ChatBody, await _json_object(request, MAX_BODY_BYTES))
        progress = Progress(
            self._calls, "ask", {"text": body.message, "conversation": body.conversation, "da": body.da}
        )
        if body.stream or (body.stream is None and request.headers.get("Accept") == "text/event-stream"):
            return await streaming.streamed(request, progress, self._quitting, streaming.Deltas())
        return await streaming.whole(request, progress, self._quitting)

    async def _begin_conversation(self, request: web.Request) -> web.Response:
        from app.api.chat_bodies import ConversationBody, checked

        body = checked(ConversationBody, await _json_object(request, MAX_BODY_BYTES, optional=True))
        return await self._respond(await self._calls.invoke("chat.aside", {"off_record": body.off_record}))

    async def _call(self, request: web.Request) -> web.StreamResponse:
        """For Kith's own commands, and free to change."""
        body = await _json_object(request, MAX_CALL_BYTES)
        name, zone, words = request.match_info["name"], request.query.get("zone"), "words" in request.query
        if "stream" not in request.query:
            return await self._respond(await self._calls.invoke(name, body, zone=zone), words=words)
        from app.api import streaming
        from app.api.progress import Progress

        progress = Progress(self._calls, name, body, zone=zone, words=words)
        return await streaming.streamed(request, progress, self._quitting)

    async def _respond(self, value: object, *, words: bool = False) -> web.Response:
        return web.json_response(text=await self._calls.as_json(value, words=words))


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        log.info("Port %d cannot be had (%s), so Kith takes a free one", port, error.strerror)
        return socket.create_server((LOOPBACK, 0))


async def _json_object(request: web.Request, limit: int, *, optional: bool = False) -> dict[str, Any]:
    too_large = web.HTTPRequestEntityTooLarge(limit, 0, text=f"The body is larger than {limit // MEGABYTE} MB.")
    if (request.content_length or 0) > limit:
        raise too_large
    data = bytearray()
    async for chunk in request.content.iter_any():
        data += chunk
        if len(data) > limit:
            raise too_large
    if optional and not data.strip():
        return {}
    try:
        body = json.loads(decoded(bytes(data)))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"The body is not JSON: {error}.") from None
    if not isinstance(body, dict):
        raise BadInput("The body must be a JSON object.")
    return body


def _refusal(status: int, error: KithError) -> web.Response:
    return web.json_response({"error": str(error)}, status=status)
