"""The level of the last seconds of sound, as bars that travel to the left."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ui.theme.style import tokens
from ui.theme.tokens import GRID

BAR, PITCH = 3, 5
QUIETEST_DECIBELS, LOUDEST_DECIBELS = -55, -10


class Meter(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.heights: list[float] = []
        """From 0 to 1."""
        self._live = False
        self.setAccessibleName("Sound level")
        self.setFixedHeight(8 * GRID)
        self.setMinimumWidth(16 * GRID)

    def show_levels(self, levels: Sequence[float], *, live: bool) -> None:
        self.heights, self._live = [_height(each) for each in levels[-(self.width() // PITCH) :]], live
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for age in range(self.width() // PITCH):
                heard = age < len(self.heights)
                height = BAR + (self.height() - BAR) * (self.heights[-1 - age] if heard else 0)
                painter.setBrush(
                    QColor((tokens().accent if self._live else tokens().outline) if heard else tokens().line)
                )
                bar = QRectF(self.width() - BAR - age * PITCH, (self.height() - height) / 2, BAR, height)
                painter.drawRoundedRect(bar, BAR / 2, BAR / 2)


def _height(level: float) -> float:
    decibels = 20 * math.log10(level) if level > 0 else QUIETEST_DECIBELS
    return min(max((decibels - QUIETEST_DECIBELS) / (LOUDEST_DECIBELS - QUIETEST_DECIBELS), 0), 1)
