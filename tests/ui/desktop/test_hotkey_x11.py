import sys

import pytest

from tests.support.on_desktop import require, wait_for


def presses(desktop, kith, editor):
    """Counts them once a later key has arrived, so that none can still be on its way."""
    before = editor.said("typed").count("'1'")
    desktop.run("xdotool", "key", "1")
    wait_for(lambda: editor.said("typed").count("'1'") > before, "a later key")
    kith.ask("update")
    return len(kith.said("pressed"))


@pytest.mark.parametrize("locks", [[], ["Caps_Lock"], ["Num_Lock"], ["Caps_Lock", "Num_Lock"]], ids=str)
def test_the_hotkey_is_heard_whatever_is_locked_and_reaches_no_other_window(desktop, start, editor, locks):
    kith = start("kith")
    assert kith.ask("bind Ctrl+Alt+Space") == "ok"

    desktop.run("xdotool", "key", *locks, "ctrl+alt+space", "ctrl+alt+space")

    assert presses(desktop, kith, editor) == 2
    assert editor.said("typed") == ["'a'", "'1'"]


@pytest.mark.parametrize(
    ("hotkey", "keys"), [("Super+K", "super+k"), ("Ctrl+Shift+,", "ctrl+shift+comma"), ("F9", "F9")]
)
def test_other_kinds_of_hotkey_work_too(desktop, start, editor, hotkey, keys):
    kith = start("kith")
    assert kith.ask(f"bind {hotkey}") == "ok"

    desktop.run("xdotool", "key", keys)

    assert presses(desktop, kith, editor) == 1


def test_a_held_hotkey_counts_once(desktop, start, editor):
    kith = start("kith")
    kith.ask("bind Ctrl+Alt+Space")

    desktop.run(sys.executable, "-m", "tests.ui.desktop.repeat_witness")

    assert presses(desktop, kith, editor) == 1
    wait_for(lambda: kith.said("let go"), "the release")


def test_a_taken_hotkey_is_refused_with_the_reason_and_is_free_once_released(desktop, start, editor):
    editor.ask("bind Ctrl+Alt+Space")
    kith = start("kith")

    refusal = kith.ask("bind Ctrl+Alt+Space")
    assert refusal.startswith("Unavailable: Another program has already taken Ctrl+Alt+Space.")
    assert f"{sys.executable} -P -m ui.launch show quick-ask" in refusal.replace("'", "")

    editor.ask("release")
    assert kith.ask("bind Ctrl+Alt+Space") == "ok"
    desktop.run("xdotool", "key", "ctrl+alt+space")
    assert presses(desktop, kith, editor) == 1
    assert editor.said("pressed") == []


def test_a_released_hotkey_goes_to_the_focused_window_again(desktop, start, editor):
    kith = start("kith")
    kith.ask("bind Super+K")
    kith.ask("release")
    assert kith.ask("release") == "ok"

    desktop.run("xdotool", "key", "super+k")

    assert presses(desktop, kith, editor) == 0
    assert "'k'" in editor.said("typed")


def test_the_hotkey_follows_its_letter_to_another_layout(desktop, start, editor):
    require("setxkbmap")
    z_in_english, z_in_german = "52", "29"
    kith = start("kith")
    kith.ask("bind Super+Z")

    desktop.run("setxkbmap", "de")
    presses(desktop, kith, editor)

    desktop.run("xdotool", "key", f"super+{z_in_english}")
    assert presses(desktop, kith, editor) == 0
    desktop.run("xdotool", "key", f"super+{z_in_german}")
    assert presses(desktop, kith, editor) == 1


def test_a_key_that_the_keyboard_lacks_is_named(start):
    assert "layout has no F19 key" in start("kith").ask("bind Ctrl+F19")


def test_no_display_is_named_as_the_reason(start):
    kith = start("kith", DISPLAY="", QT_QPA_PLATFORM="offscreen")

    assert kith.ask("bind Ctrl+Alt+Space").startswith("Unavailable: Kith cannot reach the X server")
