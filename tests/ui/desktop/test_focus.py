from contextlib import closing

import pytest
from PySide6.QtWidgets import QApplication, QWidget

from tests.support.on_desktop import wait_for
from ui.desktop import focus


def back_to_the_editor(desktop):
    desktop.run("xdotool", "search", "--onlyvisible", "--name", "^editor$", "windowactivate", "--sync")
    wait_for(lambda: desktop.focused_title() == "editor", "the editor to have the focus again")
    desktop.run("xdotool", "key", "b")


def assert_typing_reaches(desktop, kith, key="x"):
    wait_for(lambda: desktop.focused_title() == "kith", "Kith to have the focus")
    desktop.run("xdotool", "key", key)
    wait_for(lambda: repr(key) in kith.said("typed"), "Kith to get the key")


def test_the_hotkey_opens_a_focused_window_over_the_one_being_typed_in(desktop, start, editor):
    kith = start("kith")
    kith.ask("bind-to-window Ctrl+Alt+Space")

    desktop.run("xdotool", "key", "ctrl+alt+space")

    assert_typing_reaches(desktop, kith)


@pytest.mark.parametrize("state", ["hidden", "behind", "minimised", "on another workspace"])
def test_a_command_brings_the_window_forward_with_no_key_event(desktop, start, editor, state):
    kith = start("kith")
    kith.ask("forward")
    assert_typing_reaches(desktop, kith, "w")
    window = desktop.run("xdotool", "getactivewindow")
    if state == "hidden":
        kith.ask("hide")
    elif state == "minimised":
        desktop.run("xdotool", "windowminimize", "--sync", window)
    elif state == "on another workspace":
        desktop.run("xdotool", "set_desktop_for_window", window, "1")
    back_to_the_editor(desktop)

    kith.ask("forward")

    assert_typing_reaches(desktop, kith)


def test_a_window_that_is_still_opening_takes_no_keys_from_the_next(desktop, start):
    from tests.support.x_screen import XScreen

    kith = start("first")
    with closing(XScreen(desktop.env["DISPLAY"])) as screen:
        screen.listen_for_requests()
        kith.ask("forward-with kith")
        assert_typing_reaches(desktop, kith)

        assert set(wait_for(screen.asked_for_the_focus, "a request")) == {"kith"}


class Ignored(QWidget):
    """As under Sway, where a request with no token moves nothing."""

    shown = 0

    def activateWindow(self):
        pass

    def showEvent(self, event):
        self.shown += 1


def test_on_wayland_a_window_whose_request_is_ignored_is_opened_afresh(qtbot, monkeypatch):
    monkeypatch.setattr(focus.QGuiApplication, "platformName", lambda: "wayland")
    monkeypatch.setattr(focus, "GRANT_MILLISECONDS", 0)
    monkeypatch.setattr(QApplication, "activeWindow", lambda: None)
    monkeypatch.setattr(Ignored, "isActiveWindow", lambda _: False)
    qtbot.addWidget(window := Ignored())
    window.show()

    focus.bring_forward(window)

    qtbot.waitUntil(lambda: window.shown == 2, timeout=60_000)
    assert window.isVisible()
