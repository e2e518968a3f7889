"""The frame of a tab of the settings page."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget

from app.base.errors import KithError
from ui.quick_key import QuickKey
from ui.theme.tokens import Tone
from ui.widgets.basic import Glyph, Label
from ui.widgets.form import pane, side_by_side
from ui.widgets.layout import Part, column, row
from ui.window.desk import Desk


@dataclass(frozen=True, slots=True)
class Surroundings:
    desk: Desk
    key: QuickKey
    show: Callable[[str], None]
    """Opens a window or a page by its name."""


class Tab(QWidget):
    title: str

    def __init__(self, around: Surroundings) -> None:
        super().__init__()
        self.desk, self.engine = around.desk, around.desk.engine

    def lay_out(self, *groups: Part) -> None:
        self.setLayout(column(pane(*groups)))

    def opened(self) -> None:
        """The user has come to the tab. The place for what is slow to find out."""

    def refresh(self) -> None:
        """The settings or the stored data may have changed. Each `LiveField` sees to itself."""


class Status(QWidget):
    """A line with an icon, that says how something stands or went."""

    def __init__(self) -> None:
        super().__init__()
        self._glyph, self._title = Glyph("done"), Label(wraps=True)
        self._detail = Label(tone="muted", size="small", wraps=True)
        words = column(self._title, self._detail, gap=0)
        self._row = row(self._glyph, words, grows=words)
        self.setLayout(self._row)
        self.hide()

    def say(self, title: str, detail: str = "", *, icon: str = "done", tone: Tone = "good") -> None:
        self._glyph.show_as(icon, tone)
        self._row.setAlignment(self._glyph, Qt.AlignmentFlag.AlignTop if detail else Qt.AlignmentFlag.AlignVCenter)
        self._title.say(title)
        self._detail.say(detail)
        self.setVisible(bool(title))

    def wait(self, title: str) -> None:
        self.say(title, icon="clock", tone="muted")

    def complain(self, error: KithError, tone: Tone = "danger") -> None:
        self.say(error.title, error.remedy, icon="alert", tone=tone)


def half(field: QWidget) -> QLayout:
    """As wide as one of two fields side by side."""
    return side_by_side(field, QWidget())


def note(text: str) -> Label:
    return Label(text, tone="muted", size="small", wraps=True)
