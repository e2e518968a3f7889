"""The whole program on a real desktop: X, a window manager, a tray, notifications and sound."""

import array
import sqlite3
import subprocess
from contextlib import closing, suppress

import psutil
import pytest

from tests.support.on_desktop import end, require, wait_for
from tests.support.served import in_seconds
from ui.theme.icons import OVERDUE
from ui.theme.tokens import KITH_COLOUR

AUDIBLE = 3000


def loudest(recording):
    sound = recording.read_bytes()
    return max(array.array("h", sound[: len(sound) // 2 * 2]), default=0)


def test_a_reminder_typed_after_the_hotkey_pops_up_is_spoken_and_can_be_snoozed(tray, desktop, tmp_path):
    require("espeak-ng")
    recording = tmp_path / "speaker.raw"
    with recording.open("wb") as file:
        desktop.spawn(
            "parec", "-d", "speaker.monitor", "--latency-msec=20", "--format=s16le", "--channels=1", stdout=file
        )
    tray.open()
    wait_for(lambda: tray.screen.in_tray(KITH_COLOUR), "the tray icon")
    tray.wait_for_focus("Kith")
    assert loudest(recording) == 0

    tray.quick_ask("remind me in 1 second to stretch")
    tray.delivery("stretch", "desktop")
    tray.notifications.wait_until(1)
    wait_for(lambda: loudest(recording) > AUDIBLE, "speech", 60)
    wait_for(lambda: tray.screen.in_tray(OVERDUE), "the icon to show that something is overdue")

    tray.notifications.press("Snooze")
    wait_for(lambda: tray.message("stretch")["state"] == "snoozed", "the snooze")
    wait_for(lambda: not tray.screen.in_tray(OVERDUE), "the icon to be calm again")
    assert [shown["summary"] for shown in tray.notifications.take_all()] == ["stretch"]


def test_quitting_from_the_tray_loses_nothing(tray, desktop):
    process = tray.open("--background")
    tray.quick_ask("remind me in 2 hours to stretch")

    def quit_from_the_menu():
        """Qt closes a menu that is still opening 0.1 s after a window lost the keyboard. A user would click again."""
        if tray.screen.shows_menu():
            tray.press("q")
        elif place := tray.screen.in_tray(KITH_COLOUR):
            desktop.run("xdotool", "mousemove", str(place[0]), str(place[1] + 8), "click", "3")
        with suppress(subprocess.TimeoutExpired):
            process.wait(1)
        return process.returncode is not None

    wait_for(quit_from_the_menu, "Kith to quit from its menu")
    assert (process.returncode, tray.home.instance.exists()) == (0, False)

    # Its time comes while Kith is off.
    with closing(sqlite3.connect(tray.home.database)) as database, database:
        database.execute("UPDATE tasks SET next_fire = created_at WHERE NOT built_in")
    tray.open("--background")
    assert tray.delivery("stretch", "desktop")["status"] == "delivered"
    assert len(tray.call("inbox")) == 1


def test_a_second_start_raises_the_first_and_sigterm_ends_it_cleanly(tray):
    process = tray.open("--background")
    assert "Kith" not in tray.screen.titles()

    assert tray.launch().wait(60) == 0
    tray.wait_for_focus("Kith")
    end(process)
    assert (process.returncode, tray.home.instance.exists(), tray.printed.read_text()) == (0, False, "")


def test_the_tray_app_takes_over_from_serve(tray):
    served = tray.serve()
    tray.open("--background")

    assert (served.wait(60), tray.call("status")["mode"]) == (0, "tray")


def test_with_no_tray_no_notifications_and_no_sound_the_reminder_still_shows(tray, desktop):
    [panel] = [each for each in psutil.process_iter(["name"]) if _is_tray_of(desktop, each)]
    panel.terminate()
    tray.notifications.stop_service()
    tray.env["PULSE_SERVER"] = "unix:/nowhere"
    tray.home.data.joinpath("hints-shown.txt").write_text("start at login\n")
    tray.open()
    tray.wait_for_focus("Kith")

    tray.add("stretch", in_seconds(0))
    tray.wait_for_window("Kith pop-up")
    assert tray.delivery("stretch", "popup")["status"] == "delivered"
    assert tray.screen.focused_title() == "Kith"


def _is_tray_of(desktop, process):
    try:
        return process.info["name"] == "trayer" and process.environ()["DESKTOP_DIR"] == desktop.env["DESKTOP_DIR"]
    except (psutil.Error, KeyError):
        return False


def test_what_must_be_done_shows_despite_do_not_disturb(tray, desktop):
    desktop.run("dunstctl", "set-paused", "true")
    tray.home.data.joinpath("hints-shown.txt").write_text("start at login\n")
    tray.open("--background")
    task = tray.add("take my pills", in_seconds(0), must_do=True)
    tray.wait_for_window("Kith pop-up")

    tray.call("tasks.done", task_id=task["id"])
    wait_for(lambda: "Kith pop-up" not in tray.screen.titles(), "the pop-up to go")


def test_a_taken_hotkey_is_explained_and_the_command_opens_quick_ask_instead(tray):
    tray.screen.grab_ctrl_alt_space()
    tray.open("--background")
    check = tray.check("hotkey")
    assert (check["status"], "Ctrl+Alt+Space" in check["detail"]) == ("warning", True)
    assert check["remedy"].endswith("show quick-ask")

    tray.says("show", "quick-ask")
    tray.wait_for_focus("Kith quick-ask")


def test_on_gnome_one_button_binds_the_key(tray, desktop):
    require("gsettings")
    tray.env |= {"XDG_CURRENT_DESKTOP": "GNOME", "GSETTINGS_BACKEND": "keyfile", "QT_QPA_PLATFORMTHEME": "generic"}
    tray.screen.grab_ctrl_alt_space()
    tray.open()
    tray.wait_for_focus("Kith")
    tray.press("alt+g")

    wait_for(lambda: tray.check("hotkey")["status"] == "ok", "GNOME to have the shortcut")
    shortcuts = ("gsettings", "get", "org.gnome.settings-daemon.plugins.media-keys", "custom-keybindings")
    assert "kith-quick-ask" in subprocess.check_output(shortcuts, env=tray.env, text=True)


def test_a_broken_settings_file_is_named_and_left_alone_and_reminders_still_ring(tray):
    broken = '[api]\nport = 0\n[ui\nhotkey = "F9"\n'
    tray.home.config.write_text(broken)
    tray.open("--background")
    tray.wait_for_window("Kith pop-up")
    tray.add("stretch", in_seconds(0))

    assert tray.delivery("stretch", "desktop")["status"] == "delivered"
    assert "line 3" in tray.printed.read_text()
    assert tray.home.config.read_text() == broken


@pytest.mark.parametrize("key", ["Return", "Escape"])
def test_a_damaged_database_is_restored_only_when_the_user_says_so(tray, key):
    tray.says("remind", "tomorrow at 9am to stretch")
    tray.says("backup")
    tray.home.database.write_bytes(b"not a database" * 500)
    process = tray.launch()
    tray.wait_for_focus("Kith needs its data")
    tray.press(key)

    if key == "Return":
        tray.ready(process)
        assert [task["description"] for task in tray.call("tasks.list")] == ["stretch"]
    else:
        assert (process.wait(60), tray.home.database.exists()) == (1, False)
        assert "kith restore" in tray.printed.read_text()
    [kept] = tray.home.data.glob("damaged-*.db")
    assert kept.read_bytes() == b"not a database" * 500


def test_a_newcomer_meets_their_assistant_and_gets_a_test_reminder_from_it(tray):
    tray.open("--background")
    tray.says("show", "interview")
    tray.wait_for_focus("Meet your assistant")
    tray.press(*"Sam", "Return", *"Juno", *["Return"] * 4)
    # The assistant is saved a moment before the last page takes keys. This is noted as that page is built.
    wait_for(tray.home.data.joinpath("hints-shown.txt").exists, "the last page")
    tray.press(*["shift+Tab"] * 3, "Return")

    tray.notifications.wait_until(1)
    [shown] = tray.notifications.take_all()
    assert (shown["appname"], shown["summary"], "Sam" in shown["body"]) == ("Juno", "Say hello to Juno", True)
