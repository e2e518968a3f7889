"""Fields that save themselves, and that show what is in force unless the user is in the middle of a change."""

from collections.abc import Callable, Mapping
from datetime import time
from functools import reduce
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from app.base.errors import BadInput, KithError
from app.base.validation import BadField
from ui.jobs import Job
from ui.widgets.controls import Picker
from ui.widgets.form import Field, without_path
from ui.window.desk import Desk


class LiveField(Field):
    """The page calls `refresh` on each one whenever something may have changed."""

    def __init__(self, desk: Desk, name: str, control: QWidget, hint: str = "", *beside: QWidget) -> None:
        super().__init__(name, control, hint, *beside)
        self.desk = desk

    def refresh(self) -> None:
        raise NotImplementedError

    def in_force(self, setting: str) -> Any:
        return reduce(getattr, setting.split("."), self.desk.engine.settings.now)

    def attempt(self, job: Job) -> None:
        self.complain("")
        self.desk.jobs.attempt(job, lambda error: self.complain(self._in_words(error)))

    def _in_words(self, error: KithError) -> str:
        if isinstance(error, BadField):
            return without_path(error.title)
        if str(error) == str(self.desk.engine.settings.problem):
            return "Not saved: mend the settings file first."
        return str(error)


class Switch(LiveField):
    def __init__(self, desk: Desk, setting: str, label: str, hint: str = "") -> None:
        self._box, self._setting = QCheckBox(label), setting
        super().__init__(desk, "", self._box, hint)
        self._box.setAccessibleName(label)
        self._box.clicked.connect(lambda on: self.attempt(lambda: self._save(on)))

    def refresh(self) -> None:
        self._box.setChecked(self.in_force(self._setting))

    async def _save(self, on: bool) -> None:
        try:
            await self.desk.engine.settings.change({self._setting: on})
        finally:
            self.refresh()


class Choice(LiveField):
    def __init__(
        self, desk: Desk, setting: str, name: str, options: Mapping[str, str], hint: str = "", *beside: QWidget
    ) -> None:
        """`options` has the words for each value."""
        self.box = Picker({})
        super().__init__(desk, name, self.box, hint, *beside)
        self._setting = setting
        self._shown: object = None
        self.offer(options)
        self.box.activated.connect(self._save)

    def offer(self, options: Mapping[str, str]) -> None:
        if list(options.items()) != [(self.box.itemData(at), self.box.itemText(at)) for at in range(self.box.count())]:
            self.box.clear()
            for value, words in options.items():
                self.box.addItem(words, value)
            self._shown = None
        self.refresh()

    def refresh(self) -> None:
        """A choice that could not be saved stays, with its error, until the file is different."""
        value = self.in_force(self._setting)
        if (state := (value, self.desk.engine.settings.problem is None)) != self._shown:
            self._shown = state
            self.box.setCurrentIndex(self.box.findData(value))
            self.complain("")

    def _save(self) -> None:
        value = self.box.currentData()
        self.attempt(lambda: self.desk.engine.settings.change({self._setting: value}))


class Typed(LiveField):
    """Saved on Enter and on leaving it. Esc brings back what is in force."""

    def __init__(self, desk: Desk, name: str, hint: str = "", placeholder: str = "") -> None:
        self.line = QLineEdit(placeholderText=placeholder)
        super().__init__(desk, name, self.line, hint)
        self.line.editingFinished.connect(self._finished)

    def stored(self) -> str:
        raise NotImplementedError

    async def save(self, text: str) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        if not self.line.isModified() and self.line.text() != (text := self.stored()):
            self.line.setText(text)

    def revert(self) -> None:
        self.line.setModified(False)
        self.complain("")
        self.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.line.isModified():
            self.revert()
        else:
            super().keyPressEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        if not self.error.text():
            self._finished()

    def _finished(self) -> None:
        async def save() -> None:
            await self.save(text.strip())
            if self.line.text() == text:
                self.revert()

        if self.line.isModified():
            text = self.line.text()
            self.attempt(save)


class Text(Typed):
    def __init__(
        self,
        desk: Desk,
        setting: str,
        name: str,
        hint: str = "",
        *,
        read: Callable[[str], object] = str,
        placeholder: str = "",
    ) -> None:
        """`read` makes the setting's value from what was typed, or raises `BadInput`."""
        super().__init__(desk, name, hint, placeholder)
        self._setting, self._read = setting, read

    def stored(self) -> str:
        value = self.in_force(self._setting)
        if isinstance(value, time):
            return f"{value:%H:%M}"
        return ", ".join(value) if isinstance(value, tuple) else str(value)

    async def save(self, text: str) -> None:
        await self.desk.engine.settings.change({self._setting: self._read(text)})


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isdecimal() and len(text) <= len(str(most)) and least <= int(text) <= most):
            raise BadInput(f"Type a whole number from {least} to {most}.")
        return int(text)

    return read
