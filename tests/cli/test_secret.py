import asyncio
import os
import subprocess

import psutil
import pytest

from tests.support.on_desktop import wait_for
from tests.ui.settings.real_keyring import RealKeyring
from tests.voice.scripted_eleven_labs import KEY, ScriptedElevenLabs


@pytest.fixture
def keyring(desktop, monkeypatch, alone):
    del alone.env["PYTHON_KEYRING_BACKEND"]
    alone.env["DBUS_SESSION_BUS_ADDRESS"] = desktop.env["DBUS_SESSION_BUS_ADDRESS"]
    return RealKeyring(desktop, monkeypatch)


def test_secrets_are_saved_listed_by_source_and_removed(keyring, alone):
    assert alone.json("secret", "set", "ElevenLabs", typed=f"{KEY}\r\n") == {"name": "elevenlabs", "source": "keyring"}
    assert alone.says("secret", "set", "work-mail", typed="pass word") == "Saved in the keyring.\n"
    variables = {"KITH_SECRET_WORK_MAIL": "x", "OPENAI_API_KEY": "y"}
    assert alone.json("secret", "list", **variables) == [
        {"name": "elevenlabs", "source": "keyring"},
        {"name": "openai", "source": "OPENAI_API_KEY"},
        {"name": "work-mail", "source": "KITH_SECRET_WORK_MAIL"},
    ]
    assert len(alone.json("secret", "list", "--limit", 1)) == 1

    assert "KITH_SECRET_WORK_MAIL is set here" in alone.says("secret", "remove", "work-mail", **variables)
    assert alone.json("secret", "remove", "elevenlabs") == {"name": "elevenlabs", "source": None}
    assert alone.json("secret", "list") == []
    assert "no secret named elevenlabs" in alone.refuses("secret", "remove", "elevenlabs")


def test_at_a_terminal_the_key_is_asked_for_and_does_not_show(keyring, alone):
    ours, theirs = os.openpty()
    with os.fdopen(ours, "r+b", buffering=0) as terminal:
        asking = alone.start("secret", "set", "elevenlabs", stdin=theirs, stderr=theirs, start_new_session=True)
        assert b"it will not show" in terminal.read(1000)
        terminal.write(f"{KEY}\n".encode())
        assert asking.wait(60) == 0
        assert KEY.encode() not in terminal.read(1000)
    os.close(theirs)

    assert alone.json("secret", "list") == [{"name": "elevenlabs", "source": "keyring"}]


def test_a_keyring_that_hangs_does_not_keep_the_command_from_ending(keyring, alone):
    daemon = psutil.Process(keyring.pid)
    daemon.suspend()
    try:
        listing = alone.start("secret", "list", stdout=subprocess.DEVNULL)
        wait_for(lambda: listing.poll() is not None, "the command to end", 60)
    finally:
        daemon.resume()

    assert (listing.returncode, "The keyring does not answer." in listing.stderr.read()) == (1, True)


def test_with_no_keyring_nothing_is_saved_and_the_variable_is_the_way_out(alone):
    complaint = alone.refuses("secret", "set", "elevenlabs", typed=KEY, status=1)
    assert "There is no keyring" in complaint
    assert "KITH_SECRET_ELEVENLABS" in complaint
    assert [path for path in alone.folder.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()] == []

    listed = alone.run("secret", "list", "--json", KITH_SECRET_ELEVENLABS=KEY)
    assert listed.output == '[{"name": "elevenlabs", "source": "KITH_SECRET_ELEVENLABS"}]\n'
    assert (listed.status, "There is no keyring" in listed.errors) == (0, True)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("set", "elevenlabs"), "The secret is empty"),
        (("set", f"ELEVENLABS_API_KEY={KEY}"), "cannot be the name"),
        (("test", "doorbell"), "It can test: elevenlabs"),
    ],
)
def test_a_slip_is_named_and_no_key_is_repeated(alone, words, cause):
    complaint = alone.refuses("secret", *words)
    assert cause in complaint
    assert KEY not in complaint


async def test_the_key_in_force_is_tried_with_its_service(real):
    async with ScriptedElevenLabs() as server:
        real.home.config.write_text(f'voice.elevenlabs_url = "{server.url}"\n')
        tested = await asyncio.to_thread(real.json, "secret", "test", "elevenlabs", ELEVENLABS_API_KEY=KEY)

    assert tested == {"name": "elevenlabs", "detail": "The key works, with 9,000 of 10,000 credits left."}
