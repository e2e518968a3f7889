"""The Tools tab."""

from ui.settings.tab import Tab


class ToolsTab(Tab):
    title = "Tools"
