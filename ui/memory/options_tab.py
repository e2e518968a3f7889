"""The standing instructions, how long history is kept, and how it is searched."""

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from app.base.text import counted
from app.memory.memory import MAX_INSTRUCTIONS
from ui.memory.dialogs import Confirmation
from ui.memory.meaning import Meaning
from ui.widgets.basic import Button, Label, key_name
from ui.widgets.controls import Picker, TextBox
from ui.widgets.form import Field, group, pane
from ui.widgets.layout import column, row
from ui.window.desk import Desk

PERIODS = {0: "For ever", 365: "A year", 180: "Six months", 90: "Three months", 30: "30 days", 7: "A week"}


class OptionsTab(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._memories, self._stored = desk, desk.engine.memories, ""
        self.instructions = TextBox(5, "Keep your answers short. Use metric units. Call me Sam.")
        self.instructions.setAccessibleName("Standing instructions")
        self._field, self._length = Field("", self.instructions), Label(tone="muted", size="small", wraps=True)
        self._save = Button("Save", self.save, look="primary", name=f"Save the instructions ({key_name('Ctrl+S')})")
        QShortcut(QKeySequence.StandardKey.Save, self, self.save)
        self.instructions.textChanged.connect(self._show_length)
        self.period = Picker({})
        self.period.activated.connect(self._choose_period)
        self._backups = Label(tone="muted", size="small", wraps=True)
        self._purge = Button("Purge the backups…", self._ask_to_purge)
        self._load = desk.jobs.repeatable(self._show_stored, desk.complain)
        below = row(self._length, self._save, grows=self._length)
        kept = Field("How long conversations are kept", self.period, "Erasing one keeps its memories.")
        groups = (
            group("Standing instructions", column(self._field, below)),
            group("Privacy", kept, row(self._backups, self._purge, gap=3, grows=self._backups)),
            group("Search", Meaning(desk)),
        )
        self.setLayout(column(pane(*groups)))
        self.setFocusProxy(self.instructions)
        self._show_length()

    @property
    def unsaved(self) -> bool:
        return self.instructions.toPlainText().strip() != self._stored

    def refresh(self) -> None:
        self._show_period()
        self._load()

    def save(self) -> None:
        async def save() -> None:
            keeping, before = self._memories.keeping, self._stored
            self._stored = await keeping.instruct(typed := self.instructions.toPlainText())
            if typed.strip() != self._stored and typed == self.instructions.toPlainText():
                self.instructions.setPlainText(self._stored)
            self._show_length()
            self._desk.did("Saved the standing instructions.", lambda: keeping.instruct(before))

        if self.unsaved:
            self._desk.jobs.attempt(save, lambda error: self._field.complain(str(error)))

    async def _show_stored(self) -> None:
        backups, stored = await self._memories.forgetting.backups(), await self._memories.keeping.instructions()
        typing, self._stored = self.unsaved, stored
        if not typing and self.unsaved:
            self.instructions.setPlainText(stored)
        self._show_length()
        held = f"What you forget stays in the backups until they are replaced. There {'is' if backups == 1 else 'are'}"
        self._backups.say(f"{held} {backups or 'none'}.")
        self._purge.setEnabled(bool(backups))

    def _show_length(self) -> None:
        length = len(self.instructions.toPlainText().strip())
        told = f"A model is given these with everything you ask. {length:,} of {MAX_INSTRUCTIONS:,} characters."
        self._length.say(told, "danger" if length > MAX_INSTRUCTIONS else "muted")
        self._field.complain("")
        self._save.setEnabled(self.unsaved)

    def _show_period(self) -> None:
        days = self._desk.engine.settings.now.memory.history_days
        if self.period.findData(days) < 0:
            self.period.clear()
            for each, label in (PERIODS if days in PERIODS else PERIODS | {days: counted(days, "day")}).items():
                self.period.addItem(label, each)
        if not self.period.view().isVisible():
            self.period.choose(days)

    def _choose_period(self) -> None:
        settings, days, label = self._desk.engine.settings, self.period.currentData(), self.period.currentText().lower()
        before = settings.now.memory.history_days

        async def change() -> None:
            await settings.change({"memory.history_days": days})
            self._desk.did(f"Conversations are kept {'for ever' if not days else f'for {label}'}.", None)

        if days and (not before or days < before):
            question = f"Erase the conversations that are older than {label}?"
            detail = "That happens now, and then each day, to imported ones too. It cannot be undone. Memories stay."
            dialog = Confirmation(self._desk, self, question, detail)
            dialog.finished.connect(self._show_period)
            dialog.ask("Erase them", change)
        elif days != before:
            self._desk.jobs.attempt(change, self._desk.complain)

    def _ask_to_purge(self) -> None:
        async def purge() -> None:
            purged = await self._memories.forgetting.purge_backups()
            self._desk.did(f"Replaced {counted(purged.deleted, 'backup')} with one fresh one.", None)
            self._load()

        detail = "A fresh one is made first. You can then no longer go back to an earlier day."
        Confirmation(self._desk, self, "Delete all the backups in Kith's folder?", detail).ask("Purge", purge)
