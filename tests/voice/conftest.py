import asyncio
import os
from array import array

import pytest

from app.base.errors import Unavailable
from app.delivery.channels.speech import SpeechChannel
from app.voice import piper_files
from app.voice.link import ask_once
from tests.conftest import NO_DOWNLOAD
from tests.support.on_desktop import require
from tests.support.virtual import VirtualKith
from tests.support.waiting import eventually
from tests.voice.scripted_eleven_labs import KEY, ScriptedElevenLabs

RATE = 22050
AUDIBLE = 300
FROM_THE_DESKTOP = (
    "HOME",
    "PULSE_SERVER",
    "XDG_RUNTIME_DIR",
    "XDG_CURRENT_DESKTOP",
    "XDG_CONFIG_HOME",
    "DBUS_SESSION_BUS_ADDRESS",
    "DBUS_SYSTEM_BUS_ADDRESS",
)


class Ear:
    """Records one output of the test desktop."""

    def __init__(self, desktop, sink, file):
        self._file, self._from = file, 0
        with file.open("wb") as output:
            form = ("--format=s16le", "--channels=1", f"--rate={RATE}")
            desktop.spawn("parec", "-d", f"{sink}.monitor", "--latency-msec=20", *form, stdout=output)

    async def take(self):
        """What was heard since the last time, without the silence around it."""
        # What has been played may still be on its way to the file.
        enough = self._file.stat().st_size + RATE // 2
        await eventually(lambda: self._file.stat().st_size > enough, "the recording to go on")
        data = self._file.read_bytes()
        end = len(data) // 2 * 2
        samples, self._from = array("h", data[self._from : end]), end
        loud = [place for place, each in enumerate(samples) if abs(each) > AUDIBLE]
        return Heard(samples[loud[0] : loud[-1]] if loud else ())


class Heard:
    def __init__(self, samples):
        # Whenever a busy machine keeps the speaker waiting, the sound server fills the gap with zeros.
        self.seconds, self.peak = (len(samples) - samples.count(0)) / RATE, max(samples, default=0)


@pytest.fixture(scope="session")
def piper_cache():
    """The user's own cache, so that the voice is fetched once."""
    if not piper_files.installed():
        pytest.skip("Piper is not installed.")
    if not piper_files.files_of(piper_files.USUAL):
        try:
            asyncio.run(ask_once("download", seconds=None, voice_id=piper_files.USUAL))
        except Unavailable as error:
            pytest.skip(f"{NO_DOWNLOAD}: {error}")
    return piper_files.cache()


@pytest.fixture
def inside(desktop, tmp_path, monkeypatch):
    """This process is on the test desktop, with no key and no Piper voice."""
    require("espeak-ng")
    for name in FROM_THE_DESKTOP:
        monkeypatch.setenv(name, desktop.env[name])
    for name in [name for name in os.environ if "ELEVENLABS" in name or name.startswith("PULSE_SINK")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    return desktop


@pytest.fixture
def patient(monkeypatch):
    """Speech starts without the desktop's word on do-not-disturb if that is slow to come, as on a busy machine."""
    monkeypatch.setattr("app.voice.voices.PROBE_HEAD_START_SECONDS", 60)
    monkeypatch.setattr("app.voice.presence.PROBE_SECONDS", 60)


@pytest.fixture
def piper(piper_cache, inside, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(piper_cache))


@pytest.fixture
async def ears(inside, tmp_path):
    async def open_on(sink):
        await (ear := Ear(inside, sink, tmp_path / f"{sink}.raw")).take()
        return ear

    return open_on


@pytest.fixture
async def ear(ears):
    return await ears("speaker")


@pytest.fixture
def streams(inside):
    return lambda: len(inside.run("pactl", "list", "short", "sink-inputs").splitlines())


@pytest.fixture
async def kith(inside, tmp_path):
    """The real engine and real speech, on the virtual clock."""
    async with VirtualKith(tmp_path / "home", channels=[SpeechChannel()]) as kith:
        yield kith


@pytest.fixture
async def server(kith, monkeypatch):
    """The primary speaks through it."""
    monkeypatch.setenv("ELEVENLABS_API_KEY", KEY)
    async with ScriptedElevenLabs() as server:
        await kith.engine.settings.change({"voice.elevenlabs_url": server.url})
        await kith.meet({"voice.provider": "elevenlabs", "voice.main.voice_id": "v7"})
        yield server
