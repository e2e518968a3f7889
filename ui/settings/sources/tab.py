"""The Accounts tab."""

from ui.settings.tab import Tab


class SourcesTab(Tab):
    title = "Accounts"
