"""Brings a window to the user, past each desktop's guard against programs that steal the focus."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QWindow
from PySide6.QtWidgets import QApplication, QWidget

log = logging.getLogger(__name__)

TOKEN_VARIABLE = "XDG_ACTIVATION_TOKEN"
GRANT_MILLISECONDS = 400
_FROM_A_PAGER = 2


@dataclass(frozen=True)
class Activation:
    """The user's request for a window. On Wayland, `token` is the compositor's proof that the user made it."""

    token: str = ""


_UNPROVEN = Activation()


def bring_forward(window: QWidget, activation: Activation = _UNPROVEN) -> None:
    """Shows, raises and focuses a top-level window. Call it only when the user has asked for that window."""
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    platform = QGuiApplication.platformName()
    if platform.startswith("wayland"):
        _activate_on_wayland(window, activation.token)
        return

    was_shown = window.isVisible()
    window.show()
    with _foreground_right():
        window.raise_()  # On macOS this also activates the application.
        # On X11 Qt would put the request off until the window shows, and make it whatever has opened since.
        if was_shown or platform != "xcb":
            window.activateWindow()
    if platform == "xcb":
        _ActivateOnceShown.wanted = window.winId()
        if was_shown:
            _activate_on_x11(window.winId())
        else:
            _ActivateOnceShown(window.windowHandle())


def _activate_on_wayland(window: QWidget, token: str) -> None:
    # Qt takes the token from the C environment, and spends it on whichever of these two calls comes first.
    if token:
        os.putenv(TOKEN_VARIABLE, token)
    if window.isVisible():
        window.activateWindow()
        if not (token or window.isActiveWindow()):
            QTimer.singleShot(GRANT_MILLISECONDS, window, partial(_reopen_if_ignored, window))
    else:
        window.show()
    if token:
        os.unsetenv(TOKEN_VARIABLE)


def _reopen_if_ignored(window: QWidget) -> None:
    """Without a token a compositor leaves an open window where it is, out of sight. A new one it brings to the user."""
    if window.isVisible() and not (QApplication.activeWindow() or QApplication.activeModalWidget()):
        window.hide()
        window.show()


def _activate_on_x11(window_id: int) -> None:
    """A window manager may refuse Qt's request, an application's. It obeys a pager, which acts for the user."""
    from Xlib import X, display, error
    from Xlib.protocol.event import ClientMessage

    try:
        with closing(display.Display()) as server:
            root = server.screen().root

            def ask(request: str, *values: int) -> None:
                data = (32, [*values, 0, 0, 0])
                message = ClientMessage(window=window_id, client_type=server.intern_atom(request), data=data)
                root.send_event(message, X.SubstructureRedirectMask | X.SubstructureNotifyMask)

            # Openbox focuses no window on another workspace, and others would take the user there.
            if workspace := root.get_full_property(server.intern_atom("_NET_CURRENT_DESKTOP"), X.AnyPropertyType):
                ask("_NET_WM_DESKTOP", workspace.value[0], _FROM_A_PAGER)
            ask("_NET_ACTIVE_WINDOW", _FROM_A_PAGER, X.CurrentTime)
            server.sync()
    except (error.DisplayError, error.ConnectionClosedError) as problem:
        log.warning("Could not ask the window manager for the focus: %s", problem)


class _ActivateOnceShown(QObject):
    """A window manager ignores requests for a window that it has not yet put on the screen."""

    wanted = 0
    """The window that was asked for last. A request that is made late must not take the keyboard from it."""

    def __init__(self, window: QWindow) -> None:
        super().__init__(window)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Expose and isinstance(watched, QWindow) and watched.isExposed():
            watched.removeEventFilter(self)
            self.deleteLater()
            if watched.winId() == self.wanted:
                watched.requestActivate()
                _activate_on_x11(watched.winId())
        return False


@contextmanager
def _foreground_right() -> Iterator[None]:
    """Windows lets a thread take the foreground while it shares the input of the thread that has it."""
    if sys.platform == "win32":
        import ctypes
        import threading
        from ctypes import wintypes

        user32 = ctypes.WinDLL("user32")
        user32.GetForegroundWindow.restype = wintypes.HWND
        foreground = wintypes.HWND(user32.GetForegroundWindow())
        ours, theirs = threading.get_native_id(), user32.GetWindowThreadProcessId(foreground, None)
        # Sharing the input of a program that hangs would hang Kith too.
        shared = not user32.IsHungAppWindow(foreground) and user32.AttachThreadInput(ours, theirs, True)
        try:
            yield
        finally:
            if shared:
                user32.AttachThreadInput(ours, theirs, False)
    else:
        yield
