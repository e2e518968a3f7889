"""The real keyring, and the real ElevenLabs SDK against a scripted server."""

import pytest

from app.base import keychain
from tests.support.at_the_windows import buttons
from tests.ui.settings.real_keyring import RealKeyring
from tests.voice.scripted_eleven_labs import KEY, ScriptedElevenLabs

FIELD = "ElevenLabs key"


@pytest.fixture
async def keyring(desktop, at, monkeypatch):
    async with ScriptedElevenLabs() as server:
        await at.enter("Server", server.url)
        assert at.settings.now.voice.elevenlabs_url == server.url
        yield RealKeyring(desktop, monkeypatch)


async def test_a_key_is_tested_then_kept_in_the_keyring_and_in_no_file(keyring, at, user, tmp_path, caplog):
    await at.enter(FIELD, "sk_mistyped")
    assert "Not saved. ElevenLabs refused the key." in at.words
    assert (at.control(FIELD).text(), await keychain.secret("elevenlabs")) == ("sk_mistyped", None)

    await at.enter(FIELD, f" {KEY} ")
    assert "The key is in the system's keyring." in at.words
    assert (at.control(FIELD).text(), at.control(FIELD).isUndoAvailable()) == ("", False)
    await user.click(at.page, "Test")
    assert "The key works, with 9,000 of 10,000 credits left." in at.words

    files = [path for folder in (tmp_path, keyring.home) for path in folder.rglob("*") if path.is_file()]
    assert {"kith.db", "config.toml", "login.keyring"} <= {path.name for path in files}
    assert [path for path in files if KEY.encode() in path.read_bytes()] == []
    assert KEY not in caplog.text + at.words

    await user.click(at.page, "Remove")
    assert ("No key yet." in at.words, await keychain.secret("elevenlabs")) == (True, None)


async def test_a_locked_keyring_is_said_to_be_locked_and_the_key_stays_in_its_field(keyring, at):
    keyring.lock()
    await at.enter(FIELD, KEY)

    assert "Not saved. The keyring is locked." in at.words
    assert "Unlock it, or give the key in the environment variable KITH_SECRET_ELEVENLABS." in at.words
    assert (at.control(FIELD).text(), "Unlock" in buttons(at.page)) == (KEY, True)


async def test_with_no_keyring_the_variable_is_the_way_out_and_is_named_once_it_is_used(at, user, monkeypatch):
    for variable in ("KITH_SECRET_ELEVENLABS", "ELEVENLABS_API_KEY"):
        monkeypatch.delenv(variable, raising=False)
    await at.turn_to("Keys")
    assert "There is no keyring on this desktop." in at.words
    assert "KITH_SECRET_ELEVENLABS" in at.words

    monkeypatch.setenv("ELEVENLABS_API_KEY", KEY)
    await user.press("Ctrl+Tab", "Ctrl+Shift+Tab")
    assert "The key comes from the variable ELEVENLABS_API_KEY." in at.words
    assert "Remove" not in buttons(at.page)
