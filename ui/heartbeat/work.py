"""The dialog that sets the current work."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QLineEdit

from app.base.errors import KithError
from app.sources.work import CurrentWork, Signals
from ui.jobs import Job
from ui.widgets.basic import Button, Label
from ui.widgets.form import Field
from ui.widgets.layout import STRETCH, column, needed_height, row

WIDTH = 440
PURPOSE = "If it has no update for a day, Kith mentions it once. Saving it again counts as an update."


class WorkDialog(QDialog):
    def __init__(self, signals: Signals, attempt: Callable[[Job], None]) -> None:
        super().__init__()
        self.setWindowTitle("Current work")
        self.setMinimumWidth(WIDTH)
        self._signals = signals
        self._title, self._phase = QLineEdit(), QLineEdit(placeholderText="Optional, such as drafting")
        self._field = Field("What are you working on?", self._title)
        save = Button("Save", lambda: attempt(self._save), look="primary")
        save.setDefault(True)
        fields = (self._field, Field("Phase", self._phase), Label(PURPOSE, tone="muted", size="small", wraps=True))
        self.setLayout(column(*fields, row(STRETCH, Button("Cancel", self.reject), save), gap=3, margins=5))

    def fill(self, work: CurrentWork | None) -> None:
        self._title.setText(work.title if work else "")
        self._phase.setText(work.phase if work else "")
        self._title.selectAll()
        self._title.setFocus()
        self._complain("")

    async def _save(self) -> None:
        try:
            await self._signals.set_work(self._title.text(), self._phase.text())
        except KithError as error:
            self._complain(error.title)
        else:
            self.accept()

    def _complain(self, text: str) -> None:
        self._field.complain(text)
        self.resize(WIDTH, needed_height(self, WIDTH))
