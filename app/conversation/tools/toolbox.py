"""Which tools an assistant is offered. None of them can change the registry."""

from app.base.live_settings import LiveSettings
from app.conversation.bridges.service import Bridges
from app.conversation.exchange import Exchange
from app.conversation.mcp.servers import McpServers
from app.conversation.remembering import Remembering
from app.conversation.tools.command import command_tools
from app.conversation.tools.sources import SourceTools
from app.conversation.tools.tasks import TaskTools
from app.conversation.tools.tool import Tool
from app.conversation.tools.web import web_tools


class Toolbox:
    def __init__(
        self,
        settings: LiveSettings,
        tasks: TaskTools,
        sources: SourceTools,
        remembering: Remembering,
        mcp: McpServers,
        bridges: Bridges,
    ) -> None:
        self._settings = settings
        self._tasks = tasks
        self._sources = sources
        self._remembering = remembering
        self._mcp = mcp
        self._bridges = bridges

    async def offered(self, exchange: Exchange) -> list[Tool]:
        """The most useful first, for a model with little room."""
        return [
            *self._tasks.tools,
            *self._remembering.tools(),
            *self._sources.offered(),
            *web_tools(self._settings),
            *command_tools(),
            *self._bridges.tools(),
            *self._tasks.delegation(exchange.workers),
            *await self._mcp.tools(),
        ]
