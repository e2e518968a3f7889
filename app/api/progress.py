"""A call that may set a model talking or take long, told piece by piece as it goes."""

import asyncio
import logging
import math
from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

from app.api.calls import Calls
from app.api.client import News
from app.api.statuses import own_fault, status_for
from app.base.errors import KithError
from app.conversation.exchange import Stepped, Streamed
from app.llm.errors import ModelError, OverBudget
from app.memory.turn import Turn

log = logging.getLogger(__name__)

_WATCHED = {"ask": "ask.watched", "chat.retry": "chat.retry.watched"}
_COUNTED = ("import", "export")


class Progress:
    """Starts the call. Its last news is of type "done" or "error", and it goes on whether or not that is read."""

    def __init__(
        self, calls: Calls, name: str, arguments: Mapping[str, Any], *, zone: str | None = None, words: bool = False
    ) -> None:
        self.news = asyncio.Queue[News]()
        self._calls = calls
        self._engine = calls.engine
        self._first: Turn | None = None
        self._turn_ids: set[str] = set()
        self._unwanted, self._counted = False, name in _COUNTED
        self._running = self._engine.work.spawn(self._run(name, arguments, zone, words))

    def stop(self) -> None:
        """Stops the reply, even one that has yet to begin, or the import or export."""
        self._unwanted = True
        if self._counted:
            self._running.cancel()
        elif self._first and not self._running.done():
            self._engine.work.spawn(self._engine.conversation.stop(self._first.conversation_id, self._first.exchange))

    async def _run(self, name: str, arguments: Mapping[str, Any], zone: str | None, words: bool) -> None:
        try:
            value = await self._invoke(name, arguments, zone)
            self.news.put_nowait({"type": "done", **self._calls.wire(words=words).data(value)})
        except KithError as error:
            self.news.put_nowait(self._failure(error, status_for(error)))
        except Exception as error:
            log.exception("%s failed", name)
            self.news.put_nowait(self._failure(own_fault(error), 500))

    async def _invoke(self, name: str, arguments: Mapping[str, Any], zone: str | None) -> object:
        if self._counted:
            return await self._calls.invoke(name, {**arguments, "progress": self._count}, zone=zone)
        if name in _WATCHED:
            return await self._calls.invoke(_WATCHED[name], {**arguments, "watch": self._watch}, zone=zone)

        def if_resumed(event: Streamed | Stepped) -> None:
            if self._resumes(event, str(arguments.get("approval_id")).strip()):
                self._watch(event)

        with ExitStack() as listening:
            listening.callback(self._engine.events.subscribe(Streamed, if_resumed))
            listening.callback(self._engine.events.subscribe(Stepped, if_resumed))
            return await self._calls.invoke(name, arguments, zone=zone)

    def _count(self, step: object) -> None:
        self.news.put_nowait({"type": "progress", **self._calls.wire().data(step)})

    def _resumes(self, event: Streamed | Stepped, approval_id: str) -> bool:
        """Whether it belongs to the exchange that waited for the approval."""
        if isinstance(event, Streamed):
            return event.turn_id in self._turn_ids
        turn = event.turn
        if self._first:
            return (turn.conversation_id, turn.exchange) == (self._first.conversation_id, self._first.exchange)
        return turn.call is not None and turn.call.approval_id == approval_id

    def _watch(self, event: Streamed | Stepped) -> None:
        if isinstance(event, Streamed):
            self.news.put_nowait({"type": event.kind, "id": event.turn_id, "text": event.text})
            return
        self._turn_ids.add(event.turn.id)
        self.news.put_nowait(_step(event.turn))
        if self._first is None:
            self._first = event.turn
            if self._unwanted:
                self.stop()

    def _failure(self, error: KithError, status: int) -> News:
        news = {"type": "error", "error": str(error), "status": status}
        if isinstance(error, ModelError) and self._first:
            news["conversation"] = self._first.conversation_id
        if isinstance(error, OverBudget):
            news["retry_after"] = max(math.ceil((error.retry_at - self._engine.clock.now()).total_seconds()), 0)
        return news


def _step(turn: Turn) -> News:
    if not (call := turn.call):
        return {"type": "step", "id": turn.id, "state": turn.state, "text": turn.text, "reasoning": turn.reasoning}
    named = {"name": call.name, "title": call.title, "detail": call.detail, "approval": call.approval_id}
    return {"type": "tool", "id": turn.id, "state": turn.state, **named}
