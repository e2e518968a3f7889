"""Makes a hand edit of `config.toml` apply at once in the tray app."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer

from app.base.live_settings import LiveSettings, SettingsChanged
from app.delivery.channel import Announcement, Button
from app.engine import Engine
from ui.jobs import Jobs
from ui.popups import Popups
from ui.quick_key import QuickKey
from ui.settings.file import MISTAKE, open_file

POPUP = "settings file"
STILL_MILLISECONDS = 150


def follow_settings(engine: Engine, jobs: Jobs, key: QuickKey, popups: Popups) -> Callable[[], None]:
    """Returns the function that ends it."""
    settings = engine.settings

    def show_problem() -> None:
        if settings.problem is None:
            popups.take_down(POPUP)
            return
        body = f"{settings.problem}\nReminders ring as before."
        mend = Button("Open the file", lambda: jobs.attempt(lambda: open_file(settings.path), popups.complain))
        popups.post(Announcement(POPUP, MISTAKE, body, "", "high", stays=True, buttons=(mend,)))

    def follow(change: SettingsChanged) -> None:
        show_problem()
        if change.after.ui.hotkey != change.before.ui.hotkey:
            jobs.spawn(key.follow(change.after.ui.hotkey))

    watch, unsubscribe = _Watch(settings), engine.events.subscribe(SettingsChanged, follow)
    show_problem()
    if key.name != settings.now.ui.hotkey:
        jobs.spawn(key.follow(settings.now.ui.hotkey))

    def stop() -> None:
        unsubscribe()
        watch.stop()

    return stop


class _Watch(QObject):
    """An editor may write into the file or put another in its place, so both the file and its folder are watched."""

    def __init__(self, settings: LiveSettings) -> None:
        super().__init__()
        self._settings = settings
        self._watcher = QFileSystemWatcher(self)
        self._still = QTimer(self, singleShot=True, interval=STILL_MILLISECONDS)
        self._still.timeout.connect(self._read)
        self._watcher.fileChanged.connect(lambda: self._still.start())
        self._watcher.directoryChanged.connect(self._stirred)
        self._aim()
        self._stirred()

    def stop(self) -> None:
        self._still.stop()
        self._watcher.blockSignals(True)
        self.deleteLater()

    def _stirred(self) -> None:
        # The database may share the folder.
        unwatched = not self._watcher.files() and self._settings.path.exists()
        if self._settings.outdated and not self._still.isActive():
            self._still.start()
        elif unwatched:
            self._aim()

    def _read(self) -> None:
        self._aim()
        self._settings.refresh()
        self._stirred()

    def _aim(self) -> None:
        """A watch ends with the file that it was on, and a link may lead elsewhere by now."""
        path = self._settings.path
        target = Path(os.path.realpath(path))
        if watched := self._watcher.files() + self._watcher.directories():
            self._watcher.removePaths(watched)
        if there := [str(each) for each in {target, target.parent, path.parent.resolve()} if each.exists()]:
            self._watcher.addPaths(there)
