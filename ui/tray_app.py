"""The life of the tray app, from taking the home to letting it go."""

import asyncio
import sys
from collections.abc import Awaitable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import qasync
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from app.api.client import AlreadyRunning
from app.api.host import hosted, own_home, stop_on_signals
from app.base import schema
from app.base.clock import SystemClock
from app.base.errors import BadInput, KithError
from app.base.events import WindowWanted
from app.base.home import Home
from app.base.sample import is_sample
from app.base.settings import Settings, load_settings
from app.delivery.channel import Announcement
from app.delivery.channels.notification import NotificationChannel
from app.engine import Engine, usual_channels
from ui.desktop.app_nap import stay_awake
from ui.popup_channel import PopupChannel

if TYPE_CHECKING:
    from ui.popups import Popups
    from ui.theme.style import Theme


class _Looks:
    """Built when first wanted, which as a rule is just after the engine is ready."""

    def __init__(self, application: QApplication, settings: Settings) -> None:
        self._application, self._settings = application, settings

    @cached_property
    def theme(self) -> "Theme":
        from ui.theme.style import Theme

        return Theme(self._application, self._settings.ui.theme)

    @cached_property
    def popups(self) -> "Popups":
        from ui.popups import Popups

        self.theme.choose(self._settings.ui.theme)
        return Popups()


def run(application: QApplication, tray: QSystemTrayIcon, home: Home, *, background: bool) -> None:
    loop = qasync.QEventLoop(application)
    # qasync's own pool starts ten threads at once.
    loop.set_default_executor(ThreadPoolExecutor(thread_name_prefix="worker"))
    asyncio.set_event_loop(loop)
    with loop:
        stopping = asyncio.Event()
        life = loop.create_task(_told_why_not(_live(application, tray, home, stopping, background=background)))
        life.add_done_callback(lambda _: loop.stop())
        # At logout, and for Quit in the macOS dock, Qt ends its loop. It must run again for the engine to drain.
        while not life.done():
            loop.run_forever()
            stopping.set()
        life.result()


async def _told_why_not(life: Awaitable[None]) -> None:
    """Started from a launcher or at login, Kith has no terminal in which its last words would be seen."""
    try:
        await life
    except (AlreadyRunning, schema.NeedsRestore):
        raise
    except KithError as error:
        channel = NotificationChannel()
        with suppress(KithError):
            await channel.deliver(Announcement("no-start", "Kith cannot start", str(error), "", "high", stays=True))
        await channel.close()
        raise


async def _live(
    application: QApplication, tray: QSystemTrayIcon, home: Home, stopping: asyncio.Event, *, background: bool
) -> None:
    stop_on_signals(stopping)
    async with own_home(home, "tray"):
        settings = _settings(home)
        looks = _Looks(application, settings)
        channels = [*usual_channels(home, needs_buttons=True), PopupChannel(lambda: looks.popups)]
        engine = Engine(home, settings, SystemClock(), channels)
        if not await _opened(engine, looks, stopping, quietly=background):
            return
        if sample := is_sample(home):
            from app.demo.opening import open_quietly

            await open_quietly(home, settings, engine.clock)
        # Before the engine starts, since what it missed meanwhile is announced by itself.
        waiting = await _overdue(engine) if background and not sample else 0
        async with hosted(engine, "tray", stopping):
            from ui.shell import Shell

            stay_awake()
            shell = Shell(engine, looks.theme, tray, looks.popups, stopping.set)
            if application.platformName().startswith("wayland"):
                from ui.receipts import Receipts

                desktop = next(each for each in channels if isinstance(each, NotificationChannel))
                looks.popups.divert = Receipts(desktop, looks.popups, shell.jobs).show
            shell.start()
            shell.recall(waiting)
            if not background:
                engine.events.publish(WindowWanted("growth" if sample else "today"))
            await stopping.wait()
            tray.hide()
            await shell.stop()


def _settings(home: Home) -> Settings:
    """A slip in the file must not cost a reminder, so Kith runs on and says what is wrong."""
    try:
        return load_settings(home.config)
    except BadInput as error:
        print(f"kith: {error} Kith is using its default settings.", file=sys.stderr, flush=True)
        return Settings()


async def _overdue(engine: Engine) -> int:
    with suppress(KithError):
        return (await engine.board.glance()).overdue
    return 0


async def _opened(engine: Engine, looks: _Looks, stopping: asyncio.Event, *, quietly: bool) -> bool:
    """With `quietly`, declining to restore is no failure, which would make the login's parent ask again."""
    try:
        schema.prepare(engine.home, engine.clock.now())
    except schema.NeedsRestore as trouble:
        from ui.rescue import rescued

        print(f"kith: {trouble}", file=sys.stderr, flush=True)
        looks.theme.choose(engine.settings.now.ui.theme)
        asking, stopped = asyncio.ensure_future(rescued(engine, trouble)), asyncio.ensure_future(stopping.wait())
        await asyncio.wait([asking, stopped], return_when=asyncio.FIRST_COMPLETED)
        stopped.cancel()
        if asking.cancel() or not asking.result():
            await engine.stop()
            if quietly:
                return False
            raise
    return True
