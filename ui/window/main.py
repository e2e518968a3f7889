"""The main window: a sidebar, and the page that is chosen in it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QSize, QTimer
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from app.schedule.board import Glance
from ui.menu import quiet_in_words
from ui.quick_key import QuickKey
from ui.told import Told
from ui.widgets.layout import column, row
from ui.window.desk import Desk
from ui.window.editor import Editor
from ui.window.health_page import HealthPage
from ui.window.hotkey_banner import HotkeyBanner
from ui.window.inbox_page import InboxPage
from ui.window.page import Page
from ui.window.sidebar import Sidebar
from ui.window.task_pages import HISTORY, TASKS, TODAY, TaskPage

SIZE, LEAST_SIZE = (920, 620), (620, 360)
MOST_OF_THE_SCREEN = 0.92
MINUTE_MILLISECONDS = 60_000


class MainWindow(QWidget):
    def __init__(self, desk: Desk, menu: QMenu, key: QuickKey, told: Told, quick_ask: Callable[[], None]) -> None:
        super().__init__()
        self._desk, self._key = desk, key
        self.setWindowTitle("Kith")
        self.setMinimumSize(*LEAST_SIZE)
        self.resize(QSize(*SIZE).boundedTo(self.screen().availableSize() * MOST_OF_THE_SCREEN))
        pages = [
            *(TaskPage(view, desk, quick_ask) for view in (TODAY, TASKS, HISTORY)),
            InboxPage(desk),
            HealthPage(desk),
        ]
        self.pages = {page.title.lower(): page for page in pages}
        self.page: Page = pages[0]
        self.banner = HotkeyBanner(desk, key, told)
        self._sidebar = Sidebar(pages, quick_ask, menu)
        self._sidebar.select(0)
        self._sidebar.places.selectionModel().currentChanged.connect(lambda now: self._turn_to(pages[now.row()]))
        self._stack = QStackedWidget()
        for number, (name, page) in enumerate(self.pages.items(), 1):
            self._stack.addWidget(page)
            QShortcut(QKeySequence(f"Ctrl+{number}"), self, partial(self.go_to, name))
        content = column(self.banner, self._stack, desk.outcome, gap=3, margins=(4, 5, 4, 3), grows=self._stack)
        self.setLayout(row(self._sidebar, content, gap=0, grows=content))
        keys = {"Ctrl+K": quick_ask, "Ctrl+N": self._new_task, "Ctrl+Z": desk.undo, "Ctrl+W": self.close}
        for name, press in (keys | {"F10": self._sidebar.more.showMenu}).items():
            QShortcut(QKeySequence(name), self, press)
        # "In 5 minutes" goes out of date with nothing written. The timer runs only while someone may be looking.
        self._minutes = QTimer(self, interval=MINUTE_MILLISECONDS)
        self._minutes.timeout.connect(self.refresh)
        key.changed.connect(self._show_hotkey)
        self._show_hotkey()

    def go_to(self, name: str) -> None:
        self._sidebar.select(list(self.pages).index(name))

    def refresh(self) -> None:
        if self._minutes.isActive():
            self.page.refresh()

    def show_glance(self, glance: Glance) -> None:
        self._sidebar.set_badge(0, glance.overdue)
        self._sidebar.state.say(quiet_in_words(glance.quiet, self._desk.engine.here.context()))

    def showEvent(self, event: QShowEvent) -> None:
        self._minutes.start()
        self.page.opened()

    def hideEvent(self, event: QHideEvent) -> None:
        self._minutes.stop()
        self.page.left()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.refresh()

    def _turn_to(self, page: Page) -> None:
        before, self.page, browsing = self.page, page, self._sidebar.places.hasFocus()
        self._stack.setCurrentWidget(page)
        if self.isVisible():
            before.left()
            page.opened()
        if browsing:
            self._sidebar.places.setFocus()

    def _new_task(self) -> None:
        Editor(self._desk, self).open()

    def _show_hotkey(self) -> None:
        self.banner.refresh()
        self._sidebar.hotkey.say(f"{self._key.name} anywhere" if self._key.works else "")
