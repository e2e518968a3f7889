import os
import plistlib
import subprocess
import sys

import pytest

from app.base.errors import KithError
from tests.support.on_desktop import require, wait_for
from ui.desktop.autostart import macos, set_start_at_login, starts_at_login, windows
from ui.desktop.command import APP_ID, kith_command
from ui.desktop.desktop_entry import install_launcher, read_entry


@pytest.fixture
def entry(user_home):
    require()
    return user_home / ".config" / "autostart" / f"{APP_ID}.desktop"


def test_start_at_login_is_turned_on_and_off(entry):
    set_start_at_login(False)
    assert not starts_at_login()

    set_start_at_login(True)
    assert starts_at_login()

    set_start_at_login(False)
    assert not starts_at_login()
    assert not entry.exists()


@pytest.mark.parametrize("line", ["Hidden=true", "Hidden = true\r", "X-GNOME-Autostart-enabled=false"])
def test_switching_it_off_in_the_desktops_settings_is_seen_and_can_be_undone(entry, line):
    set_start_at_login(True)

    entry.write_text(f"{entry.read_text()}{line}\n")
    assert not starts_at_login()

    set_start_at_login(True)
    assert starts_at_login()


def test_an_entry_whose_installation_is_gone_does_not_count(entry, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "deleted" / "python"))

    set_start_at_login(True)

    assert not starts_at_login()


def test_an_entry_for_all_users_counts_and_is_overridden_not_deleted(entry, tmp_path):
    shared = tmp_path / "system" / "autostart" / entry.name
    shared.parent.mkdir(parents=True)
    shared.write_text("[Desktop Entry]\nType=Application\nName=Kith\nExec=kith\n")
    assert starts_at_login()

    set_start_at_login(False)

    assert not starts_at_login()
    assert shared.exists()


def test_another_home_leaves_the_usual_homes_entry_alone(entry, monkeypatch, tmp_path):
    set_start_at_login(True)
    monkeypatch.setenv("KITH_HOME", str(tmp_path / "trial"))
    assert not starts_at_login()

    set_start_at_login(False)

    assert entry.exists()


def test_a_folder_that_cannot_be_written_is_named(entry):
    entry.parent.parent.mkdir()
    entry.parent.write_text("a file in the folder's place")

    with pytest.raises(KithError, match=r"could not be turned on.*autostart"):
        set_start_at_login(True)


@pytest.mark.parametrize("home", [None, "my 'home' 5%f"])
@pytest.mark.parametrize("folder", ["My Programs", 'Zoë\'s "100%" $HOME `x` \\ ;'])
def test_a_real_launcher_starts_the_entry_from_an_awkward_path(entry, monkeypatch, tmp_path, folder, home):
    require("gio", "desktop-file-validate")
    python = tmp_path / folder / "python"
    python.parent.mkdir()
    python.write_text('#!/bin/sh\necho "$KITH_HOME|$*" >"$0.new" && mv "$0.new" "$0.ran"\n')
    python.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(python))
    if home:
        monkeypatch.setenv("KITH_HOME", str(tmp_path / home))
    set_start_at_login(True)
    assert starts_at_login()
    [written] = entry.parent.iterdir()

    login = {"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
    assert subprocess.check_output(["desktop-file-validate", written], env=login) == b""
    subprocess.run(["gio", "launch", written], env=login, check=True)

    ran = python.with_suffix(".ran")
    wait_for(ran.exists, "the entry to run")
    assert ran.read_text() == f"{tmp_path / home if home else ''}|-P -m ui.launch keep-alive\n"


def test_the_launcher_follows_a_moved_installation_but_never_replaces_the_users_own(user_home, monkeypatch):
    require()
    launcher = user_home / ".local" / "share" / "applications" / f"{APP_ID}.desktop"
    install_launcher()
    monkeypatch.setattr(sys, "executable", "/moved/python")

    install_launcher()
    assert read_entry(launcher)["Exec"] == "/moved/python -P -m ui.launch"

    launcher.write_text("[Desktop Entry]\nExec=mine\n")
    install_launcher()
    assert read_entry(launcher) == {"Exec": "mine"}


def test_the_launch_agent_runs_kith_at_login_with_its_home(user_home, monkeypatch):
    monkeypatch.setenv("KITH_HOME", "~/R&D <kith>")
    plist = user_home / "Library" / "LaunchAgents" / f"{APP_ID}.plist"

    macos.turn_on(APP_ID)

    agent = plistlib.loads(plist.read_bytes())
    assert (agent["Label"], agent["ProgramArguments"]) == (plist.stem, kith_command("keep-alive"))
    assert agent["EnvironmentVariables"] == {"KITH_HOME": str(user_home / "R&D <kith>")}
    assert macos.is_on(APP_ID)

    plist.write_bytes(plist.read_bytes()[:200])
    assert not macos.is_on(APP_ID)
    macos.turn_off(APP_ID)
    assert not plist.exists()


def test_the_run_key_quotes_its_paths_and_refuses_what_windows_would_ignore(user_home, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", r"C:\Program Files\Kith\kith.exe")
    assert windows.run_command() == r'"C:\Program Files\Kith\kith.exe" keep-alive'

    monkeypatch.setenv("KITH_HOME", "~/my home")
    assert windows.run_command().endswith(f'keep-alive "{user_home / "my home"}"')

    monkeypatch.setenv("KITH_HOME", "x" * 260)
    with pytest.raises(KithError, match="longer than 260"):
        windows.run_command()
