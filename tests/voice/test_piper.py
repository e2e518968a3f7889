"""Real Piper speech at the test desktop's speaker, and fetching a voice with the hub's real client."""

import asyncio
import hashlib

import pytest
from aiohttp import web

from app.base.errors import BadInput, Unavailable
from app.identity.schema import Voice
from app.voice import piper_files
from tests.support.virtual import once
from tests.support.waiting import eventually

JOHN = "en_US-john-medium"
CONTENT = bytes(3 * 2**20)


@pytest.fixture
async def hub(inside, monkeypatch):
    """Has one voice, of nothing but zeros. While `open` is not set it stalls half-way."""
    if not piper_files.installed():
        pytest.skip("Piper is not installed.")

    async def serve(request):
        state["asked"] += 1
        if JOHN not in request.path:
            return web.Response(status=404, headers={"X-Error-Code": "EntryNotFound"})
        content = b"{}" if request.path.endswith(".json") else CONTENT
        headers = {"ETag": f'"{hashlib.sha256(content).hexdigest()}"', "X-Repo-Commit": "a" * 40}
        response = web.StreamResponse(headers=headers | {"Content-Length": str(len(content))})
        await response.prepare(request)
        if request.method == "GET":
            await response.write(content[: 2**20])
            if content is CONTENT:
                await state["open"].wait()
            await response.write(content[2**20 :])
        return response

    state, app = {"open": asyncio.Event(), "asked": 0}, web.Application()
    app.router.add_get(f"/{piper_files.REPOSITORY}/resolve/{{file:.*}}", serve)
    await (runner := web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)).setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{runner.addresses[0][1]}")
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    yield state
    await runner.cleanup()


async def ready(kith):
    return [each.id for each in await kith.engine.voices.offered("piper") if each.ready]


async def test_piper_speaks_at_the_identitys_speed_and_volume(piper, kith, ear):
    await kith.meet({"voice.main.speed": 0.7})
    await kith.engine.messages.say("Water the plants on the balcony")
    slow = await ear.take()
    await kith.engine.voices.preview("piper", Voice(speed=1.2, volume=0.4), "Water the plants on the balcony")
    quick = await ear.take()

    assert await kith.speech() == ("delivered", "")
    assert (await kith.check("voice")).detail == f"Piper speaks, as {piper_files.USUAL}."
    assert 0.8 < quick.seconds < 0.9 * slow.seconds
    assert 0.25 * slow.peak < quick.peak < 0.55 * slow.peak


async def test_until_a_voice_is_downloaded_the_system_speaks_and_nothing_is_fetched(hub, kith, ear):
    await kith.add("tea", once("2027-03-01T09:00"))
    await kith.until("09:00")
    check = await kith.check("voice")

    assert ((await ear.take()).seconds > 0.5, await kith.speech()) == (True, ("delivered", ""))
    assert (check.status, "not downloaded" in check.detail) == ("ok", True)
    with pytest.raises(Unavailable, match="not downloaded"):
        await kith.engine.voices.preview("piper", Voice(), "Hello")
    assert (await ready(kith), hub["asked"]) == ([], 0)


async def test_a_cancelled_download_leaves_nothing_broken_and_the_next_one_finishes(hub, kith):
    shares = []
    download = asyncio.ensure_future(kith.engine.voices.download(JOHN, shares.append))
    await eventually(lambda: shares, "the first progress")
    download.cancel()
    await asyncio.wait([download])
    assert 0 < max(shares) < 0.5
    assert (await ready(kith), list(piper_files.cache().rglob("*.incomplete"))) == ([], [])

    hub["open"].set()
    await kith.engine.voices.download(JOHN, (shares := []).append)
    assert (shares == sorted(shares), len(set(shares)) > 3, shares[-1]) == (True, True, 1)
    assert await ready(kith) == [JOHN]


async def test_a_damaged_voice_gives_way_to_the_systems(hub, kith):
    hub["open"].set()
    await kith.engine.voices.download(JOHN)
    await kith.engine.messages.say("Tea")
    check = await kith.check("voice")

    assert await kith.speech() == ("delivered", f"The system's voice spoke instead. The Piper voice {JOHN} is damaged.")
    assert check.status == "warning"
    assert f"Delete the folder {piper_files.cache() / 'models--rhasspy--piper-voices'}," in check.remedy


async def test_a_name_that_is_no_voice_is_refused(hub, kith):
    with pytest.raises(BadInput, match="is not a Piper voice"):
        await kith.engine.voices.download("../../elsewhere")
    with pytest.raises(BadInput, match="no Piper voice named"):
        await kith.engine.voices.download("en_US-nobody-low")
