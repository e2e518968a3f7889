"""The Memory page."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit

from app.memory.memory import MAX_MEMORY
from ui.memory.conversations_tab import ConversationsTab
from ui.memory.listing import Listing
from ui.memory.memories_tab import MemoriesTab
from ui.memory.options_tab import OptionsTab
from ui.memory.promises_tab import PromisesTab
from ui.theme.icons import icon
from ui.theme.style import tokens
from ui.theme.tokens import GRID
from ui.widgets.basic import Button, key_name
from ui.widgets.form import Tabs
from ui.widgets.rows.view import Rows
from ui.window.desk import Desk
from ui.window.page import Page

ADD_KEYS = "Ctrl+M"


class MemoryPage(Page):
    def __init__(self, desk: Desk, show: Callable[[str], None]) -> None:
        super().__init__("Memory")
        self._memories, self.options = MemoriesTab(desk, show), OptionsTab(desk)
        self._lists: dict[str, Listing[Any]] = {
            "Memories": self._memories,
            "Conversations": ConversationsTab(desk, show),
            "Promises": PromisesTab(desk, show),
        }
        self.tabs = Tabs("Parts of memory", {**self._lists, "Options": self.options})
        self.tabs.turned.connect(self._turned)
        for listing in self._lists.values():
            listing.rows.loaded.connect(self._describe)
        self.search = QLineEdit(placeholderText="Search", maxLength=MAX_MEMORY)
        self.search.setAccessibleName("Search this list")
        self.search.setToolTip(f"Search this list ({key_name('Ctrl+F')})")
        self.search.setMaximumWidth(48 * GRID)
        self.search.addAction(icon("search", tokens().outline), QLineEdit.ActionPosition.LeadingPosition)
        self.search.textChanged.connect(self.refresh)
        QShortcut(QKeySequence.StandardKey.Find, self, self._begin_search)
        QShortcut(QKeySequence(ADD_KEYS), self, self._add)
        add = Button("New memory", self._add, icon="plus", name=f"New memory ({key_name(ADD_KEYS)})")
        self.lay_out(self.tabs, self.search, add)

    @property
    def rows(self) -> Rows[Any]:
        return (self._listing or self._memories).rows

    @property
    def unsaved(self) -> bool:
        return self.options.unsaved

    def turn_to(self, tab: str) -> None:
        """Takes a tab's name, or a memory's id."""
        if tab.capitalize() in (*self._lists, "Options"):
            self.tabs.turn_to(tab.capitalize())
        else:
            self.tabs.turn_to("Memories")
            self._memories.open_by_id(tab)

    def opened(self) -> None:
        self.refresh()
        (self._listing or self.options).setFocus()

    def refresh(self) -> None:
        if listing := self._listing:
            listing.search(self.search.text().strip())
        else:
            self.options.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._listing:
            self.search.clear()
            self.rows.setFocus()
        elif self.search.hasFocus() and event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.rows.enter()
        elif self.rows.hasFocus() and event.text().isalnum():
            self._begin_search()
            self.search.insert(event.text())
        else:
            super().keyPressEvent(event)

    @property
    def _listing(self) -> Listing[Any] | None:
        return self._lists.get(self.tabs.current)

    def _turned(self) -> None:
        self.search.setEnabled(self._listing is not None)
        self._describe()
        self.refresh()

    def _describe(self) -> None:
        self.subtitle.setText((self._listing.count or " ") if self._listing else "What is kept, and for how long")

    def _begin_search(self) -> None:
        if not self._listing:
            self.tabs.turn_to("Memories")
        self.search.setFocus()
        self.search.selectAll()

    def _add(self) -> None:
        self.tabs.turn_to("Memories")
        self._memories.add()
