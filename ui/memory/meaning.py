"""How search works now, and the choice of a model that lets it go by meaning."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QLineEdit, QProgressBar

from app.base.errors import KithError
from app.base.events import Changed
from app.base.live_settings import SettingsChanged
from app.base.sections.model import MAX_NAME
from app.base.text import one_line
from app.memory.recall.minilm_files import MEGABYTES
from app.memory.recall.state import Embedded, State
from ui.widgets.basic import Button, Glyph, Label, Panel, key_name
from ui.widgets.controls import Picker
from ui.widgets.form import without_path
from ui.widgets.layout import STRETCH, at_top, column, row
from ui.window.desk import Desk

STEPS = 1000
NAME_WIDTH = 180
ACTION_KEYS = "Ctrl+Shift+D"
CHOICES = {"local": "Built-in model", "provider": "Provider's model", "off": "Words only"}


class Meaning(Panel):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._engine, self._jobs = desk.engine, desk.jobs
        self._state: State | None = None
        self._download: asyncio.Task[None] | None = None
        self._complaint = ""
        self._reload = desk.jobs.repeatable(self._load, self._complain)
        self._listening: list[Callable[[], None]] = []

        self._glyph, self.title = Glyph("search"), Label(strong=True, wraps=True)
        self.detail = Label(tone="muted", size="small", wraps=True)
        self.bar = QProgressBar(maximum=STEPS, textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.action = Button("", self._act)
        self.action.setToolTip(key_name(ACTION_KEYS))
        QShortcut(QKeySequence(ACTION_KEYS), self, self._act)
        self.choice = Picker(CHOICES)
        self.choice.setAccessibleName("Search by meaning with")
        self.choice.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToContents)
        self.choice.activated.connect(lambda _: self._set("embeddings", self.choice.currentData()))
        self.name = QLineEdit(maxLength=MAX_NAME, placeholderText="Embedding model")
        self.name.setMinimumWidth(NAME_WIDTH)
        self.name.setAccessibleName("Embedding model")
        self.name.editingFinished.connect(lambda: self._set("provider_model", self.name.text()))

        controls = row(self.choice, self.name, self.action, STRETCH, grows=self.name)
        words = column(column(self.title, self.detail, gap=1), self.bar, controls, gap=3)
        self.setLayout(row(at_top(self._glyph), words, gap=3, margins=3, grows=words))
        for part in (self.bar, self.action, self.name):
            part.hide()

    def showEvent(self, event: QShowEvent) -> None:
        events = self._engine.events
        self._listening = self._listening or [
            events.subscribe(Embedded, self._advance),
            events.subscribe(SettingsChanged, self._reload),
            events.subscribe(Changed, lambda _: self.bar.isVisible() or self._reload()),
        ]
        self._reload()

    def hideEvent(self, event: QHideEvent) -> None:
        while self._listening:
            self._listening.pop()()

    async def _load(self) -> None:
        self._state = await self._engine.recall.state()
        self._show()

    def _advance(self, step: Embedded) -> None:
        if step.total and self._state and self._state.indexing:
            self._state = replace(self._state, embedded=step.done, total=step.total)
            self._show()
        else:
            self._reload()

    def _show(self) -> None:
        if not (state := self._state):
            return
        title, detail, action = self._in_words(state)
        trouble = self._complaint or (not self._download and state.problem)
        self.title.say(title)
        self.detail.say(trouble or detail, "danger" if trouble else "muted")
        self._glyph.show_as(*(("alert", "danger") if trouble else ("search", "accent" if state.model else "muted")))
        self.action.rename(action)
        self.choice.choose(state.embeddings)
        self.name.setVisible(state.embeddings == "provider")
        if not self.name.isModified():
            self.name.setText(self._engine.settings.now.recall.provider_model)
            self.name.setCursorPosition(0)
        self.bar.setVisible(bool(self._download) or (state.indexing and state.embedded < state.total))
        if not self._download:
            self.bar.setValue(STEPS * state.embedded // (state.total or 1))

    def _in_words(self, state: State) -> tuple[str, str, str]:
        """The title, the detail, and what the button does."""
        if self._download:
            return "Downloading the built-in model…", "From Hugging Face. Words are searched meanwhile.", "Stop"
        if state.problem:
            return "Searching by words for now", "", "Try again"
        if state.embeddings == "off":
            return "Searching by words", "With a model, “pets” would also find “our kitten”.", ""
        if not state.model:
            offer = "A small model from Hugging Face lets “pets” find “our kitten”. It runs on this machine."
            return "Searching by words", offer, f"Download ({MEGABYTES} MB)"
        if state.indexing and state.embedded < state.total:
            return f"Indexing: {state.embedded:,} of {state.total:,}", "Search keeps working meanwhile.", ""
        where = "runs on this machine."
        if state.embeddings == "provider":
            where = "is sent your memories, conversations and searches."
        return "Searching by words and meaning", f"{one_line(state.model, width=40)} {where}", ""

    def _act(self) -> None:
        if not self.action.isVisible():
            return
        self._complaint = ""
        if running := self._download:
            # One that has not yet begun never reaches its own clean-up.
            running.cancel()
            self._download = None
        elif self._state and self._state.problem:
            self._jobs.attempt(self._index, self._complain)
        else:
            self.bar.setValue(0)
            self._download = self._jobs.attempt(self._fetch, self._complain)
        self._show()

    async def _fetch(self) -> None:
        try:
            await self._engine.recall.download(lambda share: self.bar.setValue(round(share * STEPS)))
        finally:
            if self._download is asyncio.current_task():
                self._download = None
        await self._index()

    async def _index(self) -> None:
        await self._engine.recall.catch_up(seconds=0)
        self._reload()

    def _set(self, setting: str, value: str) -> None:
        async def change() -> None:
            await self._engine.settings.change({f"recall.{setting}": value})
            self.name.setModified(False)
            await self._index()

        self._complaint = ""
        if value != getattr(self._engine.settings.now.recall, setting):
            self._jobs.attempt(change, self._complain)
        self._reload()

    def _complain(self, error: KithError) -> None:
        self._complaint = without_path(str(error))
        self._show()
