"""Against the real gsettings and GNOME's own schemas, saving to a file in a throw-away home."""

import ast
import shlex
import sys

import pytest

from tests.support.on_desktop import require
from ui.desktop.gnome import MEDIA_KEYS, OUR_PATH, OUR_SHORTCUT, is_gnome

THEIRS = "/org/gnome/settings-daemon/plugins/media-keys/custom-keybindings/custom0/"


@pytest.fixture
def gsettings(desktop):
    require("gsettings")
    if MEDIA_KEYS not in desktop.run("gsettings", "list-schemas"):
        pytest.skip("GNOME's schemas are not installed (gnome-settings-daemon-common).")
    desktop.env |= {"GSETTINGS_BACKEND": "keyfile", "LC_ALL": "C.UTF-8"}
    return lambda *args: desktop.run("gsettings", *args)


def test_the_shortcut_is_added_once_beside_the_users_own(gsettings, start):
    gsettings("set", MEDIA_KEYS, "custom-keybindings", str([THEIRS]))
    kith = start("kith")
    assert kith.ask("bound-in-gnome") == "False"

    assert kith.ask("bind-in-gnome Super+K") == "ok"
    assert kith.ask("bind-in-gnome Ctrl+Alt+Space") == "ok"

    assert gsettings("get", MEDIA_KEYS, "custom-keybindings") == str([THEIRS, OUR_PATH])
    assert gsettings("get", OUR_SHORTCUT, "binding") == "'<Control><Alt>space'"
    assert kith.ask("bound-in-gnome") == "True"


def test_the_shortcut_reaches_this_installation_and_its_home(gsettings, start):
    home = '/data/Zoë\'s "home" $1 \\'

    assert start("kith", KITH_HOME=home).ask("bind-in-gnome Super+K") == "ok"

    command = shlex.split(ast.literal_eval(gsettings("get", OUR_SHORTCUT, "command")))
    assert command == ["env", f"KITH_HOME={home}", sys.executable, "-P", "-m", "ui.launch", "show", "quick-ask"]


def test_a_shortcut_that_the_user_switched_off_is_not_bound(gsettings, start):
    kith = start("kith")
    kith.ask("bind-in-gnome Super+K")

    gsettings("set", OUR_SHORTCUT, "binding", "''")

    assert kith.ask("bound-in-gnome") == "False"


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        ({"GSETTINGS_BACKEND": "memory"}, "did not keep the change"),
        ({"XDG_DATA_DIRS": "/nonexistent"}, "No schemas installed"),
        ({"PATH": "/nonexistent"}, "gsettings cannot be run"),
    ],
)
def test_a_failure_names_its_cause_and_the_way_by_hand(gsettings, start, env, cause):
    kith = start("kith", **env)

    failure = kith.ask("bind-in-gnome Super+K")

    assert cause in failure
    assert failure.endswith("show quick-ask")
    assert kith.ask("bound-in-gnome") == "False"


@pytest.mark.parametrize(("name", "expected"), [("GNOME", True), ("ubuntu:GNOME", True), ("KDE", False), ("", False)])
def test_gnome_is_known_by_the_desktops_name(monkeypatch, name, expected):
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", name)

    assert is_gnome() is expected
