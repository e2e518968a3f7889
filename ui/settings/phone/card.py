"""One outgoing channel: how it stands, and what can be done with it."""

from PySide6.QtWidgets import QCheckBox, QWidget

from app.base.errors import KithError
from app.base.text import counted, quoted
from app.delivery.phone.setup import Standing
from app.when.grammar.channels import BRANDS
from ui.settings.phone.forms import AHEAD_MEANS, HAND_AHEAD
from ui.settings.tab import Status
from ui.widgets.basic import Button, Glyph, Label, Panel, capitalised
from ui.widgets.choice import choose
from ui.widgets.layout import at_top, column, row
from ui.window.desk import Desk

_ICONS = {"ntfy": "bell", "email": "mail"}


class ChannelCard(Panel):
    def __init__(self, desk: Desk, parent: QWidget, standing: Standing) -> None:
        super().__init__()
        self.setParent(parent)
        self._desk, self._setup, self._standing = desk, desk.engine.phone.setup, standing
        self._testing, self._failure, name = False, "", standing.name
        self._glyph, self._status = Glyph("chat", "accent"), Status()
        self._summary = Label(tone="muted", size="small", wraps=True)
        self._follows, self._ahead = QCheckBox("Reminders follow me here"), QCheckBox(HAND_AHEAD)
        self._follows.setAccessibleName(f"Reminders follow me to {name}")
        self._ahead.setAccessibleName(f"Hand must-do reminders to {name} ahead of time")
        self._ahead.setToolTip(AHEAD_MEANS)
        self._follows.clicked.connect(lambda on: self._change(follows=on))
        self._ahead.clicked.connect(lambda on: self._change(hand_ahead=on))
        test = Button("Test", self._test)
        test.setAccessibleName(f"Test {name}")
        remove = Button(
            "",
            lambda: desk.jobs.attempt(self._remove, desk.complain),
            look="quiet",
            icon="close",
            name=f"Remove {name}",
        )
        words = column(Label(name, strong=True, wraps=True), self._summary, gap=0)
        top = row(words, at_top(test), at_top(remove), gap=1, grows=words)
        body = column(top, self._status, column(self._follows, self._ahead), gap=3)
        self.setLayout(row(at_top(self._glyph), body, gap=3, margins=3, grows=body))

    def show_standing(self, standing: Standing) -> None:
        self._standing, service = standing, standing.service
        self._glyph.show_as(_ICONS.get(service, "chat"), "accent")
        facts = [f"{BRANDS.get(service, capitalised(service))}, through Apprise" if standing.kind != "ntfy" else "Push"]
        facts += [f"Holds {counted(standing.handed, 'reminder')} for later"] * bool(standing.handed)
        self._summary.say(" · ".join(facts))
        self._follows.setChecked(standing.follows)
        self._ahead.setChecked(standing.hand_ahead)
        self._ahead.setVisible(standing.kind == "ntfy")
        if standing.failure != self._failure and not self._testing:
            self._status.complain(KithError(standing.failure, standing.remedy))
        self._failure = standing.failure

    def _test(self) -> None:
        async def test() -> None:
            try:
                [tested] = await self._setup.test(self._standing.name)
            finally:
                self._testing = False
            if tested.failure:
                raise KithError(tested.failure, tested.remedy)
            self._failure = ""
            self._status.say("Sent. It should be there in a moment.")

        if not self._testing:
            self._testing = True
            self._status.wait("Sending a test message…")
            self._desk.jobs.attempt(test, self._status.complain)

    def _change(self, **switches: bool) -> None:
        def complain(error: KithError) -> None:
            self.show_standing(self._standing)
            self._status.complain(KithError(f"Not changed. {error.title}", error.remedy))

        self._desk.jobs.attempt(lambda: self._setup.change(self._standing.name, **switches), complain)

    async def _remove(self) -> None:
        name, desk, setup = self._standing.name, self._desk, self._setup
        detail = "Kith forgets its address. Tasks that name it still ring on the desktop."
        if (
            await choose("Remove", f"Remove {quoted(name)}?", detail, "Remove", "Keep it", parent=self.window())
            == "Remove"
        ):
            if (removed := await setup.remove(name)).failure:
                raise KithError(f"Removed {quoted(name)}. {removed.failure}", removed.remedy)
            desk.did(f"Removed {quoted(name)}.", None)
