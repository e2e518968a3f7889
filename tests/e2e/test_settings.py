"""Settings in the real program: each change applies with no restart."""

import tomllib

from app.base.instance import announced
from tests.support.on_desktop import wait_for
from tests.support.ports import free_port
from tests.support.served import Served

POPUP = "Kith pop-up"


def wait_for_port(kith, port):
    wait_for(lambda: announced(kith.home).port == port, "the server to move")
    assert kith.http("GET", "/health").status == 200


def wait_for_hotkey(tray, name):
    def is_bound():
        return (check := tray.check("hotkey"))["status"] == "ok" and name in check["detail"]

    wait_for(is_bound, "the hotkey to be bound")


def test_a_hotkey_is_recorded_by_pressing_it_and_one_that_is_taken_is_refused(tray):
    def hotkey():
        return tomllib.loads(tray.home.config.read_text())["ui"]["hotkey"]

    tray.home.config.write_text('ui.hotkey = "Ctrl+Alt+J"\napi.port = 0\n')
    tray.screen.grab_ctrl_alt_space()
    tray.open("--background")
    tray.call("show", window="settings")
    tray.wait_for_focus("Kith")

    for starting, chord in ((("Tab", "Tab", "Tab", "space"), "ctrl+alt+space"), (("space",), "super+k")):
        tray.press(*starting)
        wait_for(tray.screen.keyboard_is_grabbed, "the recording to start")
        tray.press(chord)
        wait_for(lambda: not tray.screen.keyboard_is_grabbed(), "the recording to end")
    wait_for(lambda: hotkey() != "Ctrl+Alt+J", "the hotkey to be saved")
    assert (hotkey(), tray.screen.focused_title()) == ("Super+K", "Kith")

    wait_for_hotkey(tray, "Super+K")
    tray.press("super+k")
    tray.wait_for_focus("Kith quick-ask")


def test_a_file_that_is_broken_at_the_start_is_said_and_applies_as_soon_as_it_is_mended(tray):
    tray.home.config.write_text("api.port = 0\nui.hotkey = Super+K\n")
    process = tray.open("--background")
    tray.wait_for_window(POPUP)

    tray.home.config.write_text(f'api.port = {(port := free_port())}\nui.hotkey = "Super+K"\n')
    wait_for(lambda: POPUP not in tray.screen.titles(), "the pop-up to go")
    wait_for_port(tray, port)
    wait_for_hotkey(tray, "Super+K")
    tray.press("super+k")
    tray.wait_for_focus("Kith quick-ask")
    assert process.poll() is None


def test_kith_serve_follows_a_hand_edit(tmp_path):
    with Served(tmp_path) as kith:
        kith.serve()
        kith.home.config.write_text(f'api.port = {(port := free_port())}\ntime.morning = "06:15"\n')

        assert "T06:15" in kith.call("remind", text="tomorrow morning to stretch")["next_fire"]
        wait_for_port(kith, port)
