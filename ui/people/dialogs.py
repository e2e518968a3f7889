"""The dialogs of the People page: writing someone down, and choosing whom to merge."""

import re
from collections.abc import Awaitable, Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from app.base.errors import BadInput
from app.base.text import one_line
from app.people.items import Kind, Person, Profile
from app.people.names import checked_handle
from ui.memory.dialogs import WIDTH
from ui.people.faces import person_face
from ui.widgets.basic import Label, capitalised
from ui.widgets.controls import Picker, TextBox
from ui.widgets.form import Field, side_by_side
from ui.widgets.layout import column
from ui.widgets.rows.model import Batch, Group, Verb
from ui.widgets.rows.painting import row_height
from ui.widgets.rows.view import Rows
from ui.window.desk import Desk
from ui.window.sheet import Sheet

CADENCES = ("week", "2 weeks", "month", "2 months", "3 months", "6 months", "year")
ROWS_OFFERED = 4


def cadences(every: str | None) -> Picker:
    offered = ["never", *(f"every {each}" for each in CADENCES), *filter(None, [every])]
    picker = Picker({each: capitalised(each) for each in offered} | {"never": "No follow-ups"})
    picker.choose(every or "never")
    return picker


class PersonEditor(Sheet):
    def __init__(self, desk: Desk, parent: QWidget, saved: Callable[[str], None], profile: Profile | None) -> None:
        super().__init__(
            desk, parent, f"Edit {one_line(profile.person.name, width=60)}" if profile else "Add someone", WIDTH
        )
        self._saved = saved
        self._old = old = profile.person if profile else None
        self._handles = [each.handle for each in profile.handles if each.standing == "sure"] if profile else []
        self.name = QLineEdit(old.name if old else "", placeholderText="Pat Lee")
        self.kind = Picker({"person": "A person", "organisation": "An organisation"})
        self.kind.choose(old.kind if old else "person")
        self.kind.setEnabled(old is None)
        self.handles = QLineEdit(", ".join(self._handles))
        self.every = cadences(old.every if old else None)
        self.every.setEditable(True)
        self.every.setInsertPolicy(Picker.InsertPolicy.NoInsert)
        self.organisation = QLineEdit((old and old.organisation) or "", placeholderText="None")
        for line in (self.handles, self.organisation):
            line.setCursorPosition(0)
        self.notes = TextBox(3)
        self.notes.setPlainText(old.notes if old else "")
        self.vip = QCheckBox("A VIP, whose mail is announced at once")
        self.vip.setChecked(bool(old and old.vip))
        body = column(
            side_by_side(Field("Name", self.name), Field("Kind", self.kind)),
            Field("Addresses and numbers, with commas between", self.handles),
            side_by_side(Field("Keep in touch", self.every), Field("Organisation", self.organisation)),
            Field("Notes", self.notes),
            self.vip,
            gap=3,
        )
        self.offer(body, "Save" if old else "Add", self._store)
        self.kind.currentIndexChanged.connect(self._follow_kind)
        self._follow_kind()
        self.name.setFocus()

    def _follow_kind(self) -> None:
        self.organisation.setEnabled(person := self.kind.currentData() == "person")
        self.handles.setPlaceholderText("pat@example.org" if person else "example.org")

    async def _store(self) -> None:
        book, old, name, vip = self.desk.engine.people.book, self._old, self.name.text(), self.vip.isChecked()
        kind: Kind = self.kind.currentData()
        typed = [checked_handle(each)[1] for each in re.split("[,;]", self.handles.text()) if each.strip()]
        every = "never" if (chosen := self.every.currentText()) == self.every.itemText(0) else chosen
        notes, firm = self.notes.toPlainText(), self.organisation.text() if kind == "person" else None
        if old is None:
            new = await book.add(
                name,
                kind=kind,
                handles=tuple(typed),
                every=None if every == "never" else every,
                vip=vip,
                notes=notes,
                organisation=firm or None,
            )
        else:
            new = await book.edit(
                old.id,
                name=name,
                every=every,
                vip=vip,
                notes=notes,
                organisation=firm,
                add_handles=tuple(each for each in typed if each not in self._handles),
                remove_handles=tuple(each for each in self._handles if each not in typed),
            )
        self.desk.did(f"Saved {new.name}.", None)
        self._saved(new.id)


class MergeChoice(Sheet):
    def __init__(self, desk: Desk, parent: QWidget, kept: Person, merge: Callable[[Person], Awaitable[None]]) -> None:
        super().__init__(desk, parent, "Merge", WIDTH)
        self._kept, self._merge, context = kept, merge, desk.engine.here.context()
        self.search = QLineEdit(placeholderText="Search")
        self.search.setAccessibleName("Search for the other")
        self.rows = Rows("The other", self._fetch, lambda each: person_face(each, context), desk.jobs, self.complain)
        self.rows.setFixedHeight(ROWS_OFFERED * row_height())
        choose = Verb[Person]("Merge", "merge", ("Return", "Enter"), lambda _: self.save())
        self.rows.offer([choose], opens=choose)
        self.rows.loaded.connect(self._choose_the_only_one)
        self.search.textChanged.connect(lambda: self.rows.reload(from_the_top=True))
        question = Label(f"Who else is {one_line(kept.name, width=60)}?", strong=True, wraps=True)
        detail = Label("Their addresses, notes and contacts come together. You can undo it.", tone="muted", wraps=True)
        self.offer(column(question, detail, self.search, self.rows), "Merge", self._store)
        self.rows.reload()
        self.search.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.search.hasFocus() and event.key() == Qt.Key.Key_Down:
            self.rows.enter()
        else:
            super().keyPressEvent(event)

    def _choose_the_only_one(self) -> None:
        if self.rows.content.rowCount() == 1:
            self.rows.setCurrentIndex(self.rows.content.index(0))

    async def _fetch(self, offset: int, limit: int) -> Batch[Person]:
        found = await self.desk.engine.people.all(self.search.text())
        others = [each for each in found if each.kind == self._kept.kind and each.id != self._kept.id]
        return Batch([Group("", len(others))], others[offset : offset + limit])

    async def _store(self) -> None:
        if not (other := self.rows.content.item(self.rows.currentIndex().row())):
            raise BadInput("Choose the other from the list.")
        await self._merge(other)
