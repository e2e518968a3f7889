"""Answering a request with a call's progress: as server-sent events, or whole at the end."""

import asyncio
import json
import time
from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import aclosing, suppress

from app.api.client import LAST_NEWS, News
from app.api.http import web
from app.api.progress import Progress

KEEP_ALIVE_SECONDS = 15.0
# aiohttp tells a handler nothing when its client leaves, unless every handler may be cancelled.
LOOK_SECONDS = 0.1
_HEADERS = {"Content-Type": "text/event-stream; charset=utf-8", "Cache-Control": "no-store"}
_QUITTING = {"type": "error", "error": "Kith was stopped before the reply was finished.", "status": 503}

Shape = Callable[[News], Iterable[News]]


class Deltas:
    """The public events. Their pieces of text add up to the reply, with what Kith itself says at its end."""

    def __init__(self) -> None:
        self._said = ""
        self._turn_id = ""

    def __call__(self, news: News) -> Iterable[News]:
        if news["type"] == "text":
            if self._said and news["id"] != self._turn_id:
                news = news | {"text": f"\n\n{news['text']}"}
            self._said, self._turn_id = self._said + news["text"], news["id"]
        elif news["type"] == "done" and (rest := self._rest_of(news["reply"])):
            yield {"type": "text", "id": news["id"], "text": rest}
        if news["type"] != "step":
            yield news

    def _rest_of(self, reply: str) -> str:
        """A stored reply is trimmed, so white space may differ from what was streamed."""
        place = 0
        for word in self._said.split():
            found = reply.find(word, place)
            if found < 0 or reply[place:found].strip():
                return ""
            place = found + len(word)
        return reply[place:]


async def whole(request: web.Request, progress: Progress, quitting: asyncio.Event) -> web.StreamResponse:
    async with aclosing(_while_wanted(request, progress, quitting)) as told:
        async for news in told:
            if news and news["type"] in LAST_NEWS:
                return _as_body(news)
    return web.Response()


async def streamed(
    request: web.Request, progress: Progress, quitting: asyncio.Event, shape: Shape = lambda news: (news,)
) -> web.StreamResponse:
    """The status waits for the first event or keep-alive, so that an early error can have its own."""
    response = web.StreamResponse(headers=_HEADERS)
    with suppress(ConnectionError):
        async with aclosing(_while_wanted(request, progress, quitting)) as told:
            async for news in told:
                if news and news["type"] == "error" and not response.prepared:
                    return _as_body(news)
                if text := "".join(map(_event, shape(news))) if news else ": keep-alive\n\n":
                    await response.prepare(request)
                    await response.write(text.encode(errors="replace"))
    return response


async def _while_wanted(
    request: web.Request, progress: Progress, quitting: asyncio.Event
) -> AsyncGenerator[News | None, None]:
    """None stands for a long silence. A client that leaves stops the reply."""
    last = time.monotonic()
    try:
        while request.transport and not request.transport.is_closing():
            if quitting.is_set() and progress.news.empty():
                yield _QUITTING
                return
            try:
                async with asyncio.timeout(LOOK_SECONDS):
                    news = await progress.news.get()
            except TimeoutError:
                if time.monotonic() - last < KEEP_ALIVE_SECONDS:
                    continue
                news = None
            last = time.monotonic()
            yield news
            if news and news["type"] in LAST_NEWS:
                return
    finally:
        # An engine that quits ends its work by itself, and records an approved action as interrupted.
        if not quitting.is_set():
            progress.stop()


def _event(news: News) -> str:
    # In ASCII, since some clients also end a line at U+2028.
    return f"event: {news['type']}\ndata: {json.dumps(news)}\n\n"


def _as_body(news: News) -> web.Response:
    body = {name: value for name, value in news.items() if name not in ("type", "status")}
    headers = {"Retry-After": str(news["retry_after"])} if "retry_after" in news else {}
    return web.json_response(body, status=news.get("status", 200), headers=headers)
