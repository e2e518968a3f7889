"""The editor's input for both voices and their provider."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from app.engine import Engine
from app.identity.schema import FASTEST, LOUDEST, SLOWEST, Provider, Voice
from app.identity.voice_names import voice_name
from ui.identity.inputs import Input, Record
from ui.identity.voices import VoiceList
from ui.jobs import Jobs
from ui.theme.tokens import GRID
from ui.widgets.basic import Label
from ui.widgets.controls import Picker, Slider
from ui.widgets.form import Field
from ui.widgets.layout import column

PROVIDERS = {
    "piper": "Piper: natural, and offline",
    "elevenlabs": "ElevenLabs: needs a key",
    "system": "The system's voice",
}
ORDER = "When a voice fails, the next one speaks: ElevenLabs, then Piper, then the system's."
# Each setting's label and range. The last three are ElevenLabs' alone.
_DIALS = {
    "speed": ("Speed", SLOWEST, FASTEST),
    "volume": ("Volume", 0, LOUDEST),
    "stability": ("Stability", 0, 1),
    "similarity_boost": ("Likeness", 0, 1),
    "style": ("Style", 0, 1),
}
_FOR_ALL = ("speed", "volume")


class _OneVoice(Input):
    def __init__(self, engine: Engine, jobs: Jobs, line: Callable[[], str]) -> None:
        super().__init__()
        self._data: Record = Voice().model_dump()
        self._provider: Provider = "piper"
        self.voices = VoiceList(engine, jobs, lambda: (Voice.model_validate(self._data), line()))
        self.voices.chosen.connect(lambda name: self._set("voice_id", name.partition(":")[2]))
        self.dials: dict[str, tuple[Label, Slider, Label]] = {}
        grid = QGridLayout()
        grid.setSpacing(2 * GRID)
        for place, (name, (label, lowest, highest)) in enumerate(_DIALS.items()):
            slider, shown = Slider(label, round(lowest * 100), round(highest * 100)), Label(tone="muted", size="small")
            shown.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            shown.setFixedWidth(10 * GRID)
            slider.valueChanged.connect(lambda percent, name=name: self._set(name, percent / 100))
            self.dials[name] = (Label(label), slider, shown)
            for across, widget in enumerate(self.dials[name]):
                grid.addWidget(widget, place, across)
        self.setLayout(column(self.voices, grid, gap=3))

    def load(self, value: Record) -> None:
        self._data = dict(value)
        self._show_dials()

    def value(self) -> Record:
        return dict(self._data)

    def use(self, provider: Provider) -> None:
        self._provider = provider
        self._show_dials()
        if self.isVisible():
            self._list()

    def showEvent(self, event: QShowEvent) -> None:
        """ElevenLabs is asked for its voices only when someone looks at them."""
        self._list()

    def _list(self) -> None:
        self.voices.show_voices([self._provider], voice_name(self._provider, self._data["voice_id"]))

    def _set(self, name: str, value: object) -> None:
        self._data[name] = value
        self._show_dials()
        self.changed.emit()

    def _show_dials(self) -> None:
        for name, widgets in self.dials.items():
            _, slider, shown = widgets
            with QSignalBlocker(slider):
                slider.setValue(round(self._data[name] * 100))
            shown.setText(f"{self._data[name]:.0%}")
            for widget in widgets:
                widget.setVisible(name in _FOR_ALL or self._provider == "elevenlabs")


class VoiceInput(Input):
    def __init__(self, engine: Engine, jobs: Jobs, line: Callable[[], str]) -> None:
        super().__init__()
        self._loaded: Record = {}
        self.provider = Picker(PROVIDERS)
        self.main = _OneVoice(engine, jobs, line)
        self.second = _OneVoice(engine, jobs, lambda: "The backup has finished.")
        self.has_second = QCheckBox("A second voice announces background work, such as a script's result")
        self.provider.activated.connect(self._switch)
        self.has_second.toggled.connect(self.second.setVisible)
        for signal in (self.main.changed, self.second.changed, self.has_second.toggled):
            signal.connect(self.changed)
        parts: tuple[QWidget, ...] = (Field("Provider", self.provider, ORDER), self.main, self.has_second, self.second)
        self.setLayout(column(*parts, gap=4))

    def load(self, value: Any) -> None:
        self._loaded = value
        self.provider.choose(value["provider"])
        self.has_second.setChecked(value["algorithm"] is not None)
        self.second.setVisible(value["algorithm"] is not None)
        for editor, data in ((self.main, value["main"]), (self.second, value["algorithm"] or value["main"])):
            editor.load(data)
            editor.use(value["provider"])

    def value(self) -> Record:
        second = self.second.value() if self.has_second.isChecked() else None
        return {"provider": self.provider.currentData(), "main": self.main.value(), "algorithm": second}

    def _switch(self) -> None:
        """An id means something only to its own provider, so it comes back when that one does."""
        provider = self.provider.currentData()
        for editor, name in ((self.main, "main"), (self.second, "algorithm")):
            saved = self._loaded[name] if provider == self._loaded["provider"] else None
            editor.load(editor.value() | {"voice_id": saved["voice_id"] if saved else ""})
            editor.use(provider)
        self.changed.emit()
