"""The Wayland hotkey, against a scripted portal on a real session bus. DISPLAY stays set, as under XWayland."""

import itertools
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.on_desktop import end, require, wait_for


class Portal:
    def __init__(self, desktop, log, plays):
        self._log = log
        with log.open("w") as out:
            argv = [sys.executable, "-m", "tests.ui.desktop.scripted_portal", plays]
            self.process = desktop.spawn(*argv, stdin=subprocess.PIPE, stdout=out, bufsize=0)
        self.heard("Ready")

    def heard(self, name):
        def calls():
            return [call for call in map(json.loads, self._log.read_text().split("\n")[:-1]) if call[0] == name]

        return wait_for(calls, name)[-1][1:]

    def press(self, token=""):
        self.process.stdin.write(f"{token}\n".encode())


@pytest.fixture
def portal_that_is(desktop, tmp_path):
    numbers = itertools.count()
    return lambda plays: Portal(desktop, tmp_path / f"portal{next(numbers)}.log", plays)


@pytest.fixture
def kith(start):
    return start("kith", XDG_SESSION_TYPE="wayland")


def test_a_granted_hotkey_arrives_with_its_activation_token(portal_that_is, kith):
    portal = portal_that_is("granting")
    assert kith.ask("bind Ctrl+Super+Space") == "ok"
    _session, [[_id, wish]], *_ = portal.heard("BindShortcuts")
    assert wish["preferred_trigger"] == "CTRL+LOGO+space"

    portal.press("token-1")

    assert wait_for(lambda: kith.said("pressed"), "the press") == ["token-1"]
    wait_for(lambda: kith.said("let go"), "the release")


def test_kith_names_itself_by_a_valid_desktop_entry(desktop, portal_that_is, kith):
    require("desktop-file-validate")
    portal = portal_that_is("granting")

    kith.ask("bind Ctrl+Alt+Space")

    app_id, _ = portal.heard("Register")
    entry = Path(desktop.env["XDG_DATA_HOME"], "applications", f"{app_id}.desktop")
    assert desktop.run("desktop-file-validate", entry) == ""


def test_a_portal_too_old_for_app_ids_and_tokens_still_works(portal_that_is, kith):
    portal = portal_that_is("old")
    assert kith.ask("bind Ctrl+Alt+Space") == "ok"

    portal.press()

    assert wait_for(lambda: kith.said("pressed"), "the press") == [""]


def test_releasing_ends_the_session_and_a_new_hotkey_is_a_new_shortcut(portal_that_is, kith):
    portal = portal_that_is("granting")
    kith.ask("bind Ctrl+Alt+Space")
    first_id = portal.heard("BindShortcuts")[1][0][0]

    kith.ask("release")
    portal.heard("Left")

    assert kith.ask("bind Super+K") == "ok"
    assert portal.heard("BindShortcuts")[1][0][0] != first_id


def test_the_hotkey_outlives_a_restart_of_the_portal(portal_that_is, kith):
    first = portal_that_is("granting")
    kith.ask("bind Ctrl+Alt+Space")

    end(first.process)
    second = portal_that_is("granting")
    second.heard("BindShortcuts")
    second.press("again")

    assert wait_for(lambda: kith.said("pressed"), "the press") == ["again"]


@pytest.mark.parametrize(
    ("plays", "reason"),
    [
        ("refusing", "the answer was no"),
        ("failing", "did not grant Ctrl+Alt+Space"),
        ("keyless", "put it on no key"),
        ("no-shortcuts", "has no GlobalShortcuts portal"),
        (None, "has no GlobalShortcuts portal"),
    ],
)
def test_a_hotkey_that_cannot_be_had_says_why_and_what_to_bind(portal_that_is, kith, plays, reason):
    if plays:
        portal_that_is(plays)

    refusal = kith.ask("bind Ctrl+Alt+Space")

    assert refusal.startswith("Unavailable")
    assert reason in refusal
    assert refusal.endswith("show quick-ask")


def test_a_portal_that_dies_while_it_asks_the_user_is_not_awaited_for_ever(portal_that_is, kith):
    portal = portal_that_is("undecided")
    kith.send("bind Ctrl+Alt+Space")
    portal.heard("BindShortcuts")

    end(portal.process)

    assert kith.answer().startswith("Unavailable: The desktop's")


def test_a_missing_session_bus_is_named(start, tmp_path):
    kith = start("kith", XDG_SESSION_TYPE="wayland", DBUS_SESSION_BUS_ADDRESS=f"unix:path={tmp_path}/none")

    assert "session bus, which is not there" in kith.ask("bind Ctrl+Alt+Space")
