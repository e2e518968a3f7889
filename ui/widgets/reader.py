"""A dialog that shows a text in full, to read and to copy."""

import math
from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from app.base.text import one_line
from ui.theme.tokens import GRID
from ui.widgets.basic import Button, Label, capitalised
from ui.widgets.layout import STRETCH, column, row

WIDTH = 560
MOST_LINES = 18
MEASURED = 4000
"""Characters: more than those lines can hold."""


class _Text(QPlainTextEdit):
    """It asks for the height that its words need."""

    def __init__(self, text: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setPlainText(text)
        metrics, room = self.fontMetrics(), QRect(0, 0, WIDTH - 20 * GRID, 0)
        wrapping = Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextWrapAnywhere
        needed = metrics.boundingRect(room, wrapping, text[:MEASURED]).height()
        self.lines = math.ceil(needed / metrics.lineSpacing()) + 1

    def sizeHint(self) -> QSize:
        return QSize(WIDTH - 10 * GRID, min(self.lines, MOST_LINES) * self.fontMetrics().lineSpacing() + 7 * GRID)


class Reader(QDialog):
    def __init__(self, parent: QWidget, title: str, text: str, note: str = "") -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(WIDTH)
        self.text = _Text(text)
        self.text.setAccessibleName(title)
        self.text.setObjectName("read")
        close, below = Button("Close", self.accept), Label(note, tone="muted", wraps=True)
        close.setDefault(True)
        self._buttons = row(STRETCH, close)
        heading = Label(capitalised(one_line(title, width=120)), strong=True, wraps=True)
        self.setLayout(column(heading, self.text, below, self._buttons, gap=3, margins=5, grows=self.text))
        below.setHidden(not note)
        # Only a text that scrolls has a use for the keyboard.
        (close if self.text.lines <= MOST_LINES else self.text).setFocus()

    def offer(self, label: str, act: Callable[[], object]) -> None:
        button = Button(label, act)
        button.clicked.connect(self.accept)
        self._buttons.insertWidget(0, button)
