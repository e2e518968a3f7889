"""The windows are off screen, and the keys are asked of the test desktop's real X server."""

import ast
from contextlib import closing

import pytest

from tests.support.on_desktop import require
from tests.support.waiting import eventually
from ui.desktop.gnome import MEDIA_KEYS, OUR_SHORTCUT


@pytest.fixture
def screen(desktop, monkeypatch):
    from tests.support.x_screen import XScreen

    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    for name in ("DISPLAY", "XDG_SESSION_TYPE", "XDG_CURRENT_DESKTOP"):
        monkeypatch.setenv(name, desktop.env[name])
    with closing(XScreen(desktop.env["DISPLAY"])) as screen:
        yield screen


async def record(at, *keys):
    at.control("Hotkey").setFocus()
    await at.user.press("Space", *keys)


async def test_keys_are_recorded_kept_by_esc_and_cleared_from_the_keyboard(screen, at, user):
    key = user.shell.key
    for pressed, name in {"Ctrl+K": "Ctrl+K", "Ctrl+Shift+!": "Ctrl+Shift+1", "Meta+PgDown": "Super+PageDown"}.items():
        await record(at, pressed)
        assert (at.saved["ui"]["hotkey"], at.control("Hotkey").text(), key.name, key.works) == (name, name, name, True)
    assert not user.shell.quick_ask.isVisible()

    for refused in ("Esc", "Tab", "K"):
        await record(at, refused)
        assert at.control("Hotkey").text() == key.name == "Super+PageDown"
    assert "Add Ctrl, Alt or Super" in at.error("Hotkey")

    await user.press("Backspace")
    assert (at.saved["ui"]["hotkey"], key.works, at.error("Hotkey")) == ("", False, "")


async def test_the_present_hotkey_opens_nothing_while_one_is_being_recorded(screen, at, user, desktop):
    await record(at, "Ctrl+Alt+K")
    await record(at)
    desktop.run("xdotool", "key", "ctrl+alt+k")

    await eventually(lambda: at.control("Hotkey").text() == "Ctrl+Alt+K", "the recording to end")
    assert not user.shell.quick_ask.isVisible()


async def test_a_key_that_is_taken_says_so_and_the_old_one_works_on(screen, at, user, desktop):
    screen.grab_ctrl_alt_space()
    refusal = "Another program has already taken Ctrl+Alt+Space. Ctrl+Alt+K still works."
    await record(at, "Ctrl+Alt+K")
    await record(at, "Ctrl+Alt+Space")
    assert (at.error("Hotkey"), at.saved["ui"]["hotkey"]) == (refusal, "Ctrl+Alt+K")

    await at.edit_by_hand('ui.hotkey = "Ctrl+Alt+Space"\n', start="")
    assert (at.error("Hotkey"), user.shell.window.banner.isVisible()) == (refusal, True)
    desktop.run("xdotool", "key", "ctrl+alt+k")
    await eventually(user.shell.quick_ask.isVisible, "quick-ask")

    await at.edit_by_hand('ui.hotkey = "Ctrl+Alt+K"\n', start="")
    assert (at.error("Hotkey"), user.shell.window.banner.isVisible()) == ("", False)


async def test_a_hotkey_that_cannot_be_saved_is_given_back(screen, at, user):
    await record(at, "Ctrl+Alt+K")
    at.settings.path.chmod(0o444)
    await record(at, "Ctrl+Alt+J")

    assert "is read-only" in at.error("Hotkey")
    assert (user.shell.key.name, user.shell.key.works) == ("Ctrl+Alt+K", True)


async def test_a_shortcut_that_was_left_to_gnome_follows_the_setting(screen, at, user, desktop, monkeypatch):
    require("gsettings")
    if MEDIA_KEYS not in desktop.run("gsettings", "list-schemas"):
        pytest.skip("GNOME's schemas are not installed (gnome-settings-daemon-common).")
    desktop.env["GSETTINGS_BACKEND"] = "keyfile"
    for name in ("GSETTINGS_BACKEND", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, desktop.env[name])
    monkeypatch.setenv("XDG_DATA_DIRS", "/usr/local/share:/usr/share")
    await record(at, "Ctrl+Alt+K")
    await user.shell.key.leave_to_gnome()

    for pressed, binding in {"Ctrl+Alt+J": "<Control><Alt>j", "Backspace": ""}.items():
        await record(at, pressed)
        assert ast.literal_eval(desktop.run("gsettings", "get", OUR_SHORTCUT, "binding")) == binding
