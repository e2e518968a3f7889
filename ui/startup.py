"""Puts the icon in the tray, and only then loads the rest of Kith.

Nothing here names `Qt`, whose enums take a sixth of the time to the icon.
"""

import builtins
import gc
import signal
import threading
from contextlib import suppress
from importlib import import_module

from PySide6.QtCore import QEventLoop, QLoggingCategory, QMetaObject
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from app.base.home import Home
from resources import ICONS
from ui.desktop.command import APP_ID


def run_tray_app(home: Home, *, background: bool) -> None:
    # PySide reads the source of each module that is imported after it, in search of a feature that Kith does not use.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
    # Qt warns on every desktop that has no portal, and Kith needs none there.
    QLoggingCategory.setFilterRules("qt.qpa.services.warning=false")
    application = QApplication(["kith"])
    application.setApplicationName("Kith")
    application.setDesktopFileName(APP_ID)
    application.setQuitOnLastWindowClosed(False)
    application.setWindowIcon(QIcon(str(ICONS / "kith.svg")))
    tray = QSystemTrayIcon(application.windowIcon())
    tray.setToolTip("Kith is starting")
    tray.show()
    if _loaded("ui.tray_app"):
        from ui.tray_app import run

        run(application, tray, home, background=background)


def _try_import(module: str) -> None:
    """The caller's own import raises any error again."""
    with suppress(Exception):
        import_module(module)


def _loaded(module: str) -> bool:
    """Imports on another thread while Qt's loop paints the icon. False if Kith was told to stop meanwhile."""
    loop, stopped = QEventLoop(), threading.Event()

    def load() -> None:
        _try_import(module)
        QMetaObject.invokeMethod(loop, "quit")

    for number in (signal.SIGTERM, signal.SIGINT):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: stopped.set())
    # Loading makes no garbage, only objects for the collector to search again and again.
    gc.disable()
    loader = threading.Thread(target=load, name="loader")
    loader.start()
    loop.exec()
    loader.join()
    gc.freeze()
    gc.enable()
    return not stopped.is_set()
