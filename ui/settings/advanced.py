"""The port, and where the settings are kept."""

from PySide6.QtCore import Qt

from ui.settings.fields import Text, whole_number
from ui.settings.tab import Surroundings, Tab, note
from ui.widgets.basic import Label
from ui.widgets.form import group, side_by_side
from ui.widgets.layout import column, holding, row

ABOUT_PORT = "Commands and your scripts reach Kith here, from this computer only. With 0, any free port is used."
ABOUT_FILE = "This page writes to it and keeps your comments. Your own edits apply when you save them."


class AdvancedTab(Tab):
    title = "Advanced"

    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        port = Text(self.desk, "api.port", "Port", read=whole_number(0, 65535))
        place = Label(str(self.engine.settings.path), wraps=True)
        place.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.lay_out(
            group("Scripts and commands", column(side_by_side(port, holding(row())), note(ABOUT_PORT), gap=1)),
            group("The settings file", column(place, note(ABOUT_FILE), gap=1)),
        )
