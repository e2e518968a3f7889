"""The dialog that tests a source and then saves it. It keeps its input if that fails."""

import asyncio

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from app.base.errors import KithError
from app.sources.microsoft.signing import Code
from ui.settings.sources.form import Form
from ui.settings.tab import Status
from ui.widgets.basic import Button, Label, Panel
from ui.widgets.bounded import Bounded
from ui.widgets.layout import STRETCH, column, row
from ui.window.desk import Desk

WIDTH = 560


class SourceDialog(QDialog):
    def __init__(self, desk: Desk, parent: QWidget, form: Form, *, editing: str = "") -> None:
        """`editing` is the name of a source that exists."""
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(f"Edit {editing}" if editing else form.title)
        self.setMinimumWidth(WIDTH)
        self.resize(WIDTH, 1)
        self._desk, self._form, self._editing = desk, form, bool(editing)
        self._job: asyncio.Task[None] | None = None
        self._writing, self._page = False, ""
        self._status, self._code, self._where = (
            Status(),
            Label(size="title", strong=True),
            Label(tone="muted", wraps=True),
        )
        self._code.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._card, self._open = Panel(), Button("Copy and open", self._open_page, look="primary")
        words = column(self._code, self._where, gap=0)
        self._card.setLayout(row(words, self._open, gap=3, margins=3, grows=words))
        self._confirm = Button("Save" if editing else form.verb, self._save, look="primary")
        self._confirm.setDefault(True)
        QShortcut(QKeySequence("Ctrl+Return"), self, self._save)
        buttons = row(STRETCH, Button("Cancel", self.reject), self._confirm)
        self._body = Bounded(column(form, STRETCH, gap=0, margins=(5, 5, 5, 0)))
        below = column(self._card, self._status, buttons, gap=3, margins=(5, 3, 5, 5))
        self.setLayout(column(self._body, below, gap=0, grows=self._body))
        self._card.hide()
        self._body.grow_window()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._form.findChildren(QLineEdit)[0].setFocus()

    def reject(self) -> None:
        """Ends a test or a sign-in. What is being saved already is finished first."""
        if not self._writing:
            if self._job:
                self._job.cancel()
            super().reject()

    def _save(self) -> None:
        if not self._job:
            self._job = self._desk.jobs.attempt(self._test_and_save, self._complain)

    async def _test_and_save(self) -> None:
        draft = self._form.draft()
        self._set_busy(True)
        self._say("Testing the connection…")
        found = await self._desk.engine.sources.setup.save(draft, self._show_code, self._saving)
        self._desk.did(f"{'Saved' if self._editing else 'Added'}. {found}".strip(), None)
        self.accept()

    def _show_code(self, code: Code) -> None:
        self._page = code.page
        self._code.say(code.code)
        self._where.say(f"Enter this code at {code.page.removeprefix('https://')}")
        self._card.show()
        self._open.setFocus()
        self._say("Waiting for you to sign in…")

    def _open_page(self) -> None:
        QGuiApplication.clipboard().setText(self._code.text())
        QDesktopServices.openUrl(QUrl(self._page))

    def _saving(self) -> None:
        self._writing = True
        self._card.hide()
        self._say("Saving…")

    def _complain(self, error: KithError) -> None:
        self._job, self._writing = None, False
        self._card.hide()
        self._set_busy(False)
        self._status.complain(KithError(f"Not saved. {error.title}", error.remedy))
        self._body.grow_window()

    def _set_busy(self, busy: bool) -> None:
        self._confirm.setEnabled(not busy)
        for line in self._form.findChildren(QLineEdit):
            line.setReadOnly(busy)

    def _say(self, text: str) -> None:
        self._status.wait(text)
        self._body.grow_window()
