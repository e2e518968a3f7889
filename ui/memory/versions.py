"""A memory's history, and the way back to any version in it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from app.base.errors import KithError, NotFound
from app.base.events import Changed
from app.memory.memory import Memory
from ui.memory.faces import version_face
from ui.memory.listing import FORGET_KEYS, OPEN_KEYS
from ui.widgets.basic import Button, Label
from ui.widgets.layout import STRETCH, column, row
from ui.widgets.reader import Reader
from ui.widgets.rows.model import Batch, Group, Verb
from ui.widgets.rows.view import Rows
from ui.window.desk import Desk

SIZE = (560, 340)
HINT = "What a memory took the place of stays here, and can be restored."


class Versions(QDialog):
    def __init__(self, desk: Desk, parent: QWidget, memory_id: str, forget: Callable[[QWidget, Memory], None]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("History of a memory")
        self.resize(*SIZE)
        self._desk, self._keeping, self._ids = desk, desk.engine.memories.keeping, [memory_id]
        self._open = True
        self._note = Label(HINT, tone="muted", wraps=True)
        context = desk.engine.here.context
        self.rows = Rows("Versions", self._fetch, lambda each: version_face(each, context()), desk.jobs, self._complain)
        read = Verb[Memory]("Show in full", "more", OPEN_KEYS, self._read)
        verbs = [
            Verb[Memory]("Restore", "undo", ("Ctrl+R",), partial(self._restore, beside=False), _is_old, inline=True),
            Verb[Memory](
                "Restore, and keep both", "plus", ("Ctrl+B",), partial(self._restore, beside=True), _is_old, inline=True
            ),
            read,
            Verb[Memory]("Forget this version…", "erase", FORGET_KEYS, partial(forget, self), _is_old, inline=True),
        ]
        self.rows.offer(verbs, opens=read)
        self._restore_button = Button("Restore", self._restore_chosen, icon="undo")
        self.rows.selectionModel().currentChanged.connect(self._offer_restoring)
        self.rows.loaded.connect(self._offer_restoring)
        buttons = row(self._restore_button, STRETCH, Button("Close", self.accept), margins=(3, 0))
        self.setLayout(
            column(row(self._note, margins=(3, 0)), self.rows, buttons, gap=3, margins=(2, 5), grows=self.rows)
        )
        self._unsubscribe = desk.engine.events.subscribe(Changed, lambda _: self.rows.reload())
        self.rows.enter()

    def done(self, result: int) -> None:
        if self._open:
            self._open = False
            self._unsubscribe()
        super().done(result)

    async def _fetch(self, offset: int, limit: int) -> Batch[Memory]:
        """The version that it was opened for may have been forgotten since."""
        if not (left := await self._keeping.named(self._ids)):
            raise NotFound("That memory has been forgotten.")
        versions = await self._keeping.history(left[0].id)
        self._ids = [each.id for each in versions]
        return Batch([Group("", len(versions))], versions[offset : offset + limit])

    @property
    def _chosen(self) -> Memory | None:
        return self.rows.content.item(self.rows.currentIndex().row())

    def _offer_restoring(self) -> None:
        self._restore_button.setEnabled(self._chosen is not None and _is_old(self._chosen))

    def _restore_chosen(self) -> None:
        if self._chosen:
            self._restore(self._chosen, beside=False)

    def _read(self, memory: Memory) -> None:
        reader = Reader(self, "Memory", memory.text, memory.rationale and f"Why: {memory.rationale}")
        if _is_old(memory):
            reader.offer("Restore", partial(self._restore, memory, beside=False))
        reader.open()

    def _restore(self, memory: Memory, *, beside: bool) -> None:
        async def restore() -> None:
            await self._keeping.restore(memory.id, beside=beside)
            self._note.say("Restored.", "good")

        self._desk.jobs.attempt(restore, self._complain)

    def _complain(self, error: KithError) -> None:
        self._note.say(str(error), "danger")


def _is_old(memory: Memory) -> bool:
    return memory.superseded_by is not None
