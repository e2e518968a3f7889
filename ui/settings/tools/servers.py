"""The list of MCP servers, each a card that says how it stands."""

from collections.abc import Awaitable, Callable

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QWidget

from app.base.sections.tools import McpServer
from app.base.text import counted, one_line
from app.conversation.mcp.standing import Standing
from ui.settings.tab import Status, note
from ui.widgets.basic import Button, Label, Panel, key_name
from ui.widgets.layout import STRETCH, column, row
from ui.window.desk import Desk

ADD_KEYS = "Ctrl+Shift+N"
TOOLS_WIDTH = 200
PURPOSE = (
    "An MCP server gives your assistant more tools, such as your notes or your smart home. "
    "Kith starts one only when it is needed, and by default asks you before a tool is used."
)


class Servers(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self._cards: dict[str, Card] = {}
        self._list = column()
        self._add = Button("Add a server", lambda: self.edit(None), icon="plus")
        self._add.setToolTip(key_name(ADD_KEYS))
        QShortcut(QKeySequence(ADD_KEYS), self, self._add.click)
        self.refresh = desk.jobs.repeatable(self._show, desk.complain)
        self.setLayout(column(note(PURPOSE), self._list, row(self._add, STRETCH), gap=3))

    def edit(self, server: McpServer | None) -> None:
        from ui.settings.tools.editor import ServerEditor

        editor = ServerEditor(self.desk, self, server)
        editor.finished.connect(self.refresh)
        editor.open()

    def act(self, change: Callable[[], Awaitable[None]], said: str, undo: Callable[[], Awaitable[None]]) -> None:
        async def act() -> None:
            try:
                await change()
            finally:
                self.refresh()
            self.desk.did(said, undo)

        self.desk.jobs.attempt(act, self.desk.complain)

    async def _show(self) -> None:
        """A card stays for as long as its server does, and so does the keyboard on it."""
        engine = self.desk.engine
        servers, standings = engine.settings.now.mcp_servers, await engine.mcp.known()
        for name in self._cards.keys() - {each.name for each in servers}:
            card = self._cards.pop(name)
            if any(each.hasFocus() for each in card.controls):
                self._add.setFocus()
            self._list.removeWidget(card)
            card.hide()
            card.deleteLater()
        for place, (server, standing) in enumerate(zip(servers, standings, strict=True)):
            if server.name not in self._cards:
                self._cards[server.name] = Card(self, server)
            if self._list.indexOf(card := self._cards[server.name]) != place:
                self._list.insertWidget(place, card)
            card.show_as(server, standing)


class Card(Panel):
    def __init__(self, servers: Servers, server: McpServer) -> None:
        super().__init__()
        self._servers, self._server, self._mcp = servers, server, servers.desk.engine.mcp
        self._status, self._testing = Status(), False
        name = server.name
        self._switch = QCheckBox()
        self._switch.setAccessibleName(f"Use {name}")
        self._switch.setToolTip(f"Use {name}")
        self._switch.clicked.connect(self._turn)
        buttons = (
            Button("Test", self._test, look="quiet", name=f"Test {name}"),
            Button("", lambda: servers.edit(self._server), look="quiet", icon="edit", name=f"Edit {name}"),
            Button("", self._remove, look="quiet", icon="close", name=f"Remove {name}"),
        )
        self.controls = (self._switch, *buttons)
        title = Label(name, strong=True, wraps=True)
        top = row(self._switch, title, row(*buttons, gap=0), gap=0, grows=title)
        self.setLayout(column(top, self._status, gap=1, margins=(3, 2, 2, 3)))

    def show_as(self, server: McpServer, standing: Standing) -> None:
        self._server = server
        self._switch.setChecked(server.enabled)
        names = [each.name for each in standing.tools if each.offered]
        if self._testing:
            self._status.wait("Asking for its tools…")
        elif standing.error and server.enabled:
            self._status.say("It does not work", standing.error, icon="alert", tone="danger")
        elif not server.enabled:
            self._status.say("Switched off", standing.error or "", icon="pause", tone="muted")
        elif standing.checked_at is None:
            self._status.say("Not started yet", icon="question", tone="muted")
        else:
            share = f"{len(names)} of " if len(names) < len(standing.tools) else ""
            self._status.say(
                share + counted(len(standing.tools), "tool"), one_line(", ".join(names), width=TOOLS_WIDTH)
            )

    def _test(self) -> None:
        async def test() -> None:
            self._testing = True
            self._servers.refresh()
            try:
                standing = await self._mcp.test(self._server)
            finally:
                self._testing = False
                self._servers.refresh()
            if not standing.error:
                desk.did(f"{standing.name} works.", None)

        desk = self._servers.desk
        if not self._testing:
            desk.jobs.attempt(test, desk.complain)

    def _turn(self, on: bool) -> None:
        before, after = self._server, self._server.model_copy(update={"enabled": on})
        self._servers.act(
            lambda: self._mcp.save(after, replacing=before.name),
            f"Switched {before.name} {'on' if on else 'off'}.",
            lambda: self._mcp.save(before, replacing=before.name),
        )

    def _remove(self) -> None:
        server, names = self._server, [each.name for each in self._servers.desk.engine.settings.now.mcp_servers]
        place = names.index(server.name) if server.name in names else None
        self._servers.act(
            lambda: self._mcp.remove(server.name),
            f"Removed {server.name}.",
            lambda: self._mcp.save(server, place=place),
        )
