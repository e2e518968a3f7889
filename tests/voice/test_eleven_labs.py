"""The real SDK against a scripted server, heard at the test desktop's speaker."""

import asyncio

import pytest

from app.base import keychain
from app.base.errors import BadInput, KithError, Unavailable
from app.identity.schema import Voice
from tests.support.children import command_lines
from tests.support.virtual import once, script
from tests.support.waiting import eventually
from tests.voice.scripted_eleven_labs import KEY, LEVEL, TONE_SECONDS

SETTINGS = {"stability": 0.3, "similarity_boost": 0.9, "style": 0.2, "speed": 1.1}


async def test_speech_plays_as_it_streams_with_the_identitys_settings(kith, server, ear, streams):
    await kith.meet({"voice.main": SETTINGS | {"voice_id": "v7", "volume": 0.5}})
    server.stream = server.in_two_parts
    saying = asyncio.ensure_future(kith.engine.messages.say("Read **this**: https://example.org/a"))
    await eventually(streams, "sound before the stream has ended")
    server.go_on.set()
    message, heard = await saying, await ear.take()

    [request] = server.spoken
    assert (request["voice"], request["text"], request["voice_settings"]) == ("v7", "Read this:", SETTINGS)
    assert (request["output_format"], request["model_id"]) == ("pcm_24000", "eleven_multilingual_v2")
    assert heard.peak == pytest.approx(LEVEL / 2, rel=0.2)
    assert heard.seconds > 1.8 * TONE_SECONDS
    assert message.text == "Read **this**: https://example.org/a"
    assert KEY not in str(command_lines())


async def test_each_assistant_and_background_work_have_their_own_voice(kith, server):
    await kith.meet({"voice.algorithm": {"voice_id": "v8"}})
    await kith.engine.registry.add("Scout")
    await kith.meet({"voice.provider": "elevenlabs"}, da="Scout")

    await kith.engine.runner.run_now((await kith.add("build", {"type": "manual"}, action=script("echo built"))).id)
    await kith.engine.settled()
    await kith.engine.messages.say("Found it", da="Scout")
    await kith.engine.registry.make_primary("Scout")
    await kith.engine.messages.say("Hello")

    # Scout names no voice, and has the account's first.
    assert [(each["voice"], each["text"]) for each in server.spoken] == [
        ("v8", "built"),
        ("v0", "Found it"),
        ("v0", "Hello"),
    ]


async def test_whatever_goes_wrong_another_voice_speaks_and_health_shows_why(kith, server, ear, caplog):
    faults = [
        ((401, "invalid_api_key"), server.whole, "refused the key"),
        ((401, "quota_exceeded"), server.whole, "quota is used up"),
        ((429, "too_many_concurrent_requests"), server.whole, "too many requests"),
        (None, server.silent, "sent nothing for 3 seconds"),
        (None, server.cut, "broke off"),
    ]
    for server.refusal, server.stream, cause in faults:
        [delivery] = (await kith.engine.messages.say("Tea")).deliveries
        check = await kith.check("voice")

        assert (await ear.take()).peak > LEVEL * 1.2, cause
        assert (delivery.status, check.status) == ("delivered", "warning")
        assert delivery.detail.startswith("The system's voice spoke instead.")
        assert cause in delivery.detail
        assert cause in check.detail
        assert KEY not in f"{delivery} {check} {caplog.text}"

    server.stream = server.whole
    await kith.engine.messages.say("Tea")
    assert (await kith.speech(), (await kith.check("voice")).status) == (("delivered", ""), "ok")


async def test_piper_comes_next_and_a_preview_has_no_fallback(piper, kith, server):
    server.refusal = (401, "quota_exceeded")
    await kith.engine.messages.say("Tea")
    assert await kith.speech() == ("delivered", "Piper spoke instead. The ElevenLabs quota is used up.")

    with pytest.raises(KithError, match="quota is used up"):
        await kith.engine.voices.preview("elevenlabs", Voice(voice_id="v1"), "Hello")

    await kith.meet({"voice.provider": "piper", "voice.main.voice_id": ""})
    assert (await kith.check("voice")).status == "ok"


async def test_nothing_is_sent_that_is_private_or_will_not_be_heard(kith, server, inside, patient):
    answered = await kith.add("tea", once("2027-03-01T09:00"))
    await kith.add("see the oncologist", once("2027-03-01T09:01"), private=True)
    await kith.add("lunch", once("2027-03-01T12:00"))
    await kith.until("08:59:58")
    await kith.engine.answers.done(answered.id)
    await kith.until("09:02")
    inside.run("dunstctl", "set-paused", "true")
    await kith.until("12:01")
    await kith.meet({"voice.provider": "system", "voice.main.voice_id": ""})
    await kith.engine.messages.say("Tea")

    assert [each["text"] for each in server.spoken] == ["Reminder"]


async def test_every_page_of_voices_is_listed_with_the_key_from_the_keyring(kith, server, monkeypatch):
    monkeypatch.delenv("ELEVENLABS_API_KEY")
    await kith.engine.messages.say("Tea")
    assert await kith.speech() == ("delivered", "The system's voice spoke instead. There is no ElevenLabs key.")

    await keychain.store("elevenlabs", KEY)
    offered = await kith.engine.voices.offered("elevenlabs")

    assert [each.id for each in offered] == [f"v{place}" for place in range(230)]
    assert (offered[0].name, offered[0].detail) == ("Voice 0", "british, middle aged")


async def test_trying_a_key_tells_a_bad_one_from_a_used_up_quota_and_from_no_server(kith, server):
    voices = kith.engine.voices
    assert await voices.test_key(f" {KEY}\n") == "The key works, with 9,000 of 10,000 credits left."

    with pytest.raises(KithError, match="refused the key") as refused:
        await voices.test_key("sk_wrong")
    assert "sk_wrong" not in str(refused.value)
    with pytest.raises(BadInput, match="special characters"):
        await voices.test_key("sk_one\nsk_two")
    server.used = 10000
    with pytest.raises(KithError, match="quota is used up"):
        await voices.test_key()
    await server.stop()
    with pytest.raises(Unavailable, match="cannot be reached"):
        await voices.test_key()
    assert server.spoken == []


async def test_the_key_is_never_sent_in_plain_text_to_another_machine(kith):
    with pytest.raises(BadInput, match="https://"):
        await kith.engine.settings.change({"voice.elevenlabs_url": "http://localhost.example.org"})
