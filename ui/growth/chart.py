"""Traits over time. Those that have moved get a line and a colour, and any other is drawn when it is picked."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import pairwise

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QWidget

from app.base.zones import wall
from app.growth.records import Pin, TraitPoint
from app.identity.schema import TRAITS
from ui.cost.chart import short_day
from ui.growth.colours import colour_of
from ui.theme.style import font, tokens
from ui.theme.tokens import GRID

SHORTEST = timedelta(days=7)
LEAST_HEIGHT, EASE, DIMMED = 50 * GRID, 9 * GRID, 0.22
MOST_SHADED = 7
"""More lines than this, each shaded back to its start, would blend to grey."""
HELP = "Up and Down pick a trait, Left and Right a date, and Enter pins the trait."
_Align, _Key = Qt.AlignmentFlag, Qt.Key
_RIGHT = _Align.AlignRight | _Align.AlignVCenter


def signed(change: int) -> str:
    return f"{change:+}".replace("-", "\u2212") if change else ""


def spread(wanted: Sequence[float], gap: float, top: float, bottom: float) -> list[float]:
    """Moves labels, given from the top down, apart by no more than they need."""
    places: list[float] = []
    for each in wanted:
        places.append(max(each, places[-1] + gap if places else top))
    for place in reversed(range(len(places))):
        places[place] = min(places[place], places[place + 1] - gap if place + 1 < len(places) else bottom)
    return places


class TraitChart(QWidget):
    pin_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Traits over time")
        self.setAccessibleDescription(HELP)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        self.setFont(font("small"))
        self.setMinimumHeight(LEAST_HEIGHT)
        self.moved: list[str] = []
        """The highest score first."""
        self.trait: str | None = None
        self._points: Sequence[TraitPoint] = ()
        self._pins: dict[str, Pin] = {}
        self._place: int | None = None
        self._now = datetime.min.replace(tzinfo=UTC)
        self._zone: tzinfo = UTC

    def show_points(self, points: Sequence[TraitPoint], pins: Sequence[Pin], now: datetime, zone: tzinfo) -> None:
        if len(points) != len(self._points):
            self._place = None
        self._points, self._pins, self._now, self._zone = points, {each.trait: each for each in pins}, now, zone
        self.moved = self._ranked([name for name in TRAITS if len({each.traits[name] for each in points}) > 1])
        lines = len(self.moved or TRAITS) + 3
        self.setMinimumHeight(max(LEAST_HEIGHT, lines * (self.fontMetrics().height() + 1)))
        self.update()

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    @property
    def still(self) -> list[str]:
        return self._ranked([name for name in TRAITS if name not in self.moved])

    @property
    def reading(self) -> str:
        if not self._points or (self.trait is None and self._place is None):
            return ""
        when = "Today" if self._place is None else short_day(wall(self._point.at, self._zone).date())
        if not self.trait:
            return when
        first, pin = self._points[0].traits[self.trait], self._pins.get(self.trait)
        score, pinned = self._point.traits[self.trait], f", pinned to {pin.low} to {pin.high}" if pin else ""
        return f"{when}: {self.trait} {score}, {f'from {first}' if score != first else 'as at the start'}{pinned}"

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._points:
            return
        plot, at = self._plot(), event.position()
        place = max(bisect_right([self._x(each.at) for each in self._points], at.x()) - 1, 0)
        on_plot = at.x() <= plot.right()
        heights = (
            {name: self._y(self._points[place].traits[name]) for name in self._drawn} if on_plot else self._labels()
        )
        nearest = min(heights, key=lambda name: abs(heights[name] - at.y()))
        self._pick(nearest if abs(heights[nearest] - at.y()) < 3 * GRID else None, place if on_plot else None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.pin_wanted.emit()

    def leaveEvent(self, event: QEvent) -> None:
        if not self.hasFocus():
            self._pick(None, None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self._points and event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._pick((self.moved or self.still)[0], None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._pick(None, None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, names, today = _Key(event.key()), [*self.moved, *self.still], len(self._points)
        across = {_Key.Key_Left: -1, _Key.Key_Right: 1, _Key.Key_Home: -today, _Key.Key_End: today}
        if names and (step := {_Key.Key_Up: -1, _Key.Key_Down: 1}.get(key)):
            self._pick(names[(names.index(self.trait) + step) % len(names) if self.trait else 0], self._place)
        elif step := across.get(key):
            place = max((today if self._place is None else self._place) + step, 0)
            self._pick(self.trait, place if place < today else None)
        elif key in (_Key.Key_Return, _Key.Key_Enter):
            self.pin_wanted.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._points:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_scales(painter, self._plot())
            for name, label in sorted(self._labels().items(), key=lambda each: each[0] == self.trait):
                painter.setOpacity(DIMMED if self.trait not in (None, name) else 1)
                self._paint_line(painter, name)
                painter.setOpacity(1)
                self._paint_label(painter, name, label)

    @property
    def _point(self) -> TraitPoint:
        return self._points[-1 if self._place is None else self._place]

    @property
    def _drawn(self) -> list[str]:
        return self._ranked({*(self.moved or TRAITS), *filter(None, [self.trait])})

    def _ranked(self, names: Sequence[str] | set[str]) -> list[str]:
        return sorted(names, key=lambda name: (-self._points[-1].traits[name], name)) if self._points else []

    def _pick(self, trait: str | None, place: int | None) -> None:
        if (trait, place) != (self.trait, self._place):
            self.trait, self._place = trait, place
            self.setAccessibleDescription(self.reading or HELP)
            self.update()

    def _plot(self) -> QRectF:
        metrics, line = self.fontMetrics(), self.fontMetrics().height()
        right = max(metrics.horizontalAdvance(f"{name} 100 +00") for name in self.moved or TRAITS) + 11 * GRID
        plot = QRectF(self.rect()).adjusted(
            metrics.horizontalAdvance("100") + 2 * GRID, line + GRID, -right, -line - GRID
        )
        # Worked out here, since each line asks for it at every point.
        scores = [each.traits[name] for name in self._drawn for each in self._points]
        step = 5 if max(scores) - min(scores) <= 35 else 10
        self._levels = range(max((min(scores) - 1) // step * step, 0), min(max(scores) + step, 100) + 1, step)
        self._area, self._span = plot, max(max(self._now, self._points[-1].at) - self._points[0].at, SHORTEST)
        return plot

    def _x(self, at: datetime) -> float:
        return self._area.left() + self._area.width() * ((at - self._points[0].at) / self._span)

    def _y(self, score: int) -> float:
        low, high = self._levels[0], self._levels[-1]
        return self._area.bottom() - self._area.height() * (min(max(score, low), high) - low) / (high - low)

    def _labels(self) -> dict[str, float]:
        names = self._drawn
        wanted = [self._y(self._points[-1].traits[name]) for name in names]
        return dict(
            zip(names, spread(wanted, self.fontMetrics().height() + 1, 2 * GRID, self._area.bottom()), strict=True)
        )

    def _paint_scales(self, painter: QPainter, plot: QRectF) -> None:
        t, metrics = tokens(), self.fontMetrics()
        for level in self._levels:
            y = round(self._y(level)) + 0.5
            painter.setPen(
                QPen(QColor(t.line), 1, Qt.PenStyle.SolidLine if level == self._levels[0] else Qt.PenStyle.DotLine)
            )
            painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
            painter.setPen(QColor(t.muted))
            painter.drawText(QRectF(-GRID, y - 3 * GRID, plot.left() - GRID, 6 * GRID), _RIGHT, str(level))
        room, years = metrics.horizontalAdvance("00 Mmm 0000") + 2 * GRID, self._span.days > 365
        every = math.ceil(self._span.days * room / max(plot.width(), 1)) or 1
        for days in range(0, self._span.days + 1, every if every < 4 else math.ceil(every / 7) * 7):
            day = wall(at := self._points[0].at + timedelta(days=days), self._zone).date()
            words = f"{day:%b %Y}" if years else short_day(day)
            left = max(self._x(at) - metrics.horizontalAdvance(words) / 2, plot.left())
            painter.drawText(QPointF(left, plot.bottom() + GRID + metrics.ascent()), words)
        if self.trait and (pin := self._pins.get(self.trait)):
            (shade := QColor(colour_of(self.trait))).setAlphaF(0.1)
            painter.fillRect(
                QRectF(QPointF(plot.left(), self._y(pin.high)), QPointF(plot.right(), self._y(pin.low))), shade
            )
        if self._place is not None:
            painter.setPen(QColor(t.outline))
            painter.drawLine(QPointF(x := self._x(self._point.at), plot.top()), QPointF(x, plot.bottom()))
        painter.setPen(QColor(t.text))
        painter.drawText(QPointF(plot.left(), metrics.ascent()), self.reading)

    def _paint_line(self, painter: QPainter, name: str) -> None:
        """A score holds until it changes. The curve into each change is only for the eye."""
        plot, colour, picked = self._area, QColor(self._colour(name)), name == self.trait
        path = QPainterPath(QPointF(plot.left(), self._y(self._points[0].traits[name])))
        for before, after in pairwise(self._points):
            if before.traits[name] != after.traits[name]:
                was, x, y = path.currentPosition(), self._x(after.at), self._y(after.traits[name])
                path.lineTo(start := max(x - EASE, was.x()), was.y())
                path.cubicTo((start + x) / 2, was.y(), (start + x) / 2, y, x, y)
        path.lineTo(end := QPointF(plot.right(), path.currentPosition().y()))
        if picked or len(self.moved) <= MOST_SHADED:
            gained, wash = QPainterPath(path), QLinearGradient(plot.left(), 0, plot.right(), 0)
            gained.lineTo(plot.right(), self._y(self._points[0].traits[name]))
            for place, alpha in ((0, 0.04), (1, 0.3 if picked else 0.14)):
                (shade := QColor(colour)).setAlphaF(alpha)
                wash.setColorAt(place, shade)
            painter.fillPath(gained, wash)
        pen = QPen(colour, 2.75 if picked else 2 if name in self.moved else 1)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        painter.strokePath(path, pen)
        painter.setPen(QPen(QColor(tokens().page), 1.5))
        painter.setBrush(colour)
        dot = end if self._place is None else QPointF(self._x(self._point.at), self._y(self._point.traits[name]))
        painter.drawEllipse(dot, GRID, GRID)

    def _paint_label(self, painter: QPainter, name: str, y: float) -> None:
        t, score, left = tokens(), self._point.traits[name], self._area.right() + 4 * GRID
        line, colour = QRectF(left, y - 3 * GRID, self.width() - left, 6 * GRID), QColor(self._colour(name))
        painter.setPen(QPen(colour, 0.75))
        painter.drawLine(QPointF(left - 2.75 * GRID, self._y(self._points[-1].traits[name])), QPointF(left - GRID, y))
        painter.setFont(font("small", strong=name == self.trait))
        painter.setPen(QColor(t.text if self.trait in (None, name) else t.muted))
        room = round(line.width()) - self.fontMetrics().horizontalAdvance("00 +00") - GRID
        words = painter.fontMetrics().elidedText(name.capitalize(), Qt.TextElideMode.ElideRight, room)
        painter.drawText(line, _Align.AlignVCenter, words)
        painter.drawText(line.adjusted(0, 0, -self.fontMetrics().horizontalAdvance(" +00") - 2, 0), _RIGHT, str(score))
        painter.setFont(font("small", strong=True))
        painter.setPen(colour)
        painter.drawText(line, _RIGHT, signed(score - self._points[0].traits[name]))

    def _colour(self, name: str) -> str:
        return colour_of(name) if name in self.moved or name == self.trait else tokens().outline
