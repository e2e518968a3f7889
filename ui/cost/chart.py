"""A bar for each day, and a thin one for a share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from app.llm.wording import dollars
from ui.theme.style import font, tokens
from ui.theme.tokens import GRID, Tone, blend

HEIGHT = 44 * GRID
BAR_SHARE = 0.66
WIDEST_BAR = 9 * GRID
LEAST_BAR = 2
BUDGET_IN_VIEW = 3
"""A budget of more than so many times the dearest day would flatten the bars, and is left out."""
_Align = Qt.AlignmentFlag


@dataclass(frozen=True, slots=True)
class Bar:
    day: date
    value: float
    words: str


def round_step(top: float) -> float:
    """1, 2 or 5 times a power of ten, of which at most four reach the top."""
    power = 10.0 ** math.floor(math.log10(top / 4))
    return next(power * each for each in (1, 2, 5, 10) if power * each * 4 >= top)


def short_day(day: date) -> str:
    return f"{day.day} {day:%b}"


class DayChart(QWidget):
    """The pointer, or Left and Right, pick a day to read."""

    def __init__(self) -> None:
        super().__init__()
        self.bars: Sequence[Bar] = ()
        self._budget: float | None = None
        self._picked: int | None = None
        self.setFixedHeight(HEIGHT)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Each day")

    def show_days(self, bars: Sequence[Bar], budget: float | None) -> None:
        """With no budget the values are numbers of calls."""
        picked = self._picked if len(bars) == len(self.bars) else None
        self.bars, self._budget = bars, budget
        self._pick(picked)

    @property
    def reading(self) -> str:
        return "" if self._picked is None else self.bars[self._picked].words

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        plot = self._plot()
        inside = plot.left() <= event.position().x() < plot.right()
        self._pick(int((event.position().x() - plot.left()) / plot.width() * len(self.bars)) if inside else None)

    def leaveEvent(self, event: QEvent) -> None:
        if not self.hasFocus():
            self._pick(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._pick(len(self.bars) - 1)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._pick(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        last = len(self.bars) - 1
        steps = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Home: -last, Qt.Key.Key_End: last}
        if step := steps.get(Qt.Key(event.key())):
            self._pick(min(max((last if self._picked is None else self._picked) + step, 0), last))
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.bars:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font("small"))
            plot, levels = self._plot(), self._levels()
            self._paint_scale(painter, plot, levels)
            self._paint_bars(painter, plot, levels[-1])
            self._paint_days(painter, plot)
            self._paint_budget(painter, plot, levels[-1])
            painter.setPen(QColor(tokens().text))
            line = QRectF(0, 0, self.width(), self.fontMetrics().height())
            painter.drawText(line, _Align.AlignRight | _Align.AlignVCenter, self.reading)

    def _pick(self, place: int | None) -> None:
        self._picked = place if self.bars else None
        self.setAccessibleDescription(self.reading or "Left and Right pick a day.")
        self.update()

    def _levels(self) -> list[float]:
        top = max((bar.value for bar in self.bars), default=0)
        if self._budget and self._budget <= top * BUDGET_IN_VIEW:
            top = max(top, self._budget)
        top = max(top, 4 if self._budget is None else 0.0004)
        step = round_step(top)
        return [step * place for place in range(math.ceil(round(top / step, 6)) + 1)]

    def _label(self, level: float) -> str:
        return f"{level:,.0f}" if self._budget is None else dollars(round(level, 6)) if level else "$0"

    def _plot(self) -> QRectF:
        line = self.fontMetrics().height()
        left = max(self.fontMetrics().horizontalAdvance(self._label(level)) for level in self._levels()) + 2 * GRID
        return QRectF(self.rect()).adjusted(left, line + 2 * GRID, 0, -line - GRID)

    def _paint_scale(self, painter: QPainter, plot: QRectF, levels: list[float]) -> None:
        for level in levels:
            y = round(plot.bottom() - plot.height() * level / levels[-1]) + 0.5
            painter.setPen(QColor(tokens().line))
            painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
            painter.setPen(QColor(tokens().muted))
            beside = QRectF(0, y - 3 * GRID, plot.left() - 2 * GRID, 6 * GRID)
            painter.drawText(
                beside, _Align.AlignRight | _Align.AlignVCenter | Qt.TextFlag.TextDontClip, self._label(level)
            )

    def _paint_bars(self, painter: QPainter, plot: QRectF, top: float) -> None:
        t, slot = tokens(), plot.width() / len(self.bars)
        width = min(slot * BAR_SHARE, WIDEST_BAR)
        marked = len(self.bars) - 1 if self._picked is None else self._picked
        painter.setPen(Qt.PenStyle.NoPen)
        if self._picked is not None:
            (shade := QColor(t.accent)).setAlphaF(0.1)
            painter.fillRect(QRectF(plot.left() + slot * marked, plot.top(), slot, plot.height()), shade)
        painter.setClipRect(QRectF(0, 0, self.width(), plot.bottom()))
        for place, bar in enumerate(self.bars):
            if bar.value:
                height, radius = max(plot.height() * bar.value / top, LEAST_BAR), min(width / 3, 3)
                area = QRectF(
                    plot.left() + slot * (place + 0.5) - width / 2, plot.bottom() - height, width, height + radius
                )
                painter.setBrush(QColor(t.accent if place == marked else blend(t.page, t.accent, 0.6)))
                painter.drawRoundedRect(area, radius, radius)
        painter.setClipping(False)

    def _paint_days(self, painter: QPainter, plot: QRectF) -> None:
        slot, metrics = plot.width() / len(self.bars), painter.fontMetrics()
        room = metrics.horizontalAdvance("00 Mmm") + 4 * GRID
        every = next((days for days in (1, 2, 7, 14, 28) if days * slot >= room), 56)
        painter.setPen(QColor(tokens().muted))
        for place in range(len(self.bars) - 1, -1, -every):
            words = "Today" if place == len(self.bars) - 1 else short_day(self.bars[place].day)
            width = metrics.horizontalAdvance(words)
            left = min(plot.left() + slot * (place + 0.5) - width / 2, plot.right() - width)
            painter.drawText(QPointF(left, plot.bottom() + GRID + metrics.ascent()), words)

    def _paint_budget(self, painter: QPainter, plot: QRectF, top: float) -> None:
        if self._budget and self._budget <= top * 1.000001:
            y = round(plot.bottom() - plot.height() * self._budget / top) + 0.5
            painter.setPen(QPen(QColor(tokens().caution), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
            painter.drawText(QPointF(plot.left(), y - GRID), "Budget")


class Meter(QWidget):
    def __init__(self, thickness: int = GRID) -> None:
        super().__init__()
        self.share = 0.0
        self._tone: Tone = "accent"
        self.setFixedHeight(thickness)

    def show_share(self, share: float, tone: Tone = "accent") -> None:
        self.share, self._tone = min(share, 1), tone
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        radius, filled = self.height() / 2, max(self.width() * self.share, self.height()) if self.share else 0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for colour, width in ((tokens().line, self.width()), (tokens().tone(self._tone), filled)):
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(QRectF(0, 0, width, self.height()), radius, radius)
