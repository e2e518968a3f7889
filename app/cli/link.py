"""A chat's way to an engine, which lasts for many calls."""

import asyncio
import json
import socket
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any

from app.api.client import Gone, News, Running, Tell, answering_engine, nudge_engine
from app.base.home import Home

if TYPE_CHECKING:
    from app.api.calls import Calls


class Link:
    """Each call goes to the running engine, if one answers by then. Otherwise it goes to one kept in this process."""

    def __init__(self, home: Home, hosted: "Calls | None" = None) -> None:
        self._home = home
        self._hosted = hosted
        self._kept: Calls | None = None
        self._keeping = AsyncExitStack()
        self._opening = asyncio.Lock()

    async def rings(self) -> bool:
        """Whether an engine runs that fires reminders."""
        return bool(self._hosted or await self._running())

    async def call(self, name: str, /, **arguments: object) -> Any:
        if engine := await self._running():
            with suppress(Gone):
                return json.loads(await asyncio.to_thread(engine.call, name, arguments))
        async with self._here() as calls:
            return json.loads(await calls.as_json(await calls.invoke(name, arguments)))

    async def follow(self, name: str, tell: Tell, /, **arguments: object) -> News:
        """Cancelling it stops the reply."""
        if engine := await self._running():
            with suppress(Gone):
                return await _follow_there(engine, name, arguments, tell)
        from app.api.local import followed

        async with self._here() as calls:
            return await followed(calls, name, arguments, tell, words=False)

    async def close(self, *, settled: bool) -> None:
        async with self._keeping:
            if self._kept and settled:
                await self._kept.engine.settled()

    async def _running(self) -> Running | None:
        return None if self._hosted else await asyncio.to_thread(answering_engine, self._home)

    @asynccontextmanager
    async def _here(self) -> AsyncIterator["Calls"]:
        if self._hosted:
            yield self._hosted
            return
        from app.api.local import calls_here

        async with self._opening:
            self._kept = self._kept or await self._keeping.enter_async_context(calls_here(self._home))
        # Another command may have changed the assistant since the last call.
        await self._kept.engine.registry.load()
        try:
            yield self._kept
        finally:
            await asyncio.to_thread(nudge_engine, self._home)


async def _follow_there(engine: Running, name: str, arguments: Mapping[str, object], tell: Tell) -> News:
    loop, wanted = asyncio.get_running_loop(), True

    def arrived(news: News) -> None:
        if wanted:
            tell(news)

    def pass_on(news: News) -> None:
        loop.call_soon_threadsafe(arrived, news)

    with socket.socket() as connection:
        try:
            return await asyncio.to_thread(engine.follow, connection, name, arguments, pass_on)
        finally:
            wanted = False
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
