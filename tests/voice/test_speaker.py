"""The system's voice, through a real sound server."""

import asyncio
from array import array

import pytest

from app.base.errors import Unavailable
from app.engine import Engine
from app.identity.schema import Voice
from app.voice import speaker
from app.voice.system_voice import synthesize
from app.voice.voices import Speaking, Utterance
from tests.support.children import running
from tests.support.on_desktop import require
from tests.support.virtual import once
from tests.support.waiting import eventually

LOUD = 2000
LONG = "on and " * 70


def children():
    return running("app.voice.child")


async def test_words_are_heard_on_whichever_device_is_chosen_at_the_time(kith, inside, ears):
    first, second = await ears("speaker"), await ears("to_microphone")
    await kith.engine.messages.say("Stretch")
    assert ((await first.take()).peak > LOUD, (await second.take()).peak) == (True, 0)

    inside.run("pactl", "set-default-sink", "to_microphone")
    await kith.engine.messages.say("Stretch")
    assert ((await first.take()).peak, (await second.take()).peak > LOUD) == (0, True)


async def test_the_device_in_the_settings_plays_and_an_unplugged_one_gives_way(kith, ears):
    usual, other = await ears("speaker"), await ears("to_microphone")
    [chosen] = [name for name in await kith.engine.voices.devices() if "to_microphone" in name]
    await kith.engine.settings.change({"voice.output_device": chosen})
    await kith.engine.messages.say("Tea")
    assert ((await usual.take()).peak, (await other.take()).peak > LOUD) == (0, True)

    await kith.engine.settings.change({"voice.output_device": "Headphones"})
    [delivery] = (await kith.engine.messages.say("Tea")).deliveries
    assert (await usual.take()).peak > LOUD
    assert '"Headphones" is not connected' in delivery.detail
    [sound] = [check for check in await kith.engine.health.check() if check.name == "sound"]
    assert (sound.status, sound.detail) == ("warning", delivery.detail)


async def test_two_voices_never_overlap_even_from_two_processes(kith, streams):
    voices, command = kith.engine.voices, Engine(kith.home, kith.settings, kith.clock, []).voices
    speaking = asyncio.gather(
        voices.speak(Utterance("One")), voices.preview("system", Voice(), "Two"), command.speak(Utterance("Three"))
    )
    at_once = set()
    while not speaking.done():
        at_once.add(await asyncio.to_thread(streams))
    await speaking
    await command.close()

    assert max(at_once) == 1


async def test_stop_ends_what_is_said_and_what_waits_and_frees_the_voice(kith, streams):
    told = []
    kith.engine.events.subscribe(Speaking, lambda event: told.append(event.on))
    await kith.engine.messages.notify(LONG)
    await kith.engine.messages.notify(LONG)
    await eventually(streams, "the speech to start")
    assert kith.engine.voices.speaking

    await kith.engine.voices.stop()
    assert (told, kith.engine.voices.speaking) == ([True, False], False)
    await eventually(lambda: not streams(), "silence")
    assert [await kith.speech(place) for place in (0, 1)] == [("muted", "It was stopped.")] * 2
    assert (await kith.engine.messages.say("Next")).deliveries[0].status == "delivered"


async def test_a_preview_ignores_mute_and_gives_way_to_the_next_or_to_a_cancellation(kith, streams):
    await kith.engine.messages.mute(on=True)
    first = asyncio.ensure_future(kith.engine.voices.preview("system", Voice(), LONG))
    await eventually(streams, "the preview to start")
    second = asyncio.ensure_future(kith.engine.voices.preview("system", Voice(), LONG))
    await asyncio.wait_for(first, 60)

    await eventually(streams, "the next preview")
    second.cancel()
    await asyncio.wait([second])
    assert not kith.engine.voices.speaking
    await eventually(lambda: not streams(), "silence")


async def test_speed_and_volume_are_heard(kith, ear):
    await kith.engine.voices.preview("system", Voice(speed=0.7), "Water the plants")
    slow = await ear.take()
    await kith.engine.voices.preview("system", Voice(speed=1.2, volume=0.4), "Water the plants")
    quick = await ear.take()

    assert quick.seconds < 0.8 * slow.seconds
    assert 0.25 * slow.peak < quick.peak < 0.55 * slow.peak


async def test_a_chime_needs_no_voice_and_is_short_however_long_the_words(kith, ear, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    await kith.add(LONG, once("2027-03-01T08:00"), speech="chime")

    assert await kith.speech() == ("delivered", "")
    assert 0.3 < (await ear.take()).seconds < 3


async def test_the_child_ends_when_it_is_idle_and_one_that_dies_is_replaced(kith, monkeypatch):
    await kith.engine.messages.say("Tea")
    [child] = children()
    child.kill()
    await eventually(lambda: not child.is_running(), "the child to be gone")

    monkeypatch.setattr(speaker, "IDLE_SECONDS", 0.05)
    await kith.engine.messages.say("Tea")
    await eventually(lambda: not children(), "the child to end")


async def test_with_no_device_the_cause_and_remedy_are_named(kith, tmp_path, monkeypatch):
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/nowhere")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    (tmp_path / "alsa.conf").write_text("pcm.absent { type hw card 99 }")

    with pytest.raises(Unavailable, match=r"no sound device.*sound settings"):
        await kith.engine.voices.speak(Utterance("Stretch"))


async def test_with_no_voice_the_package_is_named(kith, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))

    with pytest.raises(Unavailable, match="Install the package espeak-ng"):
        await kith.engine.voices.check_sound()


@pytest.mark.parametrize("text", ["--version", "[[h@l'oU]]", "<audio src='x'/>", "Grüße 🎉"])
def test_text_that_looks_like_an_order_is_only_spoken(text):
    require("espeak-ng")
    assert max(array("h", synthesize(text).samples)) > LOUD
