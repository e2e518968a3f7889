"""Adding or editing an MCP server. It is saved only once it has answered."""

import asyncio

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QWidget

from app.base import keychain
from app.base.errors import KithError
from app.base.sections.tools import MAX_SERVER_NAME, McpServer
from app.base.text import counted
from app.base.validation import BadField
from app.conversation.mcp.secrets import Sifted, secret_names, sifted
from app.conversation.mcp.snippet import as_typed, is_address, is_snippet, servers_in, typed_server
from ui.jobs import Job
from ui.settings.tab import Status
from ui.settings.tools.choice import ToolChoice
from ui.widgets.basic import Button
from ui.widgets.bounded import Bounded
from ui.widgets.controls import TextBox
from ui.widgets.form import Field, without_path
from ui.widgets.layout import STRETCH, column, row
from ui.window.desk import Desk
from ui.window.sheet import Sheet

WIDTH = 600
WAY_IN = "Command or address"
EXTRAS = "Variables or headers"


class ServerEditor(Sheet):
    def __init__(self, desk: Desk, parent: QWidget, server: McpServer | None) -> None:
        super().__init__(desk, parent, f"Edit {server.name}" if server else "Add an MCP server", WIDTH)
        self._mcp, self._before = desk.engine.mcp, server
        self._base = server
        """What the fields were filled from, for the settings that have no field."""
        self._waiting: list[McpServer] = []
        """The rest of a snippet that named several."""
        self._works = False
        self._job: asyncio.Task[None] | None = None

        self._way_in = TextBox(3, "uvx mcp-server-time\nhttps://example.org/mcp")
        self._name = QLineEdit(placeholderText="Chosen for you", maxLength=MAX_SERVER_NAME)
        self._extras = TextBox(3, "API_TOKEN=…")
        way_in = Field(WAY_IN, self._way_in, "Or paste the JSON from the server's README. A command runs as you.")
        extras = Field(EXTRAS, self._extras, "One on each line. A token goes to the keyring, not to the settings.")
        self._fields = {"name": Field("Name", self._name), "env": extras, "headers": extras}
        self._fields |= dict.fromkeys(("command", "args", "url"), way_in)
        self._status, self._tools = Status(), ToolChoice()
        self._skip = Button("Skip this one", self._next)
        self._confirm = Button("Test", self.save, look="primary")
        self._confirm.setDefault(True)
        QShortcut(QKeySequence("Ctrl+Return"), self, self.save)

        body = column(way_in, self._fields["name"], extras, self._status, self._tools, gap=3)
        self._body = Bounded(column(body, STRETCH, gap=0, margins=(5, 5, 5, 0)))
        buttons = row(self._skip, STRETCH, Button("Cancel", self.reject), self._confirm)
        self.setLayout(
            column(self._body, column(self.error, buttons, gap=3, margins=(5, 3, 5, 5)), gap=0, grows=self._body)
        )
        self._fill(server)
        self._way_in.textChanged.connect(self._typed)
        self._extras.textChanged.connect(self._untested)
        if server:
            self._attempt(self._recall)

    def save(self) -> None:
        if not self._job or self._job.done():
            self._attempt(self._store if self._works else self._test)

    def reject(self) -> None:
        if self._job and not self._saving:
            self._job.cancel()
        super().reject()

    def complain(self, error: KithError) -> None:
        self._status.setVisible(self._works)
        problems = error.problems.items() if isinstance(error, BadField) else ()
        beside = [(self._fields[path[0]], text) for path, text in problems if path and path[0] in self._fields]
        for field, text in beside:
            field.complain(without_path(text))
            self._reveal(field.error)
        self.error.say("" if beside else str(error))
        self.grow()

    def _reveal(self, part: QWidget) -> None:
        """On a small screen the dialog scrolls. The part has its place only at the next turn of the loop."""
        self.grow()
        QTimer.singleShot(0, self, lambda: self._body.ensureWidgetVisible(part))

    def _attempt(self, job: Job) -> None:
        self._take_back_complaints()
        self._job = self.desk.jobs.attempt(job, self.complain)

    def _take_back_complaints(self) -> None:
        self.error.say("")
        for field in self._fields.values():
            field.complain("")

    def _fill(self, server: McpServer | None) -> None:
        self._base = server
        if server:
            way_in, extras = as_typed(server)
            self._way_in.setPlainText(way_in)
            self._extras.setPlainText(extras)
            self._name.setText(server.name)
        if self._waiting:
            self.setWindowTitle(f"Add an MCP server ({len(self._waiting)} more to come)")
        elif not self._before:
            self.setWindowTitle("Add an MCP server")
        self._skip.setVisible(bool(self._waiting))
        self._untested()

    def _typed(self) -> None:
        self._untested()
        if is_snippet(text := self._way_in.toPlainText()):
            try:
                first, *self._waiting = servers_in(text)
            except KithError as error:
                self.complain(BadField({("command",): str(error)}))
            else:
                self._fill(first)

    def _untested(self) -> None:
        if self._job and not self._saving:
            self._job.cancel()
        self._works = False
        self._confirm.rename("Test")
        self._status.hide()
        self._tools.hide()
        self._take_back_complaints()
        remote = is_address(self._way_in.toPlainText())
        self._extras.setPlaceholderText("Authorization: Bearer …" if remote else "API_TOKEN=…")
        self.grow()

    def _entered(self, tools: list[str]) -> Sifted:
        typed = self._way_in.toPlainText(), self._extras.toPlainText()
        if is_snippet(typed[0]):
            servers_in(typed[0])
        kept = self._base.model_dump(include={"enabled", "timeout_seconds"}) if self._base else {}
        server = typed_server(self._name.text(), *typed, tools=tools, **kept)
        saved = self.desk.engine.settings.now.mcp_servers
        others = [each.name.lower() for each in saved if not self._before or each.name != self._before.name]
        self._name.setText(server.name)
        if server.name.lower() in others:
            raise BadField({("name",): "Another server has this name."})
        # A new token gets a new name, so that Undo brings the old one back.
        return sifted(server, taken=[name for each in saved for name in secret_names(each)])

    async def _recall(self) -> None:
        """A server that is known to work need not be started for a new name or another choice of tools."""
        for standing in await self._mcp.known():
            if self._before and standing.name == self._before.name and standing.checked_at and not standing.error:
                self._tools.offer(standing.tools, self._before.tools)
                self._passed(f"It has {counted(len(standing.tools), 'tool')}.")

    async def _test(self) -> None:
        entered = self._entered([])
        self._status.wait("Asking for its tools… A first start may have to download it.")
        self._reveal(self._status)
        standing = await self._mcp.test(entered.server, entered.secrets)
        if standing.error:
            raise KithError(standing.error)
        self._tools.offer(standing.tools, self._tools.ticked() or (self._base.tools if self._base else ()))
        kept = f"{counted(len(entered.secrets), 'token')} will go to the keyring." if entered.secrets else ""
        self._passed(f"It works, and has {counted(len(standing.tools), 'tool')}.", kept)

    def _passed(self, title: str, detail: str = "") -> None:
        self._works = True
        self._status.say(title, detail)
        self._confirm.rename("Save")
        self._reveal(self._status)

    async def _store(self) -> None:
        entered, before, mcp = self._entered(self._tools.as_setting()), self._before, self._mcp
        server = entered.server
        self._saving = True
        try:
            for name, value in entered.secrets.items():
                await _keep(name, value)
            await mcp.save(server, replacing=before.name if before else None)
        finally:
            self._saving = False
        if before:
            self.desk.did(f"Changed {server.name}.", lambda: mcp.save(before, replacing=server.name))
        else:
            self.desk.did(f"Added {server.name}.", lambda: mcp.remove(server.name))
        self._job = self._before = None
        self._next()

    def _next(self) -> None:
        if self._saving:
            return
        if self._waiting:
            self._tools.offer((), ())
            self._fill(self._waiting.pop(0))
        else:
            self.accept()


async def _keep(name: str, value: str) -> None:
    """With no keyring, the variable that its error names will do."""
    if (found := keychain.in_environment(name)) and found.value == value:
        return
    try:
        await keychain.store(name, value)
    except KithError as error:
        raise KithError(f"Not saved. {error.title}", error.remedy) from None
