"""The dialog that sets up a chat app's account."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit, QWidget

from app.base import keychain
from app.base.errors import BadInput
from app.conversation.bridges.parts import App
from ui.settings.connection_dialog import ConnectionDialog
from ui.widgets.basic import Label
from ui.widgets.form import Field, side_by_side
from ui.widgets.layout import Part, column
from ui.window.desk import Desk

if TYPE_CHECKING:
    from app.conversation.bridges.setup import Standing

_HOW = {
    "telegram": "In Telegram, send /newbot to @BotFather and choose a name. It answers with the bot's token.",
    "matrix": "Register an account for Kith, apart from your own. Its password is used once and is not kept.",
}


class ChatAppDialog(ConnectionDialog):
    def __init__(self, desk: Desk, parent: QWidget, app: App, standing: "Standing | None") -> None:
        editing = standing if standing and standing.status != "off" else None
        super().__init__(desk, parent, f"{'Edit' if editing else 'Set up'} {app.title()}")
        self._app = app
        self._server = QLineEdit(editing.server if editing else "")
        self._user = QLineEdit(editing.account if editing else "", placeholderText="@kith:example.org")
        self._password, self._token = (QLineEdit(echoMode=QLineEdit.EchoMode.Password) for _ in range(2))
        found = keychain.in_environment(app)
        self._token.setPlaceholderText(f"Taken from {found.source}" if found else "As it is" if editing else "")
        self._lay_out(column(Label(_HOW[app], tone="muted", wraps=True), *self._fields(), gap=3), "Test and save")

    def _fields(self) -> list[Part]:
        if self._app == "telegram":
            return [Field("Bot token", self._token, "It is kept in your system's keyring.")]
        self._server.setPlaceholderText("From the end of the account's name")
        return [
            side_by_side(Field("Kith's account", self._user), Field("Password", self._password)),
            Field("Homeserver", self._server),
            Field("Access token", self._token, "In place of a password, for an account that signs in on a web page."),
        ]

    async def _test_and_save(self) -> None:
        user, password, token = self._user.text(), self._password.text(), self._token.text().strip()
        if password and token:
            raise BadInput("Give the password or an access token, not both.")
        if not (password or token or self._token.placeholderText()):
            raise BadInput("The token is missing." if self._app == "telegram" else "The password is missing.")
        self._wait("Testing the connection…")
        setup = await self._desk.engine.bridges.loaded_setup()
        saved = await setup.add(self._app, server=self._server.text(), token=token, user=user, password=password)
        self._desk.did(f"Saved. On {self._app.title()}, Kith is {saved.account}.", None)
        self.accept()
