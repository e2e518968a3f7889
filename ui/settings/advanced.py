"""Moving data out and in, the port, the hosted voice's server, and where the settings are kept."""

from PySide6.QtCore import QFileSystemWatcher, Qt
from PySide6.QtGui import QHideEvent, QShowEvent

from app.base.instance import announced
from ui.settings.fields import Text, whole_number
from ui.settings.tab import Surroundings, Tab, half, note
from ui.widgets.basic import Button, Label
from ui.widgets.form import group, side_by_side
from ui.widgets.layout import STRETCH, column, row

ABOUT_PORT = "Only this computer can reach it. If it is 0 or taken, Kith uses any free port."
ABOUT_MOVING = "Leave with everything as readable files, or move in from elsewhere."
ABOUT_FILE = "This page writes to it and keeps your comments. Your own edits apply when you save them."


class AdvancedTab(Tab):
    title = "Advanced"

    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        desk = self.desk
        port = Text(desk, "api.port", "Port", read=whole_number(0, 65535))
        self._about_port = note(ABOUT_PORT)
        # The server moves a moment after the setting does, and then writes its port to a file.
        self._watcher = QFileSystemWatcher(self)
        self._watcher.directoryChanged.connect(self.refresh)
        model = Text(desk, "voice.elevenlabs_model", "Model")
        server = Text(desk, "voice.elevenlabs_url", "Server", "Your key is sent there.")
        place = Label(str(self.engine.settings.path), wraps=True)
        place.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        moving = row(Button("Export…", self._export), Button("Import…", self._import), STRETCH)
        self.lay_out(
            group("Your data", column(moving, note(ABOUT_MOVING), gap=1)),
            group("Scripts and commands", column(half(port), self._about_port, gap=1)),
            group("ElevenLabs", side_by_side(model, server)),
            group("The settings file", column(place, note(ABOUT_FILE), gap=1)),
        )

    def refresh(self) -> None:
        instance = announced(self.engine.home)
        self._about_port.say(f"Kith is listening on {instance.port}. {ABOUT_PORT}" if instance else ABOUT_PORT)

    def _export(self) -> None:
        from ui.transfer.exporting import ExportDialog

        ExportDialog(self.engine, self.desk.jobs, self).open()

    def _import(self) -> None:
        from ui.transfer.dialog import ImportDialog

        ImportDialog(self.engine, self.desk.jobs, self).open()

    def showEvent(self, event: QShowEvent) -> None:
        self._watcher.addPath(str(self.engine.home.data))
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._watcher.removePath(str(self.engine.home.data))
