"""The Heartbeat tab."""

from ui.settings.tab import Tab


class HeartbeatTab(Tab):
    title = "Heartbeat"
