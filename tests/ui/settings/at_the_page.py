"""Someone at the settings page, who also has `config.toml` open in an editor."""

import tomllib

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from tests.support.at_the_windows import said
from tests.support.waiting import eventually

# Only the tests of the hotkey may have one, on a desktop of their own.
NO_HOTKEY = 'ui.hotkey = ""  # mine\n'


class AtThePage:
    def __init__(self, user, page):
        self.user, self.page = user, page
        self.settings = user.kith.engine.settings

    def control(self, name):
        """Turns to its tab."""
        found = next(each for each in self.page.findChildren(QWidget) if each.accessibleName() == name)
        self.page.tabs.reveal(found)
        return found

    def error(self, name):
        return self.control(name).parent().error.text()

    async def turn_to(self, title):
        self.page.tabs.turn_to(title)
        await self.user.settle()

    async def enter(self, name, text, then="Return"):
        line = self.control(name)
        # Off screen, a pop-up takes the keyboard.
        self.page.activateWindow()
        await self.user.settle()
        line.setFocus()
        line.selectAll()
        await self.user.type(text)
        await self.user.press(*filter(None, [then]))

    async def choose(self, name, words):
        box = self.control(name)
        await self.user.settle()
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findText(words), 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.page.activateWindow()
        await self.user.settle()

    async def edit_by_hand(self, text, *, start=NO_HOTKEY):
        """As most editors do, by putting a new file in its place. Only the watch on the file can notice."""
        draft = self.settings.path.with_suffix(".new")
        draft.write_text(start + text, encoding="utf-8")
        draft.replace(self.settings.path)
        await self.noticed()

    async def noticed(self):
        await eventually(lambda: QApplication.processEvents() or not self.settings.outdated, "the edit to be noticed")
        await self.user.settle()

    @property
    def saved(self):
        return tomllib.loads(self.settings.path.read_text("utf-8"))

    @property
    def words(self):
        return "\n".join(said(self.page))
