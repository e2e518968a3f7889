"""A model's reply in quick-ask, whose widgets are loaded only once a model is asked."""

import asyncio
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from app.conversation.reply import Reply
from app.engine import Engine
from app.memory.turn import Turn
from ui.chat.changes import Changes
from ui.jobs import Complain, Jobs
from ui.theme.tokens import GRID
from ui.widgets.layout import column

if TYPE_CHECKING:
    from ui.chat.actions import Actions
    from ui.chat.transcript import Transcript

LEAST_HEIGHT = 16 * GRID


class Answer(QWidget):
    changed = Signal()
    """Its height, or whether it is under way."""
    decided = Signal()
    went_on = Signal(str)
    """With what was said after an approval."""
    window_wanted = Signal(str)

    def __init__(self, engine: Engine, jobs: Jobs, changes: Changes, complain: Complain) -> None:
        super().__init__()
        self._engine, self._jobs, self._changes, self._complain = engine, jobs, changes, complain
        self.turn: Turn | None = None
        """The first of the reply that is on show."""
        self.transcript: Transcript | None = None
        self._actions: Actions | None = None
        self._column = column(margins=(2, 0, 1, 0))
        self.setLayout(self._column)

    @property
    def busy(self) -> bool:
        return bool(self.turn and self.transcript and self.transcript.busy)

    @property
    def waits(self) -> bool:
        return bool(self.turn and self.transcript and self.transcript.cards)

    @property
    def needed_height(self) -> int:
        return max(self.transcript.needed_height if self.transcript else 0, LEAST_HEIGHT)

    async def prepare(self) -> "Transcript":
        await asyncio.to_thread(import_module, "ui.chat.transcript")
        from ui.chat.actions import Actions
        from ui.chat.transcript import Transcript

        if self.transcript is None:
            self._actions = Actions(self._engine, self._jobs, self._changes, self.window_wanted.emit, self._complain)
            self._actions.decided.connect(self.decided)
            self._actions.went_on.connect(lambda decision: self.went_on.emit(decision.sequel.reply))
            self.transcript = Transcript(self._actions, alone=True)
            self.transcript.grown.connect(self.changed)
            self.transcript.loaded.connect(self.changed)
            self._column.addWidget(self.transcript)
        return self.transcript

    def show_reply(self, turn: Turn) -> None:
        async def show() -> None:
            transcript = await self.prepare()
            if self.turn is turn:
                transcript.open_exchange(turn)
                self.show()

        self.turn = turn
        self._jobs.attempt(show, self._complain)

    def refresh(self) -> None:
        if self.turn and self.transcript:
            self.transcript.reload()

    def note(self, reply: Reply) -> None:
        (self._actions or self._changes).note(reply)

    def hush(self) -> None:
        if self._actions:
            self._actions.hush()

    def clear(self) -> None:
        self.turn = None
        self.hide()
