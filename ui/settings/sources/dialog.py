"""The dialog that adds or edits a source, and shows a sign-in's code."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QWidget

from app.base.errors import KithError
from app.sources.microsoft.signing import Code
from ui.settings.connection_dialog import ConnectionDialog
from ui.settings.sources.form import Form
from ui.widgets.basic import Button, Label, Panel
from ui.widgets.layout import column, row
from ui.window.desk import Desk


class SourceDialog(ConnectionDialog):
    def __init__(self, desk: Desk, parent: QWidget, form: Form, *, editing: str = "") -> None:
        """`editing` is the name of a source that exists."""
        super().__init__(desk, parent, f"Edit {editing}" if editing else form.title)
        self._form, self._editing, self._page = form, bool(editing), ""
        self._code, self._where = Label(size="title", strong=True), Label(tone="muted", wraps=True)
        self._code.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._card, self._open = Panel(), Button("Copy and open", self._open_page, look="primary")
        words = column(self._code, self._where, gap=0)
        self._card.setLayout(row(words, self._open, gap=3, margins=3, grows=words))
        self._card.hide()
        self._lay_out(form, "Save" if editing else form.verb, self._card)

    async def _test_and_save(self) -> None:
        draft = self._form.draft()
        self._wait("Testing the connection…")
        found = await self._desk.engine.sources.setup.save(draft, self._show_code, self._saving)
        self._desk.did(f"{'Saved' if self._editing else 'Added'}. {found}".strip(), None)
        self.accept()

    def _show_code(self, code: Code) -> None:
        self._page = code.page
        self._code.say(code.code)
        self._where.say(f"Enter this code at {code.page.removeprefix('https://')}")
        self._card.show()
        self._open.setFocus()
        self._wait("Waiting for you to sign in…")

    def _open_page(self) -> None:
        QGuiApplication.clipboard().setText(self._code.text())
        QDesktopServices.openUrl(QUrl(self._page))

    def _saving(self) -> None:
        self._card.hide()
        super()._saving()

    def _complain(self, error: KithError) -> None:
        self._card.hide()
        super()._complain(error)
