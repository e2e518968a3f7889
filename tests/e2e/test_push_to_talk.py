"""The real tray app and its hotkey, Piper's speech at the desktop's microphone, and a real Whisper."""

import re
import time

from tests.support.hearing import listeners, spoken, whisper_folder
from tests.support.on_desktop import wait_for

TRIES = 5
PATIENCE_SECONDS = 60
UNDERSTOOD = re.compile(r"Remind me,? tomorrow,? at (5|five) ?p\.?m\.?,? to water the plants\.?", re.IGNORECASE)


def test_what_is_said_while_the_hotkey_is_held_becomes_a_reminder(tray, desktop, tmp_path):
    said = spoken("Remind me tomorrow at five PM to water the plants.", tmp_path / "said.wav")
    tray.home.config.write_text(f"api.port = 0\nnotify.speech = 'off'\nmicrophone.model = '{whisper_folder()}'\n")
    tray.open("--background")
    wait_for(lambda: tray.check("push to talk")["detail"] == "Ctrl+Alt+M starts dictation.", "the hotkey")
    drafts = [""]

    def dictate():
        """The draft is left selected, so the next one takes its place."""
        assert listeners(desktop) == 0
        desktop.run("xdotool", "keydown", "ctrl+alt+m")
        wait_for(lambda: listeners(desktop), "the microphone to open")
        desktop.run("paplay", "-d", "to_microphone", said)
        assert (listeners(desktop), "Kith quick-ask" in tray.screen.titles()) == (1, True)
        desktop.run("xdotool", "keyup", "m", "keyup", "alt", "keyup", "ctrl")
        wait_for(lambda: not listeners(desktop), "the microphone to close")
        until = time.monotonic() + PATIENCE_SECONDS
        while (draft := tray.screen.clipboard()) == drafts[-1] and time.monotonic() < until:
            tray.press("--delay", "100", "ctrl+a", "ctrl+c")
        drafts.append(draft)
        return UNDERSTOOD.fullmatch(draft)

    # A busy sound server drops samples. A user who was misheard says it again.
    assert any(dictate() for _ in range(TRIES)), drafts
    assert tray.json("schedule", "list") == []

    tray.press("Return")
    [task] = wait_for(lambda: tray.json("schedule", "list"), "the reminder")
    assert (task["description"], task["schedule"]["at"][11:16]) == ("water the plants", "17:00")
    assert not [log for log in tray.home.logs.glob("*.log") if "plants" in log.read_text()]
