"""The test desktop's real microphone, a real Whisper, and fetching a model with the hub's real client."""

import asyncio
import base64
import hashlib
import math
import random
import wave
from array import array

import pytest
from aiohttp import web

from app.base.errors import BadInput, KithError
from app.base.health import Health
from app.base.sections.microphone import Microphone
from app.voice import listening, whisper_files
from app.voice.piper_files import cache
from app.voice.take import Take
from tests.support.children import running
from tests.support.hearing import listeners, script_whisper, spoken, stand_in_model, whisper_folder
from tests.support.process import QuickKith
from tests.support.virtual import once
from tests.support.waiting import eventually

WEIGHTS = bytes(3 * 2**20)


def listen(kith, take):
    engine = kith.engine
    return asyncio.ensure_future(engine.hearing.listen(take, engine.voices, engine.home.lock("speech")))


async def doctor(kith):
    kith.engine.hearing.register_check(health := Health())
    [check] = await health.check()
    return check


def recorders():
    return running("app.voice.recorder")


@pytest.fixture
async def ready(kith, tmp_path):
    await kith.engine.settings.change({"microphone.model": str(stand_in_model(tmp_path / "model"))})


@pytest.fixture
async def hub(inside, monkeypatch):
    """Has the usual model, of nothing but zeros. While `open` is not set it stalls half-way."""
    if not whisper_files.installed():
        pytest.skip("faster-whisper is not installed.")

    async def serve(request):
        state["asked"] += 1
        content = WEIGHTS if request.path.endswith(".bin") else request.path.encode()
        headers = {"ETag": f'"{hashlib.sha256(content).hexdigest()}"', "X-Repo-Commit": "a" * 40}
        response = web.StreamResponse(headers=headers | {"Content-Length": str(len(content))})
        await response.prepare(request)
        if request.method == "GET":
            await response.write(content[: 2**20])
            if content is WEIGHTS:
                await state["open"].wait()
            await response.write(content[2**20 :])
        return response

    state, app = {"open": asyncio.Event(), "asked": 0}, web.Application()
    app.router.add_get("/Systran/faster-whisper-base.en/resolve/main/{file}", serve)
    await (runner := web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)).setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{runner.addresses[0][1]}")
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    yield state
    await runner.cleanup()


async def test_the_chosen_device_is_open_only_while_it_listens(ready, kith, inside, monkeypatch):
    script_whisper(monkeypatch, " Hello.")
    other = ("source_name=headset", "master=speaker.monitor", "source_properties=device.description=Headset")
    inside.run("pactl", "load-module", "module-remap-source", *other)
    devices = await kith.engine.hearing.devices()
    assert ("Headset" in devices, len(devices)) == (True, 2)
    await kith.engine.settings.change({"microphone.input_device": "Headset"})

    heard = listen(kith, take := Take(held=True))
    await eventually(lambda: take.levels, "the first sound")
    assert (listeners(inside, "headset"), listeners(inside)) == (1, 0)
    take.finish()
    assert await heard == "Hello"
    await eventually(lambda: not listeners(inside, "headset"), "the device to be let go")
    assert len(recorders()) == 1

    await kith.engine.settings.change({"microphone.input_device": "Gone"})
    heard = listen(kith, take := Take(held=True))
    await eventually(lambda: take.levels, "the first sound")
    assert (listeners(inside), '"Gone" is not connected' in take.note) == (1, True)
    heard.cancel()
    await asyncio.wait([heard])
    assert (recorders(), kith.engine.hearing.take) == ([], None)
    await eventually(lambda: not listeners(inside), "the server to notice")
    assert (await doctor(kith)).status == "warning"


async def test_the_limit_ends_a_recording(ready, kith, inside, monkeypatch):
    script_whisper(monkeypatch, "")
    monkeypatch.setattr("app.voice.take.LONGEST_SECONDS", 0.3)

    assert (await listen(kith, take := Take(held=True)), take.at_limit) == ("", True)
    await eventually(lambda: not listeners(inside), "the device to be let go")


async def test_kith_falls_silent_and_a_reminder_that_comes_meanwhile_is_said_afterwards(
    ready, kith, ear, streams, monkeypatch
):
    script_whisper(monkeypatch, "")
    saying = asyncio.ensure_future(kith.engine.messages.say("On and on it goes. " * 20))
    await eventually(streams, "Kith to speak")
    heard = listen(kith, take := Take(held=True))
    await eventually(lambda: take.levels, "the first sound")
    assert [each.status for each in (await saying).deliveries] == ["muted"]
    await ear.take()

    await kith.add("tea", once("2027-03-01T09:00"))
    ringing = asyncio.ensure_future(kith.until("09:00"))
    await eventually(lambda: kith.engine.voices.speaking, "the reminder to want its turn")
    later = len(take.levels) + 20
    await eventually(lambda: len(take.levels) > later, "another second of listening")
    assert (await ear.take()).seconds == 0
    take.finish()
    await asyncio.gather(heard, ringing)
    assert ((await ear.take()).seconds > 0.3, await kith.speech()) == (True, ("delivered", ""))


@pytest.fixture
def speech(tmp_path):
    with wave.open(str(spoken("What reminders do I have today?", tmp_path / "said.wav"))) as file:
        return file.readframes(file.getnframes()), file.getframerate()


async def test_only_speech_gives_words_at_whatever_rate_the_device_has(speech):
    chance, length, model, ears = random.Random(1), 3 * 16_000, whisper_folder(), listening.Listening()
    noises = {
        "nothing": [],
        "silence": [0] * length,
        "hiss": [chance.gauss(0, 3000) for _ in range(length)],
        "hum": [6000 * math.sin(at / 51) + 2000 * math.sin(at / 17) for at in range(length)],
        "typing": [chance.gauss(0, 5000) * math.exp(-(at % 2900) / 60) for at in range(length)],
    }

    def words(samples, rate=16_000, **settings):
        sound = {"samples": base64.b64encode(samples).decode(), "rate": rate}
        return ears.transcribe(sound, Microphone(**settings), model)

    try:
        found = {name: await words(array("h", map(int, each)).tobytes()) for name, each in noises.items()}
        assert found == dict.fromkeys(noises, "")
        assert "reminders do i have today" in (await words(*speech)).lower()
        with pytest.raises(BadInput, match="no language “xx”"):
            await words(*speech, language="xx")
    finally:
        await ears.close()


async def test_the_model_comes_only_on_request_and_a_cancelled_download_leaves_nothing(hub, kith):
    hearing = kith.engine.hearing
    with pytest.raises(whisper_files.NotDownloaded, match="148 MB"):
        await listen(kith, Take())
    assert ((await doctor(kith)).status, hub["asked"]) == ("ok", 0)

    download = asyncio.ensure_future(hearing.download((shares := []).append))
    await eventually(lambda: shares, "the first progress")
    download.cancel()
    await asyncio.wait([download])
    assert (0 < max(shares) < 0.5, hearing.readiness().ready, list(cache().rglob("*.incomplete"))) == (True, False, [])

    hub["open"].set()
    assert (await hearing.download(shares.append)).ready
    assert (shares[-1], "with the model base.en" in (await doctor(kith)).detail) == (1, True)

    (take := Take()).finish()
    with pytest.raises(KithError, match="damaged") as raised:
        await listen(kith, take)
    assert f"{cache() / 'models--Systran--faster-whisper-base.en'}," in raised.value.remedy


def test_the_commands_say_what_is_lacking(tmp_path, monkeypatch):
    model = stand_in_model(tmp_path / "my model")
    with QuickKith(tmp_path / "kith") as kith:

        def status(name):
            kith.home.config.write_text(f"microphone.model = '{name}'\n")
            return kith.says("microphone", "status")

        assert kith.json("microphone", "status")["megabytes"] == 148
        assert "is ready" in status(model)
        assert kith.json("microphone", "download")["ready"]
        (model / "tokenizer.json").unlink()
        assert "has no tokenizer.json" in status(model)
        assert "neither a speech model nor a folder" in status("~nobody-of-that-name/huge")
        monkeypatch.setattr(whisper_files, "installed", lambda: False)
        assert "kith-assistant[whisper]" in kith.refuses("microphone", "download", status=1)
