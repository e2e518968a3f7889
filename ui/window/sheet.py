"""A dialog over the main window that saves one change, and keeps its input if that fails."""

from collections.abc import Awaitable, Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QLayout, QWidget

from app.base.errors import KithError
from app.schedule.change import Change
from ui.widgets.basic import Button, Label
from ui.widgets.bounded import Bounded
from ui.widgets.layout import STRETCH, column, row
from ui.window.desk import Desk

Step = Callable[[], Awaitable[Change | str | None]]
"""It gives a task's change, which is reported with its Undo, or says what it did, or has reported that itself."""


class Sheet(QDialog):
    def __init__(self, desk: Desk, parent: QWidget, title: str, width: int) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(width)
        self.resize(width, 1)
        self.desk = desk
        self.error = Label(tone="danger", wraps=True)
        self.error.hide()
        self._saving = False

    def lay_out(self, body: QLayout, verb: str, save: Step, *, leave: str = "Cancel", for_good: bool = False) -> None:
        """What is `for_good` is laid out as `choose` does it: the way out comes last, and is the one for Enter."""
        self._operation = save
        answers = [(leave, self.reject), (verb, self.save)]
        other, usual = reversed(answers) if for_good else answers
        plain, default = Button(*other), Button(*usual, look="primary")
        default.setDefault(True)
        QShortcut(QKeySequence("Ctrl+Return"), self, self.save)
        buttons = row(STRETCH, plain, default)
        self._body = Bounded(column(body, STRETCH, gap=0, margins=(5, 5, 5, 0)))
        self.setLayout(
            column(self._body, column(self.error, buttons, gap=3, margins=(5, 3, 5, 5)), gap=0, grows=self._body)
        )
        if for_good:
            default.setFocus()

    def offer(self, body: QLayout, verb: str, step: Step, *, for_good: bool = False) -> None:
        self.lay_out(body, verb, step, for_good=for_good)
        self.grow()

    def grow(self) -> None:
        self._body.grow_window()

    def save(self) -> None:
        self.take(self._operation)

    def take(self, step: Step) -> None:
        async def save() -> None:
            try:
                if isinstance(done := await step(), str):
                    self.desk.did(done, None)
                elif done:
                    self.desk.report(done)
            finally:
                self._saving = False
            self.accept()

        if not self._saving:
            self._saving = True
            self.desk.jobs.attempt(save, self.complain)

    def reject(self) -> None:
        """A save that is under way needs the dialog for its answer."""
        if not self._saving:
            super().reject()

    def complain(self, error: KithError) -> None:
        self.error.say(str(error))
        self.grow()
