"""The dialog that tests a chat app's account and then saves it. It keeps its input if that fails."""

import asyncio
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from app.base import keychain
from app.base.errors import BadInput, KithError
from app.conversation.bridges.parts import App
from ui.settings.tab import Status
from ui.widgets.basic import Button, Label
from ui.widgets.bounded import Bounded
from ui.widgets.form import Field, side_by_side
from ui.widgets.layout import STRETCH, Part, column, row
from ui.window.desk import Desk

if TYPE_CHECKING:
    from app.conversation.bridges.setup import Standing

WIDTH = 560
_HOW = {
    "telegram": "In Telegram, send /newbot to @BotFather and choose a name. It answers with the bot's token.",
    "matrix": "Register an account for Kith, apart from your own. Its password is used once and is not kept.",
}


class ChatAppDialog(QDialog):
    def __init__(self, desk: Desk, parent: QWidget, app: App, standing: "Standing | None") -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        editing = standing if standing and standing.status != "off" else None
        self.setWindowTitle(f"{'Edit' if editing else 'Set up'} {app.title()}")
        self.setMinimumWidth(WIDTH)
        self.resize(WIDTH, 1)
        self._desk, self._app = desk, app
        self._job: asyncio.Task[None] | None = None
        self._server = QLineEdit(editing.server if editing else "")
        self._user = QLineEdit(editing.account if editing else "", placeholderText="@kith:example.org")
        self._password, self._token = (QLineEdit(echoMode=QLineEdit.EchoMode.Password) for _ in range(2))
        found = keychain.in_environment(app)
        self._token.setPlaceholderText(f"Taken from {found.source}" if found else "As it is" if editing else "")
        self._status, self._confirm = Status(), Button("Test and save", self._save, look="primary")
        self._confirm.setDefault(True)
        form = column(Label(_HOW[app], tone="muted", wraps=True), *self._fields(), gap=3)
        self._body = Bounded(column(form, STRETCH, gap=0, margins=(5, 5, 5, 0)))
        buttons = row(STRETCH, Button("Cancel", self.reject), self._confirm)
        below = column(self._status, buttons, gap=3, margins=(5, 3, 5, 5))
        self.setLayout(column(self._body, below, gap=0, grows=self._body))
        self._body.grow_window()
        (self._token if app == "telegram" else self._user).setFocus()

    def reject(self) -> None:
        if self._job:
            self._job.cancel()
        super().reject()

    def _fields(self) -> list[Part]:
        if self._app == "telegram":
            return [Field("Bot token", self._token, "It is kept in your system's keyring.")]
        self._server.setPlaceholderText("From the end of the account's name")
        return [
            side_by_side(Field("Kith's account", self._user), Field("Password", self._password)),
            Field("Homeserver", self._server),
            Field("Access token", self._token, "In place of a password, for an account that signs in on a web page."),
        ]

    def _save(self) -> None:
        if not self._job:
            self._job = self._desk.jobs.attempt(self._test_and_save, self._complain)

    async def _test_and_save(self) -> None:
        user, password, token = self._user.text(), self._password.text(), self._token.text().strip()
        if password and token:
            raise BadInput("Give the password or an access token, not both.")
        if not (password or token or self._token.placeholderText()):
            raise BadInput("The token is missing." if self._app == "telegram" else "The password is missing.")
        self._set_busy(True)
        self._status.wait("Testing the connection…")
        self._body.grow_window()
        setup = await self._desk.engine.bridges.loaded_setup()
        saved = await setup.add(self._app, server=self._server.text(), token=token, user=user, password=password)
        self._desk.did(f"Saved. On {self._app.title()}, Kith is {saved.account}.", None)
        self.accept()

    def _complain(self, error: KithError) -> None:
        self._job = None
        self._set_busy(False)
        self._status.complain(KithError(f"Not saved. {error.title}", error.remedy))
        self._body.grow_window()

    def _set_busy(self, busy: bool) -> None:
        self._confirm.setEnabled(not busy)
        for line in self.findChildren(QLineEdit):
            line.setReadOnly(busy)
