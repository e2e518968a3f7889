"""The HTTP routes. `resources/openapi.yaml` describes them."""

import asyncio
import json
import os
from collections import Counter
from importlib import import_module
from typing import Any

from app import VERSION
from app.api.calls import Calls
from app.api.client import MAX_CALL_BYTES
from app.api.http import web
from app.api.status import Status
from app.base.errors import BadInput
from app.base.text import MEGABYTE, decoded, printable

MAX_BODY_BYTES = MEGABYTE


class Routes:
    def __init__(self, calls: Calls, mode: str) -> None:
        self._calls = calls
        self._mode = mode
        self.quitting = asyncio.Event()
        self.answered = Counter[tuple[str, str, int]]()
        """By method, route and status."""

    def table(self) -> list[web.RouteDef]:
        return [
            web.get("/health", self._health),
            web.get("/metrics", self._metrics),
            web.get("/openapi.json", self._description),
            web.get("/da/health", self._status),
            web.get("/da/identity", self._identity),
            web.get("/da/diary", self._diary),
            web.get("/da/opinions", self._opinions),
            web.get("/da/schedule", self._list),
            web.post("/da/schedule", self._add),
            web.delete("/da/schedule/{id}", self._cancel),
            web.get("/da/pause", self._quiet),
            web.post("/da/pause", self._pause),
            web.delete("/da/pause", self._resume),
            web.get("/da/people", self._people),
            web.post("/da/people/merge", self._merge),
            web.delete("/da/people/merge/{id}", self._unmerge),
            web.post("/v1/chat", self._chat),
            web.post("/v1/conversations", self._begin_conversation),
            web.post("/call/{name}", self._call),
        ]

    async def _health(self, request: web.Request) -> web.Response:
        return web.json_response({"status": "ok", "pid": os.getpid(), "mode": self._mode, "version": VERSION})

    async def _metrics(self, request: web.Request) -> web.Response:
        await asyncio.to_thread(import_module, "app.api.metrics")
        from app.api import metrics

        status = await self._calls.invoke("status", {})
        assert isinstance(status, Status)
        text = await metrics.exposition(self._calls.engine, status, self.answered)
        return web.Response(body=text, headers={"Content-Type": metrics.CONTENT_TYPE})

    async def _description(self, request: web.Request) -> web.Response:
        from app.api.openapi import description

        return web.json_response(
            await asyncio.to_thread(description) | {"servers": [{"url": f"http://{request.host}"}]}
        )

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

    async def _quiet(self, request: web.Request) -> web.Response:
        return await self._respond(await self._calls.invoke("quiet", {}))

    async def _pause(self, request: web.Request) -> web.Response:
        from app.api.bodies import PauseBody, checked

        body = checked(PauseBody, await _json_object(request, MAX_BODY_BYTES, optional=True))
        return await self._respond(await self._calls.invoke("pause", {"text": printable(body.text)}))

    async def _resume(self, request: web.Request) -> web.Response:
        return await self._respond(await self._calls.invoke("resume", {}))

    async def _people(self, request: web.Request) -> web.Response:
        wanted = {"limit": request.query.get("limit"), "search": request.query.get("search", "")}
        return await self._respond(await self._calls.invoke("people.list", wanted))

    async def _merge(self, request: web.Request) -> web.Response:
        from app.api.bodies import MergeBody, checked

        body = checked(MergeBody, await _json_object(request, MAX_BODY_BYTES))
        return await self._respond(await self._calls.invoke("people.merge", dict(body)))

    async def _unmerge(self, request: web.Request) -> web.Response:
        return await self._respond(await self._calls.invoke("people.unmerge", {"merge_id": request.match_info["id"]}))

    async def _chat(self, request: web.Request) -> web.StreamResponse:
        from app.api import streaming
        from app.api.bodies import ChatBody, checked
        from app.api.progress import Progress

        body = checked(ChatBody, await _json_object(request, MAX_BODY_BYTES))
        progress = Progress(
            self._calls, "ask", {"text": body.message, "conversation": body.conversation, "da": body.da}
        )
        if body.stream or (body.stream is None and request.headers.get("Accept") == "text/event-stream"):
            return await streaming.streamed(request, progress, self.quitting, streaming.Deltas())
        return await streaming.whole(request, progress, self.quitting)

    async def _begin_conversation(self, request: web.Request) -> web.Response:
        from app.api.bodies import ConversationBody, checked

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
        return await streaming.streamed(request, progress, self.quitting)

    async def _respond(self, value: object, *, words: bool = False) -> web.Response:
        return web.json_response(text=await self._calls.as_json(value, words=words))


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
