"""A rounded window with no frame that stays above the others."""

import math

from PySide6.QtCore import QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QCursor, QGuiApplication, QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QWidget

from ui.theme.style import tokens
from ui.theme.tokens import LARGE_RADIUS, blend
from ui.widgets.layout import needed_height


class Floating(QWidget):
    def __init__(self, title: str, width: int) -> None:
        kind = Qt.WindowType
        super().__init__(None, kind.Tool | kind.FramelessWindowHint | kind.WindowStaysOnTopHint)
        self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self.setWindowTitle(title)
        self.setFixedWidth(min(width, self.room().width()))

    def room(self) -> QRect:
        """The free part of the screen that the pointer is on."""
        return (QGuiApplication.screenAt(QCursor.pos()) or self.screen()).availableGeometry()

    def fit(self) -> None:
        """Takes the height that its content needs."""
        self.setFixedHeight(needed_height(self))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            edge = QColor(blend(tokens().line, tokens().outline, 0.7))
            if not self.mask().isEmpty():
                painter.fillRect(self.rect(), edge)
            painter.setPen(edge)
            painter.setBrush(QColor(tokens().page))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), LARGE_RADIUS, LARGE_RADIUS)

    def resizeEvent(self, event: QResizeEvent) -> None:
        # A Wayland compositor's late answer to an earlier size overrules the fixed height, and squashes the content.
        if self.minimumHeight() == self.maximumHeight() != self.height() and not self.windowState():
            QTimer.singleShot(0, self, lambda: self.resize(self.width(), self.minimumHeight()))
        # With no compositor, X11 shows black where a window is translucent.
        if QGuiApplication.platformName() == "xcb":
            shape = QRegion()
            for down in range(LARGE_RADIUS + 1):
                inset = round(LARGE_RADIUS - math.sqrt(LARGE_RADIUS**2 - (LARGE_RADIUS - down - 0.5) ** 2))
                shape = shape.united(self.rect().adjusted(inset, down, -inset, -down))
            self.setMask(shape)
