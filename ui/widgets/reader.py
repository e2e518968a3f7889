"""A dialog that shows a text in full, to read and to copy."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from ui.widgets.basic import Button, Label
from ui.widgets.layout import STRETCH, column, row

WIDTH = 560


class Reader(QDialog):
    def __init__(self, parent: QWidget, title: str, text: str, note: str = "") -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(WIDTH)
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setPlainText(text)
        self.text.setAccessibleName(title)
        close, below = Button("Close", self.accept), Label(note, tone="muted", wraps=True)
        close.setDefault(True)
        self._buttons = row(STRETCH, close)
        self.setLayout(column(self.text, below, self._buttons, gap=3, margins=5))
        below.setHidden(not note)

    def offer(self, label: str, act: Callable[[], object]) -> None:
        button = Button(label, act)
        button.clicked.connect(self.accept)
        self._buttons.insertWidget(0, button)
