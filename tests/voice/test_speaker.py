"""The system's voice, through a real sound server."""

import asyncio
from array import array

import pytest

from app.base.errors import Unavailable
from app.voice.speaker import Speaker
from app.voice.system_voice import synthesize
from tests.support.on_desktop import require
from tests.support.waiting import eventually

LOUD = 2000


@pytest.fixture
def speaker(tmp_path):
    require("espeak-ng")
    return Speaker(tmp_path / "speech.lock")


@pytest.fixture
def inside(desktop, monkeypatch):
    for name in ("HOME", "PULSE_SERVER", "XDG_RUNTIME_DIR"):
        monkeypatch.setenv(name, desktop.env[name])
    return desktop


def streams(desktop):
    return len(desktop.run("pactl", "list", "short", "sink-inputs").splitlines())


async def recording(desktop, sink, file):
    with file.open("wb") as output:
        desktop.spawn("parec", "-d", f"{sink}.monitor", "--latency-msec=20", "--format=s16le", stdout=output)
    await eventually(lambda: file.stat().st_size, "the recording to start")

    def loudest():
        data = file.read_bytes()
        return max(array("h", data[: len(data) // 2 * 2]))

    return loudest


async def test_words_are_heard_on_whichever_device_is_chosen_at_the_time(speaker, inside, tmp_path):
    first = await recording(inside, "speaker", tmp_path / "first")
    second = await recording(inside, "to_microphone", tmp_path / "second")
    await speaker.say("Stretch")
    await eventually(lambda: first() > LOUD, "sound on the first device")
    assert second() == 0

    inside.run("pactl", "set-default-sink", "to_microphone")
    await speaker.say("Stretch")
    await eventually(lambda: second() > LOUD, "sound on the second device")


async def test_two_messages_never_overlap_even_from_two_processes(speaker, inside, tmp_path):
    another_process = Speaker(tmp_path / "speech.lock")
    speaking = asyncio.gather(speaker.say("The first"), speaker.say("Two"), another_process.say("And the third"))
    at_once = set()
    while not speaking.done():
        at_once.add(await asyncio.to_thread(streams, inside))
    await speaking

    assert max(at_once) == 1


async def test_cancelling_stops_the_sound_and_frees_the_voice(speaker, inside):
    speaking = asyncio.ensure_future(speaker.say("on and " * 70))
    await eventually(lambda: streams(inside), "the speech to start")
    speaking.cancel()
    await asyncio.wait([speaking])

    await eventually(lambda: not streams(inside), "silence", seconds=10)
    await speaker.say("Next")


async def test_with_no_device_the_cause_and_remedy_are_named(speaker, tmp_path, monkeypatch):
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/nowhere")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    (tmp_path / "alsa.conf").write_text("pcm.absent { type hw card 99 }")

    with pytest.raises(Unavailable, match=r"no sound device.*sound settings"):
        await speaker.say("Stretch")


async def test_with_no_voice_the_package_is_named(speaker, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))

    with pytest.raises(Unavailable, match="Install the package espeak-ng"):
        await speaker.check()


@pytest.mark.parametrize("text", ["--version", "[[h@l'oU]]", "<audio src='x'/>", "Grüße 🎉"])
def test_text_that_looks_like_an_order_is_only_spoken(speaker, text):
    assert max(array("h", synthesize(text).samples)) > LOUD
