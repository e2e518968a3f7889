"""The Models tab."""

from ui.settings.tab import Tab


class ModelsTab(Tab):
    title = "Models"
