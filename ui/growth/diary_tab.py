"""The diary, with its archived entries."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit

from app.base.text import one_line
from app.growth.diary import MAX_SEARCH
from app.growth.records import DiaryEntry
from ui.growth.faces import entry_face, entry_in_full
from ui.growth.tab import OPEN_KEYS, ListTab
from ui.theme.icons import icon
from ui.theme.style import tokens
from ui.widgets.basic import Button, key_name
from ui.widgets.layout import column, row
from ui.widgets.reader import Reader
from ui.widgets.rows.model import Batch, Group, Verb
from ui.window.desk import Desk

WRITE_KEYS = "Alt+W"


class DiaryTab(ListTab[DiaryEntry]):
    def __init__(self, desk: Desk) -> None:
        super().__init__("Diary", desk, entry_face)
        self.search = QLineEdit(placeholderText="Search the diary", maxLength=MAX_SEARCH)
        self.search.setAccessibleName("Search the diary")
        self.search.addAction(icon("search", tokens().outline), QLineEdit.ActionPosition.LeadingPosition)
        self.search.textChanged.connect(lambda: self.rows.reload(from_the_top=True))
        write = Button("Write today's", self._write, name=f"Write today's entry ({key_name(WRITE_KEYS)})")
        QShortcut(QKeySequence(WRITE_KEYS), self, self._write)
        read = Verb[DiaryEntry]("Read", "info", OPEN_KEYS, self._read, inline=True)
        self.rows.offer([read], opens=read)
        self.setLayout(column(row(self.search, write, margins=(3, 3, 3, 0)), self.body, grows=self.body))

    async def fetch(self, offset: int, limit: int) -> Batch[DiaryEntry]:
        words, diary = self.search.text().strip(), self.growth.diary
        total, entries = await diary.page(da=self.da, search=words, offset=offset, limit=limit)
        archived, _ = await diary.page(da=self.da, search=words, archived=True, offset=0, limit=0)
        if words:
            self.empty.say("search", f"No entry holds “{one_line(words, width=60)}”", "Try fewer words.")
        else:
            self.empty.say(
                "edit", "The diary is empty", "An entry is written at the end of each day that you use Kith."
            )
        return Batch([Group("", total - archived), Group("Archived", archived)], entries)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.search.clear()
            self.rows.setFocus()
        elif self.search.hasFocus() and event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.rows.enter()
        else:
            super().keyPressEvent(event)

    def _read(self, entry: DiaryEntry) -> None:
        note = "A model wrote the words, and Kith counted the numbers." * (entry.written_by == "model")
        Reader(self, f"{entry.date:%A} {entry.date.day} {entry.date:%B %Y}", entry_in_full(entry), note).open()

    def _write(self) -> None:
        async def write() -> None:
            entry = await self.growth.diary.write(da=self.da)
            self.desk.did("Today's entry is written." if entry else "Nothing has happened today to write of.", None)

        self.desk.jobs.attempt(write, self.desk.complain)
