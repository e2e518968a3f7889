"""The dialog that tests a channel and then saves it. It keeps its input if that fails."""

import asyncio

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from app.base.errors import KithError
from app.base.text import quoted
from ui.settings.phone.forms import Form
from ui.settings.sources.dialog import WIDTH
from ui.settings.tab import Status
from ui.widgets.basic import Button
from ui.widgets.bounded import Bounded
from ui.widgets.layout import STRETCH, column, row
from ui.window.desk import Desk


class ChannelDialog(QDialog):
    def __init__(self, desk: Desk, parent: QWidget, form: Form) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(form.title)
        self.setMinimumWidth(WIDTH)
        self.resize(WIDTH, 1)
        self._desk, self._form, self._writing = desk, form, False
        self._job: asyncio.Task[None] | None = None
        self._status, self._confirm = Status(), Button("Test and add", self._save, look="primary")
        self._confirm.setDefault(True)
        QShortcut(QKeySequence("Ctrl+Return"), self, self._save)
        self._body = Bounded(column(form, STRETCH, gap=0, margins=(5, 5, 5, 0)))
        buttons = row(STRETCH, Button("Cancel", self.reject), self._confirm)
        self.setLayout(column(self._body, column(self._status, buttons, gap=3, margins=(5, 3, 5, 5)), grows=self._body))
        self._body.grow_window()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._form.findChildren(QLineEdit)[0].setFocus()

    def reject(self) -> None:
        """Ends a test. What is being saved already is finished first."""
        if not self._writing:
            if self._job:
                self._job.cancel()
            super().reject()

    def _save(self) -> None:
        if not self._job:
            self._job = self._desk.jobs.attempt(self._test_and_save, self._complain)

    async def _test_and_save(self) -> None:
        draft = self._form.draft()
        self._wait("Sending a test message…")
        entry = await self._desk.engine.phone.setup.add(draft, lambda: self._wait("Saving…", writing=True))
        self._desk.did(f"Added {quoted(entry.name)}, and sent it a test message.", None)
        self.accept()

    def _wait(self, text: str, *, writing: bool = False) -> None:
        self._writing = writing
        self._confirm.setEnabled(False)
        self._status.wait(text)
        self._body.grow_window()

    def _complain(self, error: KithError) -> None:
        self._job, self._writing = None, False
        self._confirm.setEnabled(True)
        self._status.complain(KithError(f"Not saved. {error.title}", error.remedy))
        self._body.grow_window()
