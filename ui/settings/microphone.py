"""Dictation: its key, its device and its model."""

from PySide6.QtWidgets import QFileDialog, QWidget

from app.voice.hearing import Readiness
from app.voice.whisper_files import CATALOGUE
from ui.desktop.hotkey import TELLS_OF_RELEASE
from ui.dictation.download import ModelDownload
from ui.settings.fields import Choice, Switch
from ui.settings.hotkey import HotkeyField
from ui.settings.tab import Status, Surroundings, half
from ui.widgets.basic import Button
from ui.widgets.form import group, side_by_side
from ui.widgets.layout import Part
from ui.window.desk import Desk

USUAL_DEVICE = {"": "The system's choice"}
MODELS = {name: f"{each.detail} ({each.megabytes} MB)" for name, each in CATALOGUE.items()}
HOW = "Hold it and speak, or tap it." if TELLS_OF_RELEASE else "Press it and speak."


class DeviceChoice(Choice):
    """Keeps a chosen device in the list while it is not connected."""

    def __init__(self, desk: Desk, setting: str, name: str) -> None:
        self._devices: list[str] | None = None
        super().__init__(desk, setting, name, USUAL_DEVICE)

    def list_devices(self, found: list[str] | None = None) -> None:
        self._devices = self._devices if found is None else found
        options = USUAL_DEVICE | {name: name for name in self._devices or ()}
        if (chosen := self.in_force(self._setting)) not in options:
            options[chosen] = chosen if self._devices is None else f"Not connected: {chosen}"
        self.offer(options)


class MicrophoneGroup(QWidget):
    def __init__(self, around: Surroundings) -> None:
        super().__init__()
        desk = self._desk = around.desk
        self._hearing = desk.engine.hearing
        self._shown: Readiness | None = None
        self._device = DeviceChoice(desk, "microphone.input_device", "Input device")
        folder = Button("", self._choose_folder, look="quiet", icon="folder", name="Use a model in a folder")
        self._model = Choice(desk, "microphone.model", "Speech model", MODELS, "", folder)
        self._state, self._download = Status(), ModelDownload(self._hearing, desk.jobs)
        self._download.finished.connect(self.refresh)
        self._look = desk.jobs.repeatable(self._find_devices, lambda error: self._device.complain(str(error)))
        fields: list[Part] = [side_by_side(self._device, self._model), self._download, self._state]
        if around.key.talk:
            fields.append(half(HotkeyField(desk, around.key.talk, "microphone.hotkey", "Key to talk", HOW)))
        aloud = Switch(desk, "microphone.answer_aloud", "Answer aloud when I dictate")
        self.setLayout(group("Microphone", *fields, aloud))

    def opened(self) -> None:
        self._look()

    def refresh(self) -> None:
        self._device.list_devices()
        if (found := self._hearing.readiness()) == self._shown:
            return
        self._shown = found
        self._model.offer(MODELS if found.model in MODELS else MODELS | {found.model: found.model})
        self._download.offer(found)
        if found.ready:
            self._state.say("Ready. Speech is recognised on this computer.")
        else:
            self._state.say("" if found.megabytes else found.problem, found.remedy, icon="alert", tone="caution")

    async def _find_devices(self) -> None:
        self._device.list_devices(await self._hearing.devices())

    def _choose_folder(self) -> None:
        def use(folder: str) -> None:
            self._model.attempt(lambda: self._desk.engine.settings.change({"microphone.model": folder}))

        dialog = QFileDialog(self, "A folder with a faster-whisper model")
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.fileSelected.connect(use)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
