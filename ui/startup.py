"""Puts the icon in the tray, and only then loads the rest of Kith."""

import builtins
import signal
import threading
from contextlib import suppress
from importlib import import_module

from PySide6.QtCore import QEventLoop, QLoggingCategory, QMetaObject, Qt
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from app.base.home import Home
from ui.desktop.command import APP_ID
from ui.theme.icons import mark


def run_tray_app(home: Home, *, background: bool) -> None:
    # PySide reads the source of each module that is imported after it, in search of a feature that Kith does not use.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
    # Qt warns on every desktop that has no portal, and Kith needs none there.
    QLoggingCategory.setFilterRules("qt.qpa.services.warning=false")
    application = QApplication(["kith"])
    application.setApplicationName("Kith")
    application.setDesktopFileName(APP_ID)
    application.setQuitOnLastWindowClosed(False)
    application.setWindowIcon(mark())
    tray = QSystemTrayIcon(application.windowIcon())
    tray.setToolTip("Kith is starting")
    tray.show()
    if _loaded("ui.tray_app"):
        from ui.tray_app import run

        run(application, tray, home, background=background)


def _loaded(module: str) -> bool:
    """Imports on another thread while Qt's loop paints the icon. False if Kith was told to stop meanwhile."""
    loop, stopped = QEventLoop(), threading.Event()

    def load() -> None:
        # The caller's own import raises it again.
        with suppress(Exception):
            import_module(module)
        QMetaObject.invokeMethod(loop, "quit", Qt.ConnectionType.QueuedConnection)

    for number in (signal.SIGTERM, signal.SIGINT):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: stopped.set())
    loader = threading.Thread(target=load, name="loader")
    loader.start()
    loop.exec()
    loader.join()
    return not stopped.is_set()
