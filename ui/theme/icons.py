"""The one family of icons, tinted as they are drawn, and Kith's own mark."""

from functools import lru_cache

from PySide6.QtCore import QByteArray, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from resources import ICONS
from ui.theme.tokens import ICON, KITH_COLOUR

MARK = "kith"
MARK_SIZES = (22, 32, 64)
RESTING = "#80808c"
OVERDUE = "#ff5a45"
# Shares of the mark's width.
BADGE_CENTRE, BADGE_RADIUS, BADGE_GAP = QPointF(0.79, 0.21), 0.2, 0.07


def draw(painter: QPainter, name: str, colour: str, within: QRect, size: int = ICON) -> None:
    """In the middle of the rectangle."""
    corner = (within.x() + (within.width() - size) // 2, within.y() + (within.height() - size) // 2)
    painter.drawPixmap(*corner, _pixmap(name, colour, size, painter.device().devicePixelRatioF()))


def icon(name: str, colour: str, size: int = ICON) -> QIcon:
    drawn = QIcon()
    for scale in (1, 2, 3):
        drawn.addPixmap(_pixmap(name, colour, size, scale))
    return drawn


def mark(colour: str = KITH_COLOUR, *, overdue: bool = False, resting: bool = False) -> QIcon:
    """A filled shape in a middle tone, so that it reads on light and on dark panels."""
    drawn = QIcon()
    for size in MARK_SIZES:
        pixmap = QPixmap(_pixmap(MARK, RESTING if resting else colour, size, 1))
        if overdue:
            _badge(pixmap)
        drawn.addPixmap(pixmap)
    return drawn


@lru_cache(256)
def _pixmap(name: str, colour: str, size: int, scale: float) -> QPixmap:
    pixmap = QPixmap(round(size * scale), round(size * scale))
    pixmap.fill(Qt.GlobalColor.transparent)
    source = (ICONS / f"{name}.svg").read_bytes().replace(KITH_COLOUR.encode(), colour.encode())
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(source)).render(painter, QRectF(pixmap.rect()))
        if name != MARK:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            painter.fillRect(pixmap.rect(), QColor(colour))
    pixmap.setDevicePixelRatio(scale)
    return pixmap


def _badge(pixmap: QPixmap) -> None:
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(pixmap.width(), pixmap.height())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(OVERDUE))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Clear)
        painter.drawEllipse(BADGE_CENTRE, BADGE_RADIUS + BADGE_GAP, BADGE_RADIUS + BADGE_GAP)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        painter.drawEllipse(BADGE_CENTRE, BADGE_RADIUS, BADGE_RADIUS)
