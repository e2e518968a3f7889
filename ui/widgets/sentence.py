"""A line of input that marks the words which were taken as time, and keeps the choices made about them."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QPainter, QPaintEvent, QTextLayout
from PySide6.QtWidgets import QLineEdit

from ui.theme.style import tokens
from ui.theme.tokens import GRID

MARK_OPACITY = 0.2
Spans = tuple[tuple[int, int], ...]


class Sentence(QLineEdit):
    changed = Signal()
    """The text or a choice is different, so it must be read again."""

    def __init__(self, name: str, placeholder: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.choices: dict[str, str] = {}
        self.marked: tuple[str, ...] = ()
        self._spans: Spans = ()
        self.textChanged.connect(self.changed)

    def choose(self, key: str, value: str) -> None:
        self.choices = self.choices | {key: value}
        self.setFocus()
        self.changed.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt selects all on Tab, and the next key would wipe the sentence."""
        super().focusInEvent(event)
        if self._spans and event.reason() != Qt.FocusReason.ActiveWindowFocusReason:
            self.deselect()

    def mark(self, spans: Spans) -> None:
        """A choice lasts while the rest of the sentence is edited, and ends with the words that it was about."""
        marked = tuple(self.text()[start:end] for start, end in spans)
        outdated = self.choices and marked != self.marked
        self._spans, self.marked = spans, marked
        self.update()
        if outdated:
            self.choices = {}
            self.changed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._spans:
            return
        text, cursor = self.text(), QRectF(self.cursorRect())
        layout = QTextLayout(text, self.font())
        layout.beginLayout()
        line = layout.createLine()
        layout.endLayout()

        def offset(position: int) -> float:
            return float(line.cursorToX(position)[0])  # type: ignore[index]

        # The cursor is the one place whose position Qt tells, however far the text has scrolled.
        origin = cursor.center().x() - offset(self.cursorPosition())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(MARK_OPACITY)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(tokens().accent))
            for span in self._spans:
                left, right = sorted(origin + offset(utf16_length(text[:place])) for place in span)
                painter.drawRoundedRect(QRectF(left - 2, cursor.top(), right - left + 4, cursor.height()), GRID, GRID)


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
