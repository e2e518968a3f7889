from datetime import timedelta

from app.base.errors import KithError
from app.voice.voices import Offered
from tests.support.at_the_windows import buttons, said
from ui.desktop.autostart import starts_at_login


async def name_both(user):
    wizard = await user.open("interview")
    for name in ("Sam", "Juno"):
        await user.type(name)
        await user.press("Return")
    return wizard


async def test_with_no_assistant_the_interview_is_offered_until_it_is_taken(user):
    await user.open("today")
    assert "Meet your assistant" in user.menu
    await user.click(user.shell.window.invitation, "Begin")
    await user.press(*["Return"] * 5)

    assert "Kith is ready" in said(user.shell.wizard)
    assert ("Meet your assistant" in user.menu, user.shell.window.invitation.isVisible()) == (False, False)


async def test_the_quick_interview_by_keys_alone_ends_with_login_and_a_real_reminder(user):
    wizard = await name_both(user)
    assert sum("water the plants" in text for text in said(wizard)) == 4
    await user.press("Down", "Return", "Down", "Down", "Return")
    assert user.kith.engine.registry.primary is None
    await user.press("Return")

    identity = user.kith.engine.registry.primary
    traits = identity.personality.traits
    assert (identity.core.name, identity.relationship.principal, traits.playfulness, traits.formality) == (
        "Juno",
        "Sam",
        85,
        90,
    )
    wizard.farewell.at_login.click()
    await user.click(wizard, "Send a test reminder")
    await user.wait_until(timedelta(seconds=5))
    assert (starts_at_login(), user.kith.screen.titles) == (True, ["Say hello to Juno"])


async def test_the_deep_interview_shows_what_a_sentence_did_and_lets_it_be_adjusted(user):
    wizard = await name_both(user)
    await user.press("Return", "Return")
    await user.click(wizard, "Shape it further")
    await user.type("serious and calm")
    sliders = wizard.step.traits.sliders
    assert ("Understood: serious, calm." in said(wizard), sliders["playfulness"].value() < 30) == (True, True)

    sliders["composure"].setValue(33)
    await user.press("Return")
    wizard.step.control.setPlainText("Book flights")
    await user.press("Ctrl+Return", "Return", "Return", "Down")
    await user.click(wizard, "Two more questions")
    wizard.step.control.setPlainText("jazz")
    await user.press("Ctrl+Return")
    assert "What you care about · 12 of 12" in said(wizard)
    await user.press("Ctrl+Return")

    identity = user.kith.engine.registry.primary
    assert (identity.personality.traits.composure, identity.autonomy.must_ask[-1]) == (33, "Book flights")
    assert (identity.relationship.dynamic, identity.growth.initial_beliefs[0].topic) == ("commander-executor", "jazz")


async def test_a_bad_answer_stands_beside_its_field_and_holds_the_step(user):
    wizard = await user.open("interview")
    await user.press("Return", "Backspace", "Return")

    assert (wizard.step.question.key, "It must not be empty." in said(wizard)) == ("name", True)


async def test_an_update_starts_from_todays_answers_and_cancelling_changes_nothing(user):
    before = await user.kith.engine.identities.interview({"principal": "Sam", "name": "Juno", "preset": "mentor"})
    wizard = await user.open("interview")
    assert wizard.step.line.text() == "Sam"
    await user.type("Alex")
    await user.press("Return", "Return")
    assert [card.value for card in wizard.step.options.cards if card.radio.isChecked()] == ["mentor"]

    await user.press("Alt+Left", "Alt+Left")
    assert wizard.step.line.text() == "Alex"
    await user.press("Esc")
    assert (wizard.isVisible(), user.kith.engine.registry.primary) == (False, before)


async def test_a_voice_is_downloaded_only_when_asked_for_and_a_failure_can_be_tried_again(user, monkeypatch):
    """The voices themselves are tested with real sound in tests/voice and tests/e2e."""
    voices, fetched, played = user.kith.engine.voices, [], []

    async def offered(provider):
        return [Offered("piper", "en_XX-a-low", "A", "", len(fetched) > 1, 60)] if provider == "piper" else []

    async def download(voice_id, progress):
        fetched.append(voice_id)
        if len(fetched) == 1:
            raise KithError("Hugging Face cannot be reached.")

    async def preview(provider, voice, text):
        played.append((voice.voice_id, "Sam" in text))

    for fake in (offered, download, preview):
        monkeypatch.setattr(voices, fake.__name__, fake)
    wizard = await name_both(user)
    await user.press("Return", "Return")
    assert fetched == []
    await user.click(wizard, "Download (60 MB)")
    assert "Hugging Face cannot be reached." in said(wizard)

    await user.click(wizard, "Finish")
    await user.click(wizard, "Download (60 MB)")
    assert ("Download (60 MB)" in buttons(wizard), played) == (False, [("en_XX-a-low", True)])


async def test_enter_presses_the_button_that_has_the_keyboard_and_not_finish(user):
    wizard = await name_both(user)
    await user.press("Return", "Return")
    buttons(wizard)["Back"].setFocus()
    await user.press("Return")

    assert (wizard.step.question.key, user.kith.engine.registry.primary) == ("formality", None)


async def test_escape_keeps_the_answers_for_later_and_cancel_drops_them(user):
    await name_both(user)
    await user.press("Esc")
    assert (await user.open("interview")).talk.given["name"] == "Juno"

    await user.click(user.shell.wizard, "Cancel")
    assert (await user.open("interview")).talk.given == {}


async def test_one_of_hundreds_of_voices_is_found_by_searching(user, monkeypatch):
    async def offered(provider):
        return [
            Offered(provider, f"v{number}", f"Voice {number}", "") for number in range(230) if provider == "elevenlabs"
        ]

    monkeypatch.setattr(user.kith.engine.voices, "offered", offered)
    wizard = await name_both(user)
    await user.press("Return", "Return")
    await user.click(wizard, "Show my ElevenLabs voices")
    wizard.step.voices.search.setText("voice 229")
    await user.click(wizard, "Voice 229")
    await user.click(wizard, "Finish")

    voice = user.kith.engine.registry.primary.voice
    assert (voice.provider, voice.main.voice_id) == ("elevenlabs", "v229")


async def test_after_the_interview_the_keyboard_is_back_on_the_page(user):
    page = await user.open("today")
    buttons(user.shell.window.invitation)["Begin"].setFocus()
    await user.press("Space", *["Return"] * 6)

    assert page.isAncestorOf(user.shell.window.focusWidget())
