"""Against the test desktop's real GNOME Keyring."""

import asyncio
from importlib import import_module

import psutil
import pytest

from app.base import keychain
from app.base.errors import BadInput, Unavailable
from tests.ui.settings.real_keyring import RealKeyring

KEY = "sk_0123456789abcdef"
WAY_OUT = "or give the key in the environment variable KITH_SECRET_ELEVENLABS."
PLAIN_TEXT_BACKEND = """
import os, pathlib, keyring.backend

class InAFile(keyring.backend.KeyringBackend):
    priority = 0.5
    def get_password(self, service, name): return None
    def set_password(self, service, name, secret): pathlib.Path(__file__).with_name("kept").write_text(secret)
"""


@pytest.fixture
def keyring(desktop, monkeypatch):
    return RealKeyring(desktop, monkeypatch)


async def refusal(call):
    with pytest.raises(Unavailable) as refused:
        await call
    assert refused.value.remedy.endswith(WAY_OUT)
    return refused.value.title


async def test_kiths_variable_comes_first_then_the_usual_one_then_the_keyring(keyring, monkeypatch):
    assert await keychain.secret("elevenlabs") is None
    await keychain.store("elevenlabs", f"\ufeff {KEY}\u200b\r\n")
    assert await keychain.secret("elevenlabs") == KEY

    for variable in ("ELEVENLABS_API_KEY", "KITH_SECRET_ELEVENLABS"):
        monkeypatch.setenv(variable, f"from {variable}")
        assert await keychain.secret("elevenlabs") == f"from {variable}"
    assert "from" not in repr(keychain.in_environment("elevenlabs"))


async def test_a_locked_keyring_is_reported_as_locked(keyring):
    await keychain.store("elevenlabs", KEY)
    keyring.lock()

    for call in (keychain.secret("elevenlabs"), keychain.store("elevenlabs", KEY), keychain.forget("elevenlabs")):
        assert await refusal(call) == "The keyring is locked."


async def test_a_missing_keyring_is_reported_and_found_once_it_is_there(keyring, monkeypatch, tmp_path):
    with monkeypatch.context() as before_login:
        before_login.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path / 'none'}")
        assert await refusal(keychain.store("elevenlabs", KEY)) == "There is no keyring on this desktop."

    assert await keychain.check_keyring() == "The keyring is unlocked."


async def test_a_keyring_that_hangs_is_waited_for_once_and_used_again_when_it_answers(keyring, monkeypatch):
    await keychain.store("elevenlabs", KEY)
    daemon = psutil.Process(keyring.pid)
    daemon.suspend()
    try:
        assert await refusal(keychain.secret("elevenlabs")) == "The keyring does not answer."
        monkeypatch.setattr(keychain, "READ_SECONDS", 3600)
        assert await refusal(asyncio.wait_for(keychain.secret("elevenlabs"), 30)) == "The keyring does not answer."
    finally:
        daemon.resume()

    await keyring.answers_again()
    assert await keychain.secret("elevenlabs") == KEY


async def test_a_keyring_that_keeps_plain_text_is_given_no_key(tmp_path, monkeypatch):
    (tmp_path / "in_a_file.py").write_text(PLAIN_TEXT_BACKEND)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "in_a_file.InAFile")
    # For the tests that follow, the real keyrings must stay on offer, and this class must not.
    import_module("keyring.backends.SecretService")
    monkeypatch.setattr("keyring.backend.KeyringBackend._classes", set())
    monkeypatch.setattr("keyring.backend.get_all_keyring", list)

    assert "plain text" in await refusal(keychain.store("elevenlabs", KEY))
    assert not (tmp_path / "kept").exists()


@pytest.mark.parametrize("pasted", [" \n", f"{KEY}\n{KEY}", KEY * 500])
def test_what_cannot_be_a_key_is_refused_without_being_repeated(pasted):
    with pytest.raises(BadInput, match="The secret") as refused:
        keychain.as_pasted(pasted)
    assert KEY not in str(refused.value)
