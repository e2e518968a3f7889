"""How a row is drawn, and where its buttons are."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen

from ui.theme import icons
from ui.theme.style import font, tokens
from ui.theme.tokens import GRID, ICON, SMALL_RADIUS, blend
from ui.widgets.rows.model import Face, Group

PADDING = 3 * GRID
BUTTON = 8 * GRID
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter


def row_height() -> int:
    return QFontMetrics(font()).height() + QFontMetrics(font("small")).height() + 5 * GRID


def tick_area(row: QRect) -> QRect:
    return QRect(row.left() + GRID, row.center().y() - BUTTON // 2 + 1, BUTTON + GRID, BUTTON)


def button_areas(row: QRect, count: int) -> list[QRect]:
    left = row.right() - 2 * GRID - count * BUTTON
    return [QRect(left + place * BUTTON, row.center().y() - BUTTON // 2 + 1, BUTTON, BUTTON) for place in range(count)]


def paint_heading(painter: QPainter, row: QRect, group: Group) -> None:
    line = QRect(row.left() + PADDING, row.bottom() - 8 * GRID, row.width() - 2 * PADDING, 7 * GRID)
    width = _write(painter, line, group.title, font(strong=True), tokens().tone(group.tone))
    _write(painter, line.adjusted(width + 2 * GRID, 0, 0, 0), f"{group.count:,}", font(), tokens().muted)
    painter.fillRect(line.left(), line.bottom() + 1, line.width(), 1, QColor(tokens().line))


def paint_background(painter: QPainter, row: QRect, *, current: bool, focused: bool, hovered: bool) -> None:
    if current or hovered:
        painter.setPen(QColor(tokens().accent) if focused else Qt.GlobalColor.transparent)
        painter.setBrush(QColor(tokens().selected if current else blend(tokens().page, tokens().raised, 0.6)))
        painter.drawRoundedRect(QRectF(row).adjusted(0.5, 1.5, -0.5, -0.5), SMALL_RADIUS + 2, SMALL_RADIUS + 2)


def paint_face(painter: QPainter, row: QRect, face: Face, buttons: Sequence[str], under_pointer: QRect | None) -> None:
    t, tick, areas = tokens(), tick_area(row), button_areas(row, len(buttons))
    if face.icon:
        icons.draw(painter, face.icon, face.colour or t.tone(face.tone), tick, ICON + 2)
    else:
        _ring(painter, tick, t.danger if face.tone == "danger" else t.outline, pointed=tick == under_pointer)
    for name, area in zip(buttons, areas, strict=True):
        if area == under_pointer:
            _pill(painter, area, blend(t.raised, t.text, 0.08))
        icons.draw(painter, name, t.text if area == under_pointer else t.muted, area)

    right = areas[0].left() - GRID if areas else row.right() - PADDING
    when = row.adjusted(0, 1, 0, 0)
    when.setLeft(right - QFontMetrics(font("small")).horizontalAdvance(face.when) - 1)
    _write(painter, when, face.when, font("small"), t.tone(face.tone))
    _lines(
        painter, QRect(tick.right() + GRID, row.top() + 1, when.left() - tick.right() - 5 * GRID, row.height()), face
    )


def _lines(painter: QPainter, room: QRect, face: Face) -> None:
    t, small = tokens(), QFontMetrics(font("small"))
    tall, short = QFontMetrics(font()).height(), small.height() + 2 if face.note else 0
    first = QRect(room.left(), room.top() + (room.height() - tall - short) // 2, room.width(), tall)
    badge = small.horizontalAdvance(face.badge) + 3 * GRID if face.badge else 0
    title_room = first.adjusted(0, 0, -badge - 2 * GRID, 0)
    width = _write(painter, title_room, face.title, font(), t.muted if face.faded else t.text)
    if badge:
        area = QRect(first.left() + width + 2 * GRID, first.top(), badge, tall)
        _pill(painter, area, blend(t.page, t.danger, 0.08))
        _write(painter, area.adjusted(GRID + 2, 0, 0, 0), face.badge, font("small"), t.danger)
    _write(painter, QRect(room.left(), first.bottom() + 1, room.width(), short), face.note, font("small"), t.muted)


def _ring(painter: QPainter, area: QRect, colour: str, *, pointed: bool) -> None:
    painter.setPen(QPen(QColor(tokens().accent if pointed else colour), 1.5))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(QRectF(area).center(), ICON / 2 - 0.75, ICON / 2 - 0.75)
    if pointed:
        icons.draw(painter, "check", tokens().accent, area, 3 * GRID)


def _pill(painter: QPainter, area: QRect, colour: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(area, SMALL_RADIUS, SMALL_RADIUS)


def _write(painter: QPainter, area: QRect, text: str, typeface: QFont, colour: str) -> int:
    """Returns how wide it came out."""
    painter.setFont(typeface)
    painter.setLayoutDirection(Qt.LayoutDirection.LayoutDirectionAuto)
    painter.setPen(QColor(colour))
    fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    painter.drawText(area, _LEFT, fitted)
    return painter.fontMetrics().horizontalAdvance(fitted)
