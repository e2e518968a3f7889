"""The frame of a page: its heading, and when it is brought up to date."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from ui.theme.tokens import GRID
from ui.widgets.basic import Label
from ui.widgets.empty import Empty
from ui.widgets.layout import column, row
from ui.widgets.rows.model import Item
from ui.widgets.rows.view import Rows


class Page(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.title = title
        self.subtitle = Label(tone="muted", wraps=True)
        self.setAccessibleName(title)

    def lay_out(self, body: QWidget, *tools: QWidget) -> None:
        title = Label(self.title, size="title", strong=True)
        # As high as a button, so that it stands still between pages with tools and without.
        title.setMinimumHeight(8 * GRID)
        heading = column(row(title, *tools, grows=title), self.subtitle, gap=1, margins=(3, 0))
        self.setLayout(column(heading, body, gap=2, grows=body))

    @property
    def unsaved(self) -> bool:
        return False

    def turn_to(self, tab: str) -> None:
        """For a page with tabs."""

    def opened(self) -> None:
        """The user has come to the page."""
        self.refresh()

    def refresh(self) -> None:
        """Stored data has changed, or a minute has passed, while the page is in view."""

    def left(self) -> None:
        """The page is no longer in view."""


def rows_or_empty(rows: Rows[Item], empty: Empty) -> QWidget:
    stack = QStackedWidget()
    stack.addWidget(rows)
    stack.addWidget(empty)
    rows.loaded.connect(lambda: stack.setCurrentWidget(rows if rows.content.rowCount() else empty))
    return stack
