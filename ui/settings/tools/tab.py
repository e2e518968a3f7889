"""The Tools tab: the user's MCP servers, and how the web is searched and read."""

import re

from ui.settings.fields import Text
from ui.settings.tab import Status, Surroundings, Tab
from ui.settings.tools.servers import Servers
from ui.widgets.form import group, side_by_side


class ToolsTab(Tab):
    title = "Tools"

    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        self._blocked, self._servers = Status(), Servers(self.desk)
        search = Text(
            self.desk,
            "web.searxng_url",
            "Your SearXNG server",
            "Without one, Kith asks public search engines such as DuckDuckGo.",
            placeholder="None",
        )
        hosts = Text(
            self.desk,
            "web.allowed_hosts",
            "Private hosts to allow",
            "Such as wiki.lan or nas:8080. No other page on your network is read.",
            read=lambda text: re.findall(r"[^\s,;]+", text),
            placeholder="None",
        )
        self.lay_out(group("The web", self._blocked, side_by_side(search, hosts)), group("MCP servers", self._servers))

    def opened(self) -> None:
        self._servers.refresh()

    def refresh(self) -> None:
        blocked = "The web tools are off, as Kith is set to local only under Models."
        self._blocked.say(blocked if self.engine.settings.now.model.local_only else "", icon="alert", tone="caution")
        if self.isVisible():
            self._servers.refresh()
