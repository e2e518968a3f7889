"""Joins the tray, the hotkey and the windows to a running engine."""

import asyncio
from collections.abc import Callable
from datetime import timedelta
from functools import cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QSystemTrayIcon

from app.base.errors import KithError
from app.base.events import Changed, WindowWanted
from app.base.live_settings import SettingsChanged
from app.base.sample import is_sample
from app.base.text import counted
from app.delivery.channel import Button
from app.engine import Engine
from app.identity.registry import PrimaryChanged
from app.identity.schema import DEFAULT_COLOUR
from app.schedule.board import Glance
from app.voice.hearing import Readiness
from ui.chat.changes import Changes
from ui.desktop.autostart import set_start_at_login, starts_at_login
from ui.desktop.focus import Activation, bring_forward
from ui.desktop.hotkey import TELLS_OF_RELEASE
from ui.dictation.key import TalkKey
from ui.jobs import Job, Jobs
from ui.menu import Doors, Menu, would_miss
from ui.popups import Popups
from ui.quick_ask import QuickAsk
from ui.quick_key import QuickKey
from ui.settings.following import follow_settings
from ui.theme.style import Theme
from ui.told import Told
from ui.tray import Tray
from ui.widgets.basic import key_name
from ui.widgets.choice import choose

if TYPE_CHECKING:
    from ui.identity.wizard import Wizard
    from ui.window.main import MainWindow

AT_LOGIN, WAITING, NO_TRAY = "start at login", "waiting", "no tray"
DRAIN_SECONDS = 1
MOMENT_AFTER = timedelta(milliseconds=1)


class Shell:
    def __init__(
        self, engine: Engine, theme: Theme, icon: QSystemTrayIcon, popups: Popups, stop: Callable[[], None]
    ) -> None:
        self._engine, self._theme, self._stop = engine, theme, stop
        self._sample = is_sample(engine.home)
        self.popups = popups
        self.jobs = Jobs()
        self.talk_key = TalkKey(engine, self._let_go)
        self.key = QuickKey(engine.settings.now.ui.hotkey, self.talk_key)
        self.menu = Menu(engine, Doors(self.show, self._attempt, lambda: self._attempt(self._quit)))
        self.wizard: Wizard | None = None
        self._tray = Tray(icon, self.menu, lambda: self.show("today"))
        self._changes = Changes()
        self._told = Told(engine.home)
        self._window: MainWindow | None = None
        self._glance: Glance | None = None
        self._look = self.jobs.repeatable(self._take_glance, self._cannot_look)
        self._outdated = engine.clock.alarm(self._changed)
        self._cancels: list[Callable[[], object]] = [
            engine.events.subscribe(Changed, lambda _: self._changed()),
            engine.events.subscribe(SettingsChanged, lambda _: self._dress()),
            engine.events.subscribe(PrimaryChanged, lambda _: self._dress()),
            engine.events.subscribe(WindowWanted, lambda event: self.show(event.window, event.activation_token)),
        ]
        engine.health.register("hotkey", self.key.check)
        engine.health.register("push to talk", self.talk_key.check)

    def start(self) -> None:
        """Once the engine runs."""
        self._dress()
        binding = self.jobs.spawn(self.key.bind(self.quick_ask.toggle))
        self.jobs.spawn(self._prepare_to_talk())
        talk_binding = self.jobs.spawn(self.talk_key.start(partial(self._talk, held=TELLS_OF_RELEASE)))
        self._cancels += [
            self.key.release,
            binding.cancel,
            self.talk_key.release,
            talk_binding.cancel,
            *(
                self._engine.events.subscribe(kind, lambda _: self.jobs.spawn(self.talk_key.keep_up()))
                for kind in (SettingsChanged, Readiness)
            ),
            follow_settings(self._engine, self.jobs, self.key, self.popups),
        ]

    def recall(self, overdue: int) -> None:
        """For a start with no window. Their notifications went with Kith, and there may be no tray to show a dot."""
        if overdue:
            title, show = f"{counted(overdue, 'reminder')} still waiting", Button("Show", lambda: self.show("today"))
            self.popups.say(WAITING, title, "From before Kith last stopped.", show, stays=True)

    async def stop(self) -> None:
        for cancel in self._cancels:
            cancel()
        self._outdated.set(None)
        for window in (self._window, self.wizard, self.quick_ask, self.popups):
            if window:
                window.hide()
        await self.jobs.drain(seconds=DRAIN_SECONDS)

    @cached_property
    def quick_ask(self) -> QuickAsk:
        quick_ask = QuickAsk(self._engine, self.jobs, self.popups, self._changes)
        quick_ask.window_wanted.connect(self.show)
        return quick_ask

    @property
    def window(self) -> "MainWindow":
        """Built when it is first wanted."""
        if self._window is None:
            from ui.window.desk import Desk
            from ui.window.main import MainWindow

            desk = Desk(self._engine, self.jobs, self._changes)
            self._window = MainWindow(desk, self.menu, self.key, self._told, self.show, self.interview)
            QShortcut(QKeySequence("Ctrl+Q"), self._window, lambda: self._attempt(self._quit_if_sure))
            self._window.closed.connect(self._stop if self._sample else self._say_where_it_went)
            self._look()
            self.jobs.spawn(asyncio.to_thread(import_module, "ui.chat.page"))
        return self._window

    def show(self, name: str, token: str = "") -> None:
        self._engine.triggers.active()
        if name == "quick-ask" and self.key.recorder:
            # The desktop's own shortcut was pressed while another is being recorded.
            self.key.recorder()
        elif name == "quick-ask":
            self.quick_ask.open(Activation(token))
        elif name == "listen":
            self._talk(Activation(token), held=False)
        elif name == "interview":
            self.interview(None, token)
        elif self.window.go_to(name):
            self.popups.take_down(NO_TRAY)
            bring_forward(self.window, Activation(token))

    def interview(self, da: str | None, token: str = "") -> None:
        """With None it is the primary's, or the first assistant's. One that is under way is only raised."""

        async def open_wizard() -> None:
            from ui.identity.wizard import Wizard

            engine = self._engine
            known = (await engine.registry.get(da)).id if da or engine.registry.primary else None
            outset = await engine.identities.outset(da=known, update=known is not None)
            if not (self.wizard and self.wizard.resumes(known)):
                self.wizard = Wizard(engine, self.jobs, outset, da=known)
                self.wizard.saved.connect(lambda: self._told.add(AT_LOGIN))
                self.wizard.saved.connect(lambda: self.popups.take_down(AT_LOGIN))
            bring_forward(self.wizard, Activation(token))

        self._attempt(open_wizard)

    def _talk(self, activation: Activation, *, held: bool) -> None:
        """A second press finishes, in whichever window it was begun."""
        self.quick_ask.key_is_down = held
        if take := self._engine.hearing.take:
            take.finish()
        else:
            self._engine.triggers.active()
            self.quick_ask.talk(activation, held=held)

    def _let_go(self) -> None:
        self.quick_ask.key_is_down = False
        self.quick_ask.dictation.release()

    async def _prepare_to_talk(self) -> None:
        """So that the first key in quick-ask is as quick as the rest."""
        await asyncio.to_thread(import_module, "app.conversation.turns")
        _ = self._engine.conversation

    def _attempt(self, job: Job) -> None:
        self.jobs.attempt(job, self.popups.complain)

    def _dress(self) -> None:
        """The scheme is the user's, and the colour and the name are the primary's."""
        primary = self._engine.registry.primary
        self._theme.choose(self._engine.settings.now.ui.theme, primary.core.color if primary else DEFAULT_COLOUR)
        self._glance = None
        self._changed()

    def _changed(self) -> None:
        self._look()
        if self._window:
            self._window.refresh()

    async def _take_glance(self) -> None:
        glance = await self._engine.board.glance()
        before, self._glance = self._glance, glance
        self._outdated.set(glance.changes_at and glance.changes_at + MOMENT_AFTER)
        if self._window:
            self._window.show_glance(glance)
        if glance != before:
            self.menu.show_glance(glance)
            self._tray.show(
                self._engine.registry.name + " (sample)" * self._sample, glance, self._engine.here.context()
            )
        if self._window:
            self._window.show_waiting(len(await self._engine.approvals.waiting()))
        if not glance.overdue:
            self.popups.take_down(WAITING)
        if glance.coming and AT_LOGIN not in self._told and not self._sample:
            self._offer_start_at_login()

    def _cannot_look(self, error: KithError) -> None:
        """The runner announces an outage itself."""
        self._glance = None
        self._tray.say(self._engine.registry.name, "the database cannot be read")

    def _say_where_it_went(self) -> None:
        """With no tray, nothing on the screen shows that Kith is still there."""
        if NO_TRAY not in self._told and not QSystemTrayIcon.isSystemTrayAvailable():
            self._told.add(NO_TRAY)
            by_key = f", or press {self.key.name} and then {key_name('Ctrl+O')}" * self.key.works
            how = f"Reminders will ring. To get the window back, start Kith again{by_key}."
            self.popups.say(NO_TRAY, "Kith is still running", how, stays=True)

    def _offer_start_at_login(self) -> None:
        async def accept() -> None:
            set_start_at_login(True)
            self.popups.say(AT_LOGIN, "Kith will start at login", "You can change this under Settings.")

        self._told.add(AT_LOGIN)
        if not starts_at_login():
            why = "Reminders ring only while Kith runs. Started at login, it also comes back after a crash."
            buttons = (Button("Start at login", lambda: self._attempt(accept)), Button("Not now", lambda: None))
            self.popups.say(AT_LOGIN, "Start Kith when you log in?", why, *buttons, stays=True)

    async def _quit(self) -> None:
        if self._window and (page := self._window.unsaved()):
            self.show(page)
            answer = await choose(
                "Quit Kith",
                "You have changes that are not saved",
                "Quitting discards them.",
                "Quit",
                "Go back",
                parent=self._window,
            )
            if answer != "Quit":
                return
        self._stop()

    async def _quit_if_sure(self) -> None:
        """The key has no label that could name what would be missed, as the menu's entry does."""
        glance = await self._engine.board.glance()
        missed = would_miss(glance, self._engine.here.context())
        stakes = [f"You would miss {missed}."] * bool(missed) + [
            f"You have {counted(glance.overdue, 'overdue reminder')}."
        ] * bool(glance.overdue)
        detail = " ".join(["Nothing rings while Kith is off.", *stakes, "Closing the window leaves it running."])
        if (
            self._sample
            or not stakes
            or await choose("Quit Kith", "Quit Kith?", detail, "Quit", "Keep running", parent=self._window) == "Quit"
        ):
            await self._quit()
