"""Using Kith's windows in the test's own process, by keys and clicks, and reading what they show."""

import asyncio
import itertools
from contextlib import asynccontextmanager

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QLabel,
    QListView,
    QPlainTextEdit,
    QSystemTrayIcon,
    QTextBrowser,
    QWidget,
)

from app.base.home import Home
from tests.support.virtual import VirtualKith
from tests.support.waiting import eventually
from ui.chat.markdown import Markdown
from ui.popup_channel import PopupChannel
from ui.popups import Popups
from ui.shell import Shell


def said(window):
    """The text of each label that shows."""
    labels = (label for label in window.findChildren(QLabel) if label.isVisible())
    return [label.text().replace("\u200b", "") for label in labels if label.text()]


def texts(window):
    """What each selectable text that shows says, from the top down."""
    shown = (each for each in window.findChildren(QTextBrowser) if each.isVisible())
    return [each.toPlainText() for each in sorted(shown, key=lambda each: each.mapTo(window, QPoint()).y())]


def buttons(window):
    return {
        each.text() or each.accessibleName(): each for each in window.findChildren(QAbstractButton) if each.isVisible()
    }


def stray_windows(monkeypatch):
    """Lists each widget that is shown before it has a parent, and so flashes up as a window and takes the keyboard.

    An event filter on the application would find them too, but doubles the time that a page takes to build.
    """
    seen = []

    def watched(method):
        def call(widget, *arguments):
            method(widget, *arguments)
            if widget.windowType() == Qt.WindowType.Window and widget.isVisible() and not widget.windowTitle():
                seen.append(repr(widget))

        return call

    for name in ("show", "setVisible", "setHidden"):
        monkeypatch.setattr(QWidget, name, watched(getattr(QWidget, name)))
    return seen


class User:
    def __init__(self, kith, popups, theme):
        self.kith, self.popups = kith, popups
        self.quit = False
        self.tray = QSystemTrayIcon()
        self.shell = Shell(kith.engine, theme, self.tray, popups, lambda: setattr(self, "quit", True))

    async def settle(self):
        """Two quiet rounds, since a paint may ask for rows and their arrival for a paint."""
        quiet = 0
        while quiet < 2:
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            drawing = any(
                each.is_drawing for top in QApplication.topLevelWidgets() for each in top.findChildren(Markdown)
            )
            quiet = 0 if self.shell.jobs.busy or drawing else quiet + 1
            await asyncio.gather(self.shell.jobs.finished(), self.kith.engine.settled())

    async def sees(self, condition, what):
        """For what shows while the engine is still at work, when `settle` would wait for its end."""

        def look():
            QApplication.processEvents()
            return condition()

        return await eventually(look, what)

    def hit(self, key):
        """A key, with no wait for what it starts."""
        QTest.keySequence(QApplication.focusWidget(), QKeySequence(key))

    async def open(self, name):
        await self.settle()
        self.shell.show(name)
        await self.settle()
        own = {"quick-ask": self.shell.quick_ask, "interview": self.shell.wizard}
        return own.get(name) or self.shell.window.page

    async def type(self, text):
        """Over whatever is selected."""
        field = QApplication.focusWidget()
        (field.insertPlainText if isinstance(field, QPlainTextEdit) else field.insert)(text)
        await self.settle()

    async def press(self, *keys):
        for each in keys:
            # Qt ends the process if it is given no widget.
            target = QApplication.focusWidget() or QApplication.activeWindow()
            assert target
            QTest.keySequence(target, QKeySequence(each))
            await self.settle()

    async def click(self, window, label):
        await self.settle()
        QTest.mouseClick(buttons(window)[label], Qt.MouseButton.LeftButton)
        await self.settle()

    async def click_row(self, title, across):
        """So many pixels from the row's left end or, if negative, from its right."""
        rows = self.shell.window.page.rows
        place = next(
            row for row in range(rows.content.rowCount()) if getattr(rows.content.face(row), "title", "") == title
        )
        area = rows.visualRect(rows.content.index(place))
        QTest.mouseClick(
            rows.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(across % area.width(), area.center().y())
        )
        await self.settle()

    async def choose(self, *path):
        """An entry of the tray's menu."""
        menu = self.shell.menu
        for start in path:
            action = next(each for each in menu.actions() if each.iconText().startswith(start))
            menu = action.menu()
        action.trigger()
        await self.settle()

    async def wait_until(self, when):
        await self.kith.until(when)
        await self.settle()

    @property
    def dialog(self):
        return next((each for each in self.shell.window.findChildren(QDialog) if each.isVisible()), None)

    @property
    def waiting(self):
        """The number beside Chat in the sidebar."""
        pages = self.shell.window.findChild(QListView, "places").model()
        return int(pages.item(1).accessibleDescription().partition(" ")[0] or 0)

    @property
    def menu(self):
        return [each.iconText() for each in self.shell.menu.actions() if not each.isSeparator()]

    @property
    def rows(self):
        """What a screen reader gets for each row of the page."""
        content = self.shell.window.page.rows.content
        return [content.index(row).data() for row in range(content.rowCount())]

    @property
    def titles(self):
        return [row.partition(", ")[0] for row in self.rows]


@asynccontextmanager
async def at_the_windows(folder, theme):
    # Each look at this clock finds a second gone, as between the clicks of an unhurried user.
    popups = Popups(itertools.count().__next__)
    Home.at(folder).create()
    Home.at(folder).config.write_text('[ui]\nhotkey = ""\n')
    async with VirtualKith(folder, channels=[PopupChannel(lambda: popups)]) as kith:
        user = User(kith, popups, theme)
        user.shell.start()
        await user.shell.jobs.finished()
        try:
            yield user
        finally:
            await user.shell.stop()
            for window in QApplication.topLevelWidgets():
                window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
