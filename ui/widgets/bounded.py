"""A part of a window that is as tall as its content, and scrolls only where the screen is too small for that."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea

from ui.theme.tokens import GRID
from ui.widgets.layout import holding, needed_height

LEAST = 12 * GRID
FRAME = 48


class Bounded(QScrollArea):
    def __init__(self, content: QLayout) -> None:
        super().__init__(widgetResizable=True)
        self._content = holding(content)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(self._content)
        self._content.setAutoFillBackground(False)

    def grow_window(self) -> None:
        """Makes room for what has appeared, on the screen. It never shrinks, so that it holds still under typing."""
        window, room = self.window(), self.screen().availableGeometry()
        window.resize(window.width(), max(window.height(), self.window_height(room.height() - FRAME)))
        if window.isVisible() and (over := window.frameGeometry().bottom() - room.bottom()) > 0:
            window.move(window.x(), max(window.y() - over, room.top()))

    def window_height(self, room: int) -> int:
        """The height that its window needs, within that room. It must span the window's width."""
        window = self.window()
        self.setFixedHeight(LEAST)
        around = needed_height(window) - LEAST
        self.setMaximumHeight(room)
        return min(around + max(needed_height(self._content, window.width()), LEAST), room)
