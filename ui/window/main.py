"""The main window: a sidebar, and the page that is chosen in it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QSize, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from app.base.sample import is_sample
from app.schedule.board import Glance
from ui.growth.cards import CompanionCard
from ui.menu import quiet_in_words
from ui.quick_key import QuickKey
from ui.told import Told
from ui.widgets.form import Tabs
from ui.widgets.layout import column, row
from ui.widgets.tab_key import step_focus
from ui.window.desk import Desk
from ui.window.editor import Editor
from ui.window.hotkey_banner import HotkeyBanner
from ui.window.invitation import Invitation
from ui.window.page import Page
from ui.window.places import places
from ui.window.sidebar import Sidebar

SIZE, LEAST_SIZE = (980, 640), (620, 360)
MOST_OF_THE_SCREEN = 0.92
MINUTE_MILLISECONDS = 60_000


class MainWindow(QWidget):
    closed = Signal()

    def __init__(
        self,
        desk: Desk,
        menu: QMenu,
        key: QuickKey,
        told: Told,
        show: Callable[[str], None],
        interview: Callable[[str | None], None],
    ) -> None:
        super().__init__()
        self._desk, self._key, self._sample = desk, key, is_sample(desk.engine.home)
        self.setMinimumSize(*LEAST_SIZE)
        self.resize(QSize(*SIZE).boundedTo(self.screen().availableSize() * MOST_OF_THE_SCREEN))
        self._places = places(desk, key, show, interview)
        self._pages: dict[int, Page] = {}
        self._stack = QStackedWidget()
        self.page = self._page_at(0)
        self.banner, self.invitation = HotkeyBanner(desk, key, told), Invitation(told, partial(interview, None))
        quick_ask = partial(show, "quick-ask")
        self._sidebar = Sidebar(self._places, quick_ask, menu)
        self._sidebar.select(0)
        self._sidebar.places.selectionModel().currentChanged.connect(
            lambda now: self._turn_to(self._page_at(now.row()))
        )
        self.companion = CompanionCard(desk)
        below = (self.invitation, self.companion, desk.outcome)
        content = column(self.banner, self._stack, *below, gap=3, margins=(4, 5, 4, 3), grows=self._stack)
        self.setLayout(row(self._sidebar, content, gap=0, grows=content))
        keys: dict[str, Callable[[], object]] = {
            "Ctrl+K": quick_ask,
            "Ctrl+N": lambda: Editor(desk, self).open(),
            "Ctrl+Z": desk.undo,
            "Ctrl+W": self.close,
            "F10": self._sidebar.more.showMenu,
        }
        keys |= {place.keys: partial(self.go_to, place.name) for place in self._places}
        for name, press in keys.items():
            QShortcut(QKeySequence(name), self, press)
        # "In 5 minutes" goes out of date with nothing written. The timer runs only while someone may be looking.
        self._minutes = QTimer(self, interval=MINUTE_MILLISECONDS)
        self._minutes.timeout.connect(self.refresh)
        key.changed.connect(self._show_hotkey)
        self._show_hotkey()
        self.refresh()

    def unsaved(self) -> str:
        """The name of a page with an edit that is not saved, if there is one."""
        return next((self._places[place].name for place, page in self._pages.items() if page.unsaved), "")

    def go_to(self, address: str) -> bool:
        """Takes a page's name, with a tab's after a slash. False if there is no such page."""
        names, (name, _, tab) = [place.name for place in self._places], address.partition("/")
        if name in names:
            self._sidebar.select(names.index(name))
            if tab:
                self.page.turn_to(tab)
        return name in names

    def refresh(self) -> None:
        self.setWindowTitle(self._desk.engine.registry.name + " (sample)" * self._sample)
        self._sidebar.show_name(self._desk.engine.registry.name, sample=self._sample)
        self._invite()
        if self._minutes.isActive():
            self.page.refresh()

    def show_glance(self, glance: Glance) -> None:
        self._sidebar.set_badge(0, glance.overdue, "overdue")
        self._sidebar.state.say(quiet_in_words(glance.quiet, self._desk.engine.here.context()))

    def show_waiting(self, approvals: int) -> None:
        self._sidebar.set_badge([place.name for place in self._places].index("chat"), approvals, "waiting for approval")

    def showEvent(self, event: QShowEvent) -> None:
        self._minutes.start()
        self._invite()
        self.page.opened()

    def hideEvent(self, event: QHideEvent) -> None:
        self._minutes.stop()
        self._invite()
        self.page.left()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.refresh()

    def _page_at(self, place: int) -> Page:
        """Built when it is first wanted."""
        if place not in self._pages:
            self._pages[place] = self._places[place].build()
            self._stack.addWidget(self._pages[place])
        return self._pages[place]

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Panes gain cards as they are used. Other pages keep Qt's order, as no layout holds the chat's turns."""
        in_panes = self.page.findChild(Tabs) is not None
        return (in_panes and step_focus(self, forward=forward)) or super().focusNextPrevChild(forward)

    def _turn_to(self, page: Page) -> None:
        before, self.page, browsing = self.page, page, self._sidebar.places.hasFocus()
        self._stack.setCurrentWidget(page)
        self._invite()
        if self.isVisible():
            before.left()
            page.opened()
        if browsing:
            self._sidebar.places.setFocus()

    def _invite(self) -> None:
        had_keyboard = self.invitation.isVisible() and self.focusWidget() in self.invitation.children()
        self.invitation.offer(self._desk.engine.registry.primary is None and self.page is self._pages[0])
        if had_keyboard and self.invitation.isHidden():
            self.page.setFocus()
            self.page.opened()
        self.companion.offer(self._minutes.isActive() and self.page is self._pages[0])

    def _show_hotkey(self) -> None:
        self.banner.refresh()
        self._sidebar.hotkey.say(f"{self._key.name} anywhere" if self._key.works else "")
