"""A checkbox that is drawn as a switch, for what takes effect at once."""

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCheckBox

from ui.theme.style import tokens
from ui.theme.tokens import GRID, WHITE

SIZE = QSize(11 * GRID, 7 * GRID)
RING = 2


class Switch(QCheckBox):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedSize(SIZE)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, whole = tokens(), QRectF(self.rect())
        track = whole.adjusted(GRID, GRID, -GRID, -GRID)
        radius = track.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.hasFocus():
                painter.setPen(QPen(QColor(colours.accent), RING))
                painter.drawRoundedRect(whole.adjusted(1, 1, -1, -1), radius + GRID - 1, radius + GRID - 1)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.fill if self.isChecked() else colours.outline))
            painter.drawRoundedRect(track, radius, radius)
            painter.setBrush(QColor(WHITE))
            across = track.right() - radius if self.isChecked() else track.left() + radius
            painter.drawEllipse(QPointF(across, track.center().y()), radius - RING, radius - RING)
