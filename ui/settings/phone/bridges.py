"""Telegram and Matrix: a card for each, which sets it up, pairs, tests and removes it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from app.base.errors import KithError
from app.base.text import one_line
from app.conversation.bridges.parts import APPS, App
from ui.jobs import Job
from ui.settings.phone.bridges_dialog import ChatAppDialog
from ui.settings.tab import Status, note
from ui.widgets.basic import Button, Glyph, Label, Panel
from ui.widgets.choice import choose
from ui.widgets.form import group
from ui.widgets.layout import STRETCH, at_top, column, holding, row
from ui.window.desk import Desk

if TYPE_CHECKING:
    from app.conversation.bridges.setup import Code, Standing

ABOUT = (
    "Write to Kith from your phone, and answer reminders and approvals there. It listens only to you. "
    "Neither app is end-to-end encrypted here, so its server can read what is said."
)
_OFFERS = {"telegram": "Through a bot of your own", "matrix": "Through an account on any homeserver"}
_STATUS = {"online": "Connected", "offline": "Trying again", "refused": "Stopped"}


class ChatApps(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.cards = {app: AppCard(desk, self, app) for app in APPS}
        self._reload = desk.jobs.repeatable(self._load, desk.complain)
        self.setLayout(group("Chat apps", note(ABOUT), *self.cards.values()))

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        """The settings or the stored data may have changed."""
        if self.isVisible():
            self._reload()

    async def _load(self) -> None:
        for standing in await (await self._desk.engine.bridges.loaded_setup()).standing():
            self.cards[standing.app].show_standing(standing)


class AppCard(Panel):
    def __init__(self, desk: Desk, parent: ChatApps, app: App) -> None:
        super().__init__()
        self.setParent(parent)
        self._desk, self._app, self._refresh = desk, app, parent.refresh
        self._standing: Standing | None = None
        self._code: Code | None = None
        self._busy, name = False, app.title()
        self._summary = Label(_OFFERS[app], tone="muted", size="small", wraps=True)
        self._trouble, self._outcome = Status(), Status()
        self._set_up = Button("Set up…", self._edit, name=f"Set up {name}")
        self._test = Button("Test", lambda: self._do(self._try), name=f"Test {name}")
        self._pair = Button("Pair", lambda: self._do(self._new_code), look="primary", name=f"Pair {name}")
        self._again = Button("Pair again", lambda: self._do(self._new_code), name=f"Pair {name} again")
        self._tools = (
            Button("", self._edit, look="quiet", icon="edit", name=f"Edit {name}"),
            Button("", lambda: self._do(self._remove), look="quiet", icon="close", name=f"Remove {name}"),
        )
        self._mend = Button("Sign in…", self._edit, look="primary", name=f"Sign in to {name} again")
        self._digits, self._where = Label(size="title", strong=True), Label(tone="muted", size="small", wraps=True)
        self._digits.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._well, code = Panel("well"), column(self._digits, self._where, gap=0)
        self._go = Button("Open", self._open, name=f"Copy the code and open {name}")
        self._well.setLayout(row(code, self._go, gap=3, margins=3, grows=code))
        words = column(Label(name, strong=True), self._summary, gap=0)
        top = row(words, *map(at_top, (self._set_up, *self._tools)), gap=0, grows=words)
        self._actions = holding(row(self._mend, self._pair, self._again, self._test, STRETCH))
        body = column(top, self._trouble, self._well, self._actions, self._outcome, gap=3)
        self.setLayout(row(at_top(Glyph("chat", "accent")), body, gap=3, margins=3, grows=body))
        for each in (self._actions, self._well, *self._tools):
            each.hide()

    def show_standing(self, standing: "Standing") -> None:
        before, self._standing = self._standing, standing
        on, paired = standing.status != "off", bool(standing.owner)
        if self._code and standing.code_until != self._code.expires_at and before and before.code_until:
            self._code = None
            if on and not paired:
                self._outcome.say("That code can no longer be used.", icon="alert", tone="caution")
        facts = (
            _STATUS.get(standing.status, "Connecting…"),
            standing.account,
            f"Paired with {one_line(standing.owner, width=60)}" if paired else "Not paired yet",
        )
        self._summary.say(" · ".join(filter(None, facts)) if on else _OFFERS[self._app])
        refused = standing.status == "refused"
        remedy = "Kith waits for you, and does not keep trying." if refused else standing.remedy
        self._trouble.complain(KithError(standing.problem, remedy), "danger" if refused else "caution")
        self._mend.setVisible(refused)
        self._set_up.setVisible(not on)
        self._pair.setVisible(not (paired or refused or self._code))
        self._again.setVisible(paired and not (refused or self._code))
        for each in (self._actions, *self._tools):
            each.setVisible(on)
        appears = self._code is not None and self._well.isHidden()
        self._well.setVisible(self._code is not None)
        if appears:
            self._go.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A code makes the card grow past the end of the page, which can scroll there only once it is laid out."""
        super().resizeEvent(event)
        QTimer.singleShot(0, self, self._reveal_code)

    def _reveal_code(self) -> None:
        if self._code and self.window().focusWidget() is self._go:
            for pane in self.window().findChildren(QScrollArea):
                if pane.isAncestorOf(self):
                    pane.ensureWidgetVisible(self)

    def _edit(self) -> None:
        dialog = ChatAppDialog(self._desk, self.window(), self._app, self._standing)
        dialog.accepted.connect(lambda: self._do(self._saved))
        dialog.open()

    def _do(self, job: Job) -> None:
        async def alone() -> None:
            try:
                await job()
            finally:
                self._busy = False
                self._refresh()

        if not self._busy:
            self._busy = True
            self._outcome.say("")
            self._desk.jobs.attempt(alone, self._complain)

    def _complain(self, error: KithError) -> None:
        known = self._standing and self._standing.problem == error.title
        self._outcome.complain(KithError("It still fails.", error.remedy) if known else error)

    async def _saved(self) -> None:
        if not next(x for x in await self._desk.engine.bridges.setup.standing() if x.app == self._app).owner:
            await self._new_code()

    async def _new_code(self) -> None:
        engine = self._desk.engine
        code = await engine.bridges.setup.pair(self._app)
        self._code, self._standing = code, None
        self._digits.say(code.code)
        until = code.expires_at.astimezone(engine.clock.zone())
        self._where.say(f"Send this code to {code.account} in a direct chat, by {until:%H:%M}.")

    async def _try(self) -> None:
        self._outcome.wait("Testing…")
        self._outcome.say(await self._desk.engine.bridges.setup.test(self._app))

    async def _remove(self) -> None:
        name = self._app.title()
        detail = "Kith forgets the token and who is paired. The account itself is not touched."
        if await choose("Remove", f"Remove {name}?", detail, "Remove", "Keep it", parent=self.window()) == "Remove":
            await self._desk.engine.bridges.setup.remove(self._app)
            self._code = None
            self._desk.did(f"Removed {name}.", None)

    def _open(self) -> None:
        if self._code:
            QGuiApplication.clipboard().setText(self._code.code)
            QDesktopServices.openUrl(QUrl(self._code.link))
