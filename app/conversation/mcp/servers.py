"""The user's MCP servers, each started when one of its tools is needed."""

from typing import TYPE_CHECKING

from app.base.clock import Clock
from app.base.events import Events
from app.base.health import Health
from app.base.home import Home
from app.base.live_settings import LiveSettings

if TYPE_CHECKING:
    from app.conversation.tools.tool import Tool


class McpServers:
    def __init__(self, home: Home, clock: Clock, events: Events, settings: LiveSettings) -> None:
        self._settings = settings

    def register_check(self, health: Health) -> None:
        pass

    async def tools(self) -> "list[Tool]":
        """Never raises: a server that is broken has none."""
        return []

    async def close(self) -> None:
        pass
