"""The two drawings of a person's card: their initials, and how much of the cadence has gone by."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.people.items import Person
from ui.theme import icons
from ui.theme.style import font, tokens
from ui.theme.tokens import GRID, WHITE


class Initials(QWidget):
    def __init__(self, person: Person) -> None:
        super().__init__()
        letters = [word[0] for word in person.name.upper().split() if word[0].isalnum()]
        self._letters = "".join(letters[:1] + letters[1:][-1:]) if person.kind == "person" else ""
        self._icon = person.kind
        self.setFixedSize(11 * GRID, 11 * GRID)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(tokens().fill))
            painter.drawEllipse(self.rect())
            if self._letters:
                painter.setPen(QColor(WHITE))
                painter.setFont(font(strong=True))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._letters)
            else:
                icons.draw(painter, self._icon, WHITE, self.rect(), 6 * GRID)


class Elapsed(QWidget):
    def __init__(self, share: float, *, overdue: bool) -> None:
        super().__init__()
        self._share, self._overdue = min(max(share, 0), 1), overdue
        self.setFixedHeight(GRID + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        t, height = tokens(), self.height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for colour, share in ((t.line, 1), (t.danger if self._overdue else t.fill, self._share)):
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(QRectF(0, 0, max(self.width() * share, height), height), height / 2, height / 2)
