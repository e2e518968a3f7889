"""Joins the tray, the hotkey and the windows to a running engine."""

import sys
from collections.abc import Callable
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QSystemTrayIcon

from app.base.errors import KithError
from app.base.events import Changed, WindowWanted
from app.conversation import replies
from app.delivery.channel import Button
from app.engine import Engine
from app.schedule.board import Glance
from ui.desktop.autostart import set_start_at_login, starts_at_login
from ui.desktop.focus import Activation, bring_forward
from ui.jobs import Job, Jobs
from ui.menu import Doors, Menu, would_miss
from ui.popups import Popups
from ui.quick_ask import QuickAsk
from ui.quick_key import QuickKey
from ui.theme.icons import mark
from ui.told import Told
from ui.widgets.choice import choose

if TYPE_CHECKING:
    from ui.window.main import MainWindow

AT_LOGIN = "start at login"
DRAIN_SECONDS = 1
MOMENT_AFTER = timedelta(milliseconds=1)


class Shell:
    def __init__(self, engine: Engine, tray: QSystemTrayIcon, popups: Popups, stop: Callable[[], None]) -> None:
        self._engine, self._tray, self._stop = engine, tray, stop
        self.popups = popups
        self.jobs = Jobs()
        self.key = QuickKey(engine.settings.now.ui.hotkey)
        self.menu = Menu(engine, Doors(self.show, self._attempt, stop))
        self._told = Told(engine.home)
        self._window: MainWindow | None = None
        self._glance: Glance | None = None
        self._look = self.jobs.repeatable(self._take_glance, self._cannot_look)
        self._outdated = engine.clock.alarm(self._changed)
        self._cancels: list[Callable[[], object]] = [
            engine.events.subscribe(Changed, lambda _: self._changed()),
            engine.events.subscribe(WindowWanted, lambda event: self.show(event.window, event.activation_token)),
        ]
        engine.health.register("hotkey", self.key.check)
        tray.setContextMenu(self.menu)
        tray.activated.connect(self._clicked)

    def start(self) -> None:
        """Once the engine runs."""
        self._look()
        binding = self.jobs.spawn(self.key.bind(self.quick_ask.toggle))
        self._cancels += [self.key.release, binding.cancel]

    async def stop(self) -> None:
        for cancel in self._cancels:
            cancel()
        self._outdated.set(None)
        for window in (self._window, self.quick_ask, self.popups):
            if window:
                window.hide()
        await self.jobs.drain(seconds=DRAIN_SECONDS)

    @cached_property
    def quick_ask(self) -> QuickAsk:
        quick_ask = QuickAsk(self._engine, self.jobs, self.popups)
        quick_ask.window_wanted.connect(lambda: self.show("today"))
        return quick_ask

    @property
    def window(self) -> "MainWindow":
        """Built when it is first wanted."""
        if self._window is None:
            from ui.window.desk import Desk
            from ui.window.main import MainWindow

            desk = Desk(self._engine, self.jobs)
            self._window = MainWindow(desk, self.menu, self.key, self._told, lambda: self.show("quick-ask"))
            QShortcut(QKeySequence("Ctrl+Q"), self._window, lambda: self._attempt(self._quit_if_sure))
            self._look()
        return self._window

    def show(self, name: str, token: str = "") -> None:
        if name == "quick-ask":
            self.quick_ask.open(Activation(token))
        elif name in self.window.pages:
            self.window.go_to(name)
            bring_forward(self.window, Activation(token))

    def _attempt(self, job: Job) -> None:
        self.jobs.attempt(job, self.popups.complain)

    def _clicked(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        # On macOS a click opens the menu.
        if reason == QSystemTrayIcon.ActivationReason.Trigger and sys.platform != "darwin":
            self.show("today")

    def _changed(self) -> None:
        self._look()
        if self._window:
            self._window.refresh()

    async def _take_glance(self) -> None:
        before, self._glance = self._glance, (glance := await self._engine.board.glance())
        self._outdated.set(glance.changes_at and glance.changes_at + MOMENT_AFTER)
        if self._window:
            self._window.show_glance(glance)
        if glance != before:
            self.menu.show_glance(glance)
            self._tray.setIcon(mark(overdue=glance.overdue > 0, resting=glance.quiet.speechless))
            self._tray.setToolTip(f"Kith: {self._in_brief(glance)}")
        if glance.coming and AT_LOGIN not in self._told:
            self._offer_start_at_login()

    def _cannot_look(self, error: KithError) -> None:
        """The runner announces an outage itself."""
        self._glance = None
        self._tray.setToolTip("Kith: the database cannot be read")

    def _in_brief(self, glance: Glance) -> str:
        """None of the user's words, since a tray may read them as markup."""
        if glance.overdue:
            return f"{glance.overdue:,} overdue"
        context = self._engine.here.context()
        return f"next {replies.moment(glance.coming[0][0], context)}" if glance.coming else "nothing is scheduled"

    def _offer_start_at_login(self) -> None:
        async def accept() -> None:
            set_start_at_login(True)
            self.popups.say(AT_LOGIN, "Kith will start at login", "You can change this under Health.")

        self._told.add(AT_LOGIN)
        if not starts_at_login():
            why = "Reminders ring only while Kith runs. Started at login, it also comes back after a crash."
            buttons = (Button("Start at login", lambda: self._attempt(accept)), Button("Not now", lambda: None))
            self.popups.say(AT_LOGIN, "Start Kith when you log in?", why, *buttons, stays=True)

    async def _quit_if_sure(self) -> None:
        """The key has no label that could name what would be missed, as the menu's entry does."""
        missed = would_miss(await self._engine.board.glance(), self._engine.here.context())
        detail = f"Nothing rings while Kith is off, so you would miss {missed}. Closing the window leaves it running."
        if (
            not missed
            or await choose("Quit Kith", "Quit Kith?", detail, "Keep running", "Quit", parent=self._window) == "Quit"
        ):
            self._stop()
