"""The wizard's last page, with what a newcomer may want to do next."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from app.base.zones import wall
from app.engine import Engine
from app.identity.interview import trial_reminder
from app.identity.manner import greeting
from app.identity.schema import Identity
from ui.desktop.autostart import set_start_at_login, starts_at_login
from ui.identity.download import Download
from ui.jobs import Complain, Jobs
from ui.theme.icons import MARK
from ui.theme.tokens import GRID
from ui.widgets.basic import Button, Glyph, Label
from ui.widgets.form import pane
from ui.widgets.layout import STRETCH, column, row


class Farewell:
    def __init__(
        self,
        engine: Engine,
        jobs: Jobs,
        complain: Complain,
        identity: Identity,
        download: Download | None,
        *,
        offer_model: Callable[[], None],
        offer_routines: Callable[[], None],
    ) -> None:
        self._engine, self._identity, context = engine, identity, engine.here.context()
        self._note = Label(tone="muted", size="small", wraps=True)
        words = (
            Label(f"{identity.core.name} is ready", size="title", strong=True, wraps=True),
            Label(f"“{greeting(identity, wall(context.now, context.zone).time())}”", tone="accent", wraps=True),
        )
        for label in (*words, self._note):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.at_login = QCheckBox("Start at login, so that reminders ring after a restart")
        self.at_login.setChecked(starts_at_login())
        self.at_login.clicked.connect(lambda on: jobs.attempt(lambda: self._set_at_login(on), complain))
        trial = Button("Send a test reminder", lambda: jobs.attempt(self._try, complain), icon="bell")
        self.model = Button("Connect a model", offer_model, icon="chat")
        buttons = row(STRETCH, trial, Button("Pick routines", offer_routines, icon="repeat"), self.model, STRETCH)
        offers = column(row(STRETCH, self.at_login, STRETCH), buttons, self._note, gap=4, margins=(0, 6))
        self.page = pane(column(row(Glyph(MARK, size=18 * GRID), margins=(0, 8, 0, 3)), *words, offers))
        if download:
            # A voice that is still missing is offered once more, and one that is on its way shows its progress.
            wanted = not download.isHidden()
            offers.insertWidget(0, download)
            download.setVisible(wanted)

    def show_model(self) -> None:
        connected = self._engine.gateway.connected
        self.model.setVisible(not connected)
        self._note.say(
            "A model is connected, so you can talk with it under Chat."
            if connected
            else "A model is optional: it lets the two of you talk. Reminders need none."
        )

    async def _set_at_login(self, on: bool) -> None:
        try:
            set_start_at_login(on)
        finally:
            self.at_login.setChecked(starts_at_login())

    async def _try(self) -> None:
        await self._engine.tasks.add([trial_reminder(self._identity, self._engine.clock.now())])
        self._note.say("It rings in five seconds, as any reminder would.")
