"""The windows off screen, with the test desktop's real microphone. Whisper's words are scripted."""

import asyncio

import pytest

from app.voice import whisper_files
from tests.support.at_the_windows import buttons, said
from tests.support.hearing import listeners, script_whisper, stand_in_model
from tests.ui.settings.at_the_page import AtThePage
from ui.dictation.control import NO_SOUND
from ui.shell import AT_LOGIN


@pytest.fixture
def user(user, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    user.shell._told.add(AT_LOGIN)
    return user


@pytest.fixture
async def aloud(desktop, user, user_home, tmp_path, monkeypatch):
    """Dictation is set up. Lists what Kith says."""

    async def speak(utterance):
        words.append(utterance.text)

    words = []
    (user_home / ".asoundrc").write_text("pcm.!default { type pulse }\n")
    monkeypatch.setenv("PULSE_SERVER", desktop.env["PULSE_SERVER"])
    monkeypatch.setattr(user.kith.engine.voices, "speak", speak)
    # A slow test must not be overtaken by the pause that ends a take.
    monkeypatch.setattr("app.voice.take.fell_silent", lambda _: False)
    model = str(stand_in_model(tmp_path / "model"))
    await user.kith.engine.settings.change({"microphone.model": model, "microphone.hotkey": ""})
    return words


async def begin(user, window):
    user.hit("Ctrl+M")
    await user.sees(lambda: "Listening" in said(window), "it to listen")


async def dictate(user, window, finish="Ctrl+M"):
    await begin(user, window)
    await user.press(finish)


async def test_dictated_words_can_be_corrected_and_only_then_are_sent_and_answered_aloud(
    desktop, user, aloud, monkeypatch
):
    script_whisper(monkeypatch, " Remind me at 5 p.m.", " to call Ana.", "")
    window = await user.open("quick-ask")
    await dictate(user, window)
    await dictate(user, window, "Return")
    assert (window.sentence.text(), await user.kith.engine.tasks.active()) == ("Remind me at 5 p.m. to call Ana", [])

    await user.press("Backspace")
    await user.type("na")
    await user.press("Return")
    assert [task.description for task in await user.kith.engine.tasks.active()] == ["call Anna"]
    assert ["call Anna" in each for each in aloud] == [True]

    await user.open("quick-ask")
    await dictate(user, window)
    assert (NO_SOUND in said(window), window.sentence.text()) == (True, "")
    await user.type("what reminders do I have?")
    await user.press("Return")
    assert (len(aloud), NO_SOUND in said(window)) == (1, False)


async def test_it_shows_the_level_and_never_listens_out_of_sight(desktop, user, aloud, monkeypatch):
    script_whisper(monkeypatch)
    desktop.run("pactl", "load-module", "module-sine", "sink=to_microphone")
    window = await user.open("quick-ask")
    await begin(user, window)
    await user.sees(lambda: max(window.dictation.strip.meter.heights, default=0) > 0.5, "the meter to rise")
    assert listeners(desktop) == 1
    await user.press("Esc")
    await user.sees(lambda: not listeners(desktop), "Esc to close the microphone")
    assert window.isVisible()

    user.shell.show("listen")
    await user.sees(lambda: listeners(desktop), "`kith listen` to open it")
    window.hide()
    await user.sees(lambda: not listeners(desktop), "it to close with the window")

    await begin(user, await user.open("chat"))
    user.shell.show("today")
    await user.sees(lambda: not listeners(desktop), "it to close with the page")


async def test_a_spoken_question_in_the_chat_gets_a_spoken_answer_unless_muted(
    desktop, user, aloud, scripted, monkeypatch
):
    script_whisper(monkeypatch, " Why is the sky blue?", " And at night?")
    await user.kith.meet()
    await scripted.connect(user.kith)
    scripted.say("Light **scatters**.")
    scripted.say("There is less of it.")
    page = await user.open("chat")
    await dictate(user, page)
    assert page.composer.draft == "Why is the sky blue?"
    await user.press("Return")
    assert aloud == ["Light **scatters**."]

    await user.kith.engine.messages.mute(on=True)
    await dictate(user, page)
    await user.press("Return")
    assert (page.transcript.turns[-1].text, len(aloud)) == ("There is less of it.", 1)


async def test_the_first_press_offers_the_model_and_fetches_nothing_by_itself(user, monkeypatch):
    async def download(model, progress):
        asked.append(model)
        progress(0.5)
        await asyncio.Event().wait()

    asked = []
    monkeypatch.setattr(whisper_files, "installed", lambda: True)
    monkeypatch.setattr("app.voice.listening.download", download)
    window = await user.open("quick-ask")
    await user.click(window, "Dictate (Ctrl+M)")
    assert (asked, user.shell.talk_key.due) == ([], "")

    buttons(window)["Download (148 MB)"].click()
    await user.sees(lambda: asked, "the download")
    buttons(window)["Stop"].click()
    await user.settle()
    assert (asked, "Download (148 MB)" in buttons(window)) == (["base.en"], True)

    monkeypatch.setattr(whisper_files, "installed", lambda: False)
    await user.press("Ctrl+M")
    assert any("kith-assistant[whisper]" in each for each in said(window))


async def test_the_key_to_talk_is_recorded_in_the_settings_and_then_works(desktop, user, monkeypatch):
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setattr(whisper_files, "installed", lambda: True)
    for name in ("DISPLAY", "XDG_SESSION_TYPE", "XDG_CURRENT_DESKTOP"):
        monkeypatch.setenv(name, desktop.env[name])
    at = AtThePage(user, await user.open("settings"))
    at.control("Key to talk").setFocus()
    await user.press("Space", "Ctrl+Alt+T")
    assert (at.saved["microphone"]["hotkey"], at.saved["ui"]["hotkey"]) == ("Ctrl+Alt+T", "")

    desktop.run("xdotool", "key", "ctrl+alt+t")
    await user.sees(lambda: "Download (148 MB)" in buttons(user.shell.quick_ask), "quick-ask to offer the model")
