"""What a page shows while it has nothing: what it is for, and the first step."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from ui.theme.tokens import GRID
from ui.widgets.basic import Button, Glyph, Label
from ui.widgets.layout import STRETCH, column, row


class Empty(QWidget):
    def __init__(self, step: Button | None = None) -> None:
        super().__init__()
        self._glyph = Glyph("tasks", "accent", 10 * GRID)
        self._title, self._purpose, self._step = Label(strong=True, wraps=True), Label(tone="muted", wraps=True), step
        for label in (self._title, self._purpose):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        first_step = row(STRETCH, step, STRETCH, margins=(0, 2)) if step else row()
        parts = (row(self._glyph, margins=(0, 1)), self._title, self._purpose, first_step)
        self.setLayout(column(STRETCH, *parts, STRETCH, margins=(12, 0, 12, 16)))

    def say(self, icon: str, title: str, purpose: str, *, offers: bool = True) -> None:
        self._glyph.show_as(icon, "accent")
        self._title.say(title)
        self._purpose.say(purpose)
        if self._step:
            self._step.setVisible(offers)
