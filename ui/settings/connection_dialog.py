"""A dialog that tests a connection and then saves it. It keeps its input if that fails."""

import asyncio

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from app.base.errors import KithError
from ui.settings.tab import Status
from ui.widgets.basic import Button
from ui.widgets.bounded import Bounded
from ui.widgets.layout import STRETCH, Part, column, row
from ui.window.desk import Desk

WIDTH = 560


class ConnectionDialog(QDialog):
    def __init__(self, desk: Desk, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(WIDTH)
        self.resize(WIDTH, 1)
        self._desk, self._writing = desk, False
        self._job: asyncio.Task[None] | None = None
        QShortcut(QKeySequence("Ctrl+Return"), self, self._save)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._body.findChildren(QLineEdit)[0].setFocus()

    def reject(self) -> None:
        """Ends a test or a sign-in. What is being saved already is finished first."""
        if not self._writing:
            if self._job:
                self._job.cancel()
            super().reject()

    def _lay_out(self, form: Part, verb: str, *above_status: QWidget) -> None:
        self._status, self._confirm = Status(), Button(verb, self._save, look="primary")
        self._confirm.setDefault(True)
        self._body = Bounded(column(form, STRETCH, gap=0, margins=(5, 5, 5, 0)))
        buttons = row(STRETCH, Button("Cancel", self.reject), self._confirm)
        below = column(*above_status, self._status, buttons, gap=3, margins=(5, 3, 5, 5))
        self.setLayout(column(self._body, below, gap=0, grows=self._body))
        self._body.grow_window()

    async def _test_and_save(self) -> None:
        """Accepts the dialog, or raises `KithError`."""
        raise NotImplementedError

    def _save(self) -> None:
        if not self._job:
            self._job = self._desk.jobs.attempt(self._test_and_save, self._complain)

    def _wait(self, text: str) -> None:
        self._set_busy(True)
        self._status.wait(text)
        self._body.grow_window()

    def _saving(self) -> None:
        self._writing = True
        self._wait("Saving…")

    def _complain(self, error: KithError) -> None:
        self._job, self._writing = None, False
        self._set_busy(False)
        self._status.complain(KithError(f"Not saved. {error.title}", error.remedy))
        self._body.grow_window()

    def _set_busy(self, busy: bool) -> None:
        self._confirm.setEnabled(not busy)
        for line in self._body.findChildren(QLineEdit):
            line.setReadOnly(busy)
