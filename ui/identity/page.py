"""The identity editor. Changes gather in the form, and one Save makes one revision of them."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget

from app.base.errors import KithError
from app.base.validation import BadField
from app.identity.store import Assistant
from app.identity.writing import as_markdown, as_prompt
from ui.identity.form import IdentityForm
from ui.identity.history import History
from ui.identity.roster import Roster
from ui.widgets.basic import Button, Label, Panel, key_name
from ui.widgets.empty import Empty
from ui.widgets.form import Tabs
from ui.widgets.layout import column, holding, row
from ui.widgets.reader import Reader
from ui.window.desk import Desk
from ui.window.page import Page

PURPOSE = "Five questions give it a name, a character and a voice. Reminders work without."


class IdentityPage(Page):
    def __init__(self, desk: Desk, interview: Callable[[str | None], None]) -> None:
        """`interview` takes the id of the assistant to update, or None for the first."""
        super().__init__("Assistant")
        self._desk, self._engine = desk, desk.engine
        self.assistant: Assistant | None = None
        self._wanted: str | None = None
        self._reload = desk.jobs.repeatable(self._load, desk.complain)
        self.form, self.history, self.roster = IdentityForm(desk.engine, desk.jobs), History(desk), Roster(desk)
        self.tabs = Tabs("Parts of the identity", self.form.panes | {"History": self.history, "Everyone": self.roster})
        self.roster.picked.connect(self._pick)

        self._unsaved, note = Panel(), Label("Not saved yet")
        save = Button("Save", self._save, look="primary", name=f"Save ({key_name('Ctrl+S')})")
        self._unsaved.setLayout(row(note, Button("Discard", self._discard), save, margins=(3, 2, 2, 2), grows=note))
        self._unsaved.hide()
        self.form.changed.connect(lambda: self._unsaved.setVisible(bool(self.form.touched)))
        QShortcut(QKeySequence.StandardKey.Save, self, self._save)

        empty = Empty(Button("Meet your assistant", lambda: interview(None), look="primary"))
        empty.say("assistant", "Your assistant has no name yet", PURPOSE)
        self._stack = QStackedWidget()
        self._stack.addWidget(holding(column(self.tabs, self._unsaved, grows=self.tabs)))
        self._stack.addWidget(empty)
        again = Button(
            "Interview",
            lambda: interview(self.assistant.id if self.assistant else None),
            name="Take the interview again",
        )
        self._tools = holding(row(Button("Show as text", self._read, name="Show the whole identity as text"), again))
        self.lay_out(self._stack, self._tools)

    @property
    def unsaved(self) -> bool:
        return bool(self.form.touched)

    def turn_to(self, tab: str) -> None:
        """Of the primary, unless another is being edited."""
        self._wanted = None
        self.tabs.turn_to(tab)
        self._reload()

    def opened(self) -> None:
        self.refresh()
        self.tabs.bar.setFocus(Qt.FocusReason.OtherFocusReason)

    def refresh(self) -> None:
        self._reload()

    async def _load(self) -> None:
        """What is being edited is left alone. Saving it later keeps what changed meanwhile."""
        everyone = await self._engine.registry.everyone()
        editing = self.assistant.id if self.assistant and self.form.touched else self._wanted
        shown = next((each for each in everyone if each.id == editing), next(iter(everyone), None))
        self._stack.setCurrentIndex(shown is None)
        self._tools.setVisible(shown is not None)
        self.roster.rows.reload()
        self.subtitle.say(f"{shown.name}, {'the' if shown.role == 'primary' else 'a'} {shown.role}" if shown else "")
        before, self.assistant = self.assistant, shown
        if shown and shown != before:
            self.history.show_for(shown)
            self.form.load(shown.identity, keeping=before is not None and before.id == shown.id)

    def _pick(self, da: str) -> None:
        if self.assistant and self.assistant.id != da and self.form.touched:
            self._desk.complain(KithError(f"Save or discard the changes to {self.assistant.name} first."))
            return
        self._wanted = da
        self.tabs.turn_to("Basics")
        self._reload()

    def _discard(self) -> None:
        if self.assistant:
            self.form.load(self.assistant.identity)
            self._reload()

    def _save(self) -> None:
        async def save() -> None:
            if not (self.assistant and (touched := self.form.touched)):
                return
            da, base, identities = self.assistant.id, self.assistant.latest.number, self._engine.identities
            self._wanted = da
            was = (await self._engine.registry.get(da)).latest.number
            saved = await identities.edit(self.form.identity().data(), da=da, based_on=base)
            self._desk.did(f"Saved {saved.core.name}.", lambda: identities.revert(was, da=da))
            if self.form.touched == touched:
                self.form.load(saved)
            self._reload()

        self._desk.jobs.attempt(save, self._complain)

    def _complain(self, error: KithError) -> None:
        if isinstance(error, BadField) and (field := self.form.show_problems(error)):
            self.tabs.reveal(field)
            field.control.setFocus()
        else:
            self._desk.complain(error)

    def _read(self) -> None:
        if self.assistant:
            identity = self.assistant.identity
            reader = Reader(
                self, "Identity", f"{as_markdown(identity)}\n## As a system prompt\n\n{as_prompt(identity)}"
            )
            reader.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
            reader.resize(self.size())
            reader.open()
