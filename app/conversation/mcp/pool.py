"""Starting a server when it is needed, and stopping it when it is not."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import datetime, timedelta
from importlib import import_module
from typing import TYPE_CHECKING, Any

from app.base.clock import Alarm, Clock
from app.base.errors import KithError
from app.base.events import Events
from app.base.home import Home
from app.base.live_settings import LiveSettings, SettingsChanged
from app.base.sections.tools import McpServer
from app.base.work import Work
from app.conversation.mcp.listing import Listed, Listing, Listings, key_of, offered, standing_of
from app.conversation.mcp.offering import action_of, tool_names
from app.conversation.mcp.secrets import secrets_for
from app.conversation.mcp.standing import Standing
from app.conversation.tools.tool import Intent, Result, Scene, Tool
from app.llm.request import ToolSpec

if TYPE_CHECKING:
    from app.conversation.mcp.connection import Connection

FIRST_WAIT_SECONDS = 8
IDLE = timedelta(minutes=5)
RETRY = timedelta(minutes=15)


class Pool:
    def __init__(self, home: Home, clock: Clock, events: Events, settings: LiveSettings) -> None:
        self._clock, self._settings = clock, settings
        self._listings = Listings(home.data)
        self._asking, self._stopping = Work(), Work()
        self._alarm: Alarm | None = None
        self._alive: set[Connection] = set()
        # Each of these goes by a server's key.
        self._asked: dict[str, asyncio.Task[Standing]] = {}
        self._running: dict[str, Connection] = {}
        self._starting: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._callers: Counter[str] = Counter()
        self._idle_at: dict[str, datetime] = {}
        events.subscribe(SettingsChanged, lambda _: self._stop_unneeded())

    async def tools(self) -> list[Tool]:
        servers = self._enabled
        await self._learn(servers)
        listings = [(server, await self._listings.of(server)) for server in servers]
        pairs = [(server, tool) for server, listing in listings if listing for tool in offered(server, listing)]
        names = tool_names([(server.name, tool.name) for server, tool in pairs])
        return [self._tool(name, *pair) for name, pair in zip(names, pairs, strict=True)]

    async def standing(self, server: McpServer) -> Standing:
        return standing_of(server, await self._listings.of(server))

    async def examine(self, servers: Sequence[McpServer]) -> list[Standing]:
        return await asyncio.gather(*(self.test(each, {}) if each.enabled else self.standing(each) for each in servers))

    async def test(self, server: McpServer, secrets: Mapping[str, str]) -> Standing:
        """On a connection of its own, with the secrets as they are now. One that idles with older ones is stopped."""
        with suppress(KithError):
            connection = await self._connect(server, secrets)
            self._stop(connection)
            if not self._callers[key := key_of(server)] and key in self._running:
                self._stop(self._running.pop(key))
        return await self.standing(server)

    async def close(self) -> None:
        await self._asking.drain(seconds=0)
        self._running.clear()
        for connection in list(self._alive):
            self._stop(connection)
        await self._stopping.finished()

    @property
    def _enabled(self) -> list[McpServer]:
        return [each for each in self._settings.now.mcp_servers if each.enabled]

    async def _learn(self, servers: list[McpServer]) -> None:
        """A turn waits only for a server that was never asked. One that failed is asked again behind its back."""
        new = []
        for server in servers:
            key, listing = key_of(server), await self._listings.of(server)
            due = listing is None or (listing.error and not listing.tools and self._since(listing) >= RETRY)
            if due and (key not in self._asked or self._asked[key].done()):
                self._asked[key] = self._asking.spawn(self.test(server, {}))
            if listing is None:
                new.append(server)
        if new:
            await asyncio.wait([self._asked[key_of(each)] for each in new], timeout=FIRST_WAIT_SECONDS)
        for server in new:
            if await self._listings.of(server) is None:
                await self._listings.note(server, Listing(self._clock.now(), error="The server has not answered yet."))

    def _since(self, listing: Listing) -> timedelta:
        """The clock may have been set back."""
        return abs(self._clock.now() - listing.at)

    def _tool(self, name: str, server: McpServer, tool: Listed) -> Tool:
        async def intend(scene: Scene, arguments: Mapping[str, Any]) -> Intent:
            return Intent(action_of(name, server.name, tool, arguments), lambda: self._call(server, tool, arguments))

        return Tool(ToolSpec(name, tool.description, tool.parameters), intend)

    async def _call(self, server: McpServer, tool: Listed, arguments: Mapping[str, Any]) -> Result:
        now = next((each for each in self._enabled if each.name == server.name), None)
        if not now or key_of(now) != key_of(server) or (now.tools and tool.name not in now.tools):
            return Result(f"The settings of {server.name} have changed, so nothing was done.", failed=True)
        try:
            async with self._using(now) as connection:
                return await connection.call(tool.name, arguments, seconds=now.timeout_seconds)
        except KithError as error:
            return Result(str(error), failed=True, outside=True)

    @asynccontextmanager
    async def _using(self, server: McpServer) -> AsyncIterator["Connection"]:
        key = key_of(server)
        self._callers[key] += 1
        try:
            async with self._starting[key]:
                # A server that is busy with another call may not answer, and must not be taken for dead.
                if key in self._running and self._callers[key] == 1:
                    await self._look_again(server)
                if key not in self._running:
                    self._running[key] = await self._connect(server, {})
            yield self._running[key]
        finally:
            self._callers[key] -= 1
            self._idle_at[key] = self._clock.now() + IDLE
            self._stop_unneeded()

    async def _look_again(self, server: McpServer) -> None:
        """A call is never repeated, so a server that died while idle must be found out before it."""
        tools, known = await self._running[key_of(server)].listed_again(), await self._listings.of(server)
        if tools is None:
            self._stop(self._running.pop(key_of(server)))
        elif not known or known.error or known.tools != tools:
            await self._listings.note(server, Listing(self._clock.now(), tools))

    async def _connect(self, server: McpServer, given: Mapping[str, str]) -> "Connection":
        """Notes how it went."""
        connection = None
        try:
            secrets = await secrets_for(server, given)
            await asyncio.to_thread(import_module, "app.conversation.mcp.connection")
            from app.conversation.mcp.connection import Connection

            self._alive.add(connection := Connection(server, secrets))
            tools = await connection.started()
            await self._listings.note(server, Listing(self._clock.now(), tools))
        except BaseException as error:
            if connection:
                self._stop(connection)
            if isinstance(error, KithError):
                known = await self._listings.of(server)
                await self._listings.note(server, Listing(self._clock.now(), known.tools if known else (), str(error)))
            raise
        return connection

    def _stop_unneeded(self) -> None:
        wanted, now = set(map(key_of, self._enabled)), self._clock.now()
        for key in [key for key in self._running if not self._callers[key]]:
            if key not in wanted or self._idle_at[key] <= now:
                self._stop(self._running.pop(key))
        if at := min((self._idle_at[key] for key in self._running if not self._callers[key]), default=None):
            self._alarm = self._alarm or self._clock.alarm(self._stop_unneeded)
        if self._alarm:
            self._alarm.set(at)

    def _stop(self, connection: "Connection") -> None:
        self._alive.discard(connection)
        self._stopping.spawn(connection.close())
