"""The user's MCP servers, each started when one of its tools is needed."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from app.base.clock import Clock
from app.base.errors import KithError
from app.base.events import Events
from app.base.health import Health
from app.base.home import Home
from app.base.live_settings import LiveSettings
from app.base.sections.tools import McpServer
from app.base.text import counted
from app.base.validation import Limit
from app.conversation.mcp.standing import Standing

if TYPE_CHECKING:
    from app.conversation.mcp.pool import Pool
    from app.conversation.tools.tool import Tool


class McpServers:
    def __init__(self, home: Home, clock: Clock, events: Events, settings: LiveSettings) -> None:
        self._home, self._clock, self._events, self._settings = home, clock, events, settings

    def register_check(self, health: Health) -> None:
        health.register("mcp", self._check)

    async def tools(self) -> "list[Tool]":
        """Never raises: a server that is broken has none."""
        return await self._pool.tools() if self._enabled else []

    async def known(self) -> list[Standing]:
        """How each server stood when it was last used. Starts none."""
        return [await self._pool.standing(each) for each in self._settings.now.mcp_servers]

    async def examine(self, *, limit: Limit = None) -> list[Standing]:
        """Starts each server that is switched on, to ask it for its tools."""
        return await self._pool.examine(self._settings.now.mcp_servers[:limit])

    async def test(self, server: McpServer, secrets: Mapping[str, str] | None = None) -> Standing:
        """Of one that need not be saved yet, with `secrets` that are not in the keyring yet."""
        return await self._pool.test(server, secrets or {})

    async def save(self, server: McpServer, *, replacing: str | None = None, place: int | None = None) -> None:
        """In place of the one with that name, or else at that place, or else as the last."""
        servers = self._in_the_file()
        names = [each.name for each in servers]
        if replacing in names:
            servers[names.index(replacing)] = server
        else:
            servers.insert(len(servers) if place is None else place, server)
        await self._settings.change({"mcp_servers": servers})

    async def remove(self, name: str) -> None:
        """Its secrets stay in the keyring, so that this can be undone."""
        await self._settings.change({"mcp_servers": [each for each in self._in_the_file() if each.name != name]})

    async def close(self) -> None:
        if "_pool" in vars(self):
            await self._pool.close()

    @cached_property
    def _pool(self) -> "Pool":
        from app.conversation.mcp.pool import Pool

        return Pool(self._home, self._clock, self._events, self._settings)

    @property
    def _enabled(self) -> list[McpServer]:
        return [each for each in self._settings.now.mcp_servers if each.enabled]

    def _in_the_file(self) -> list[McpServer]:
        self._settings.refresh()
        return list(self._settings.now.mcp_servers)

    async def _check(self) -> str:
        if not self._enabled:
            return "No MCP server is in use."
        servers = [each for each in await self.known() if each.enabled]
        if broken := [f"{each.name}: {each.error}" for each in servers if each.error]:
            raise KithError(" ".join(broken), "`kith tools` tries again, and so does Test in Settings, under Tools.")
        offered = sum(tool.offered for each in servers for tool in each.tools)
        untried = ", ".join(each.name for each in servers if not each.checked_at)
        found = f"{counted(len(servers), 'MCP server')} with {counted(offered, 'tool')}."
        return f"{found} Not started yet: {untried}." if untried else found
