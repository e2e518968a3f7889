"""A locked screen and do-not-disturb: real dunst, and scripted services on a real bus for the other desktops."""

import asyncio

import pytest

from app.identity.schema import Voice
from app.voice import presence
from app.voice.presence import LOCKED, UNDISTURBED, reason_for_quiet
from tests.support.served import Notifications
from tests.support.virtual import once
from tests.support.waiting import eventually

dbus = pytest.importorskip("dbus_fast")
NOW = once("2027-03-01T08:00")
SAVER = ("org.freedesktop.ScreenSaver", "/org/freedesktop/ScreenSaver", "GetActive", [])


@pytest.fixture
async def service(inside):
    """Offers one call on the session bus. Its answer is what the future holds, once it holds something."""
    from dbus_fast.aio import MessageBus

    bus = await MessageBus().connect()

    async def offer(name, path, member, arguments, answer):
        def reply(call):
            value = answer.result()
            signature, body = ("v", dbus.Variant("b", value)) if member == "Get" else ("b", value)
            bus.send(dbus.Message.new_method_return(call, signature, [body]))

        def hear(call):
            if (call.path, call.member, call.body) != (path, member, arguments):
                return False
            answer.add_done_callback(lambda _: reply(call))
            return True

        bus.add_message_handler(hear)
        await bus.request_name(name, dbus.NameFlag.REPLACE_EXISTING)

    yield offer
    bus.disconnect()
    await bus.wait_for_disconnect()


def answered(value):
    (answer := asyncio.get_running_loop().create_future()).set_result(value)
    return answer


async def test_do_not_disturb_keeps_all_quiet_but_what_is_urgent_or_asked_for(kith, inside, ear, patient):
    inside.run("dunstctl", "set-paused", "true")
    await kith.add("tea", NOW)
    assert (await kith.speech(), (await ear.take()).peak) == (("muted", UNDISTURBED), 0)
    assert kith.screen.titles == ["tea"]

    for urgent in ({"priority": "high"}, {"must_do": True}):
        await kith.add("go", NOW, **urgent)
        assert await kith.speech() == ("delivered", "")
    assert (await kith.engine.messages.say("Hi")).deliveries[0].status == "delivered"
    await ear.take()
    await kith.engine.voices.preview("system", Voice(), "Hi")
    assert (await ear.take()).peak


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (SAVER, LOCKED),
        (("org.gnome.ScreenSaver", "/org/gnome/ScreenSaver", "GetActive", []), LOCKED),
        (
            (
                "org.freedesktop.login1",
                "/org/freedesktop/login1/session/auto",
                "Get",
                ["org.freedesktop.login1.Session", "LockedHint"],
            ),
            LOCKED,
        ),
        (
            (
                "org.freedesktop.Notifications",
                "/org/freedesktop/Notifications",
                "Get",
                ["org.freedesktop.Notifications", "Inhibited"],
            ),
            UNDISTURBED,
        ),
    ],
    ids=["screensaver", "gnome", "logind", "kde"],
)
async def test_each_desktops_way_of_saying_so_is_understood(call, reason, service, inside, patient, monkeypatch):
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", inside.env["DBUS_SESSION_BUS_ADDRESS"])
    assert await reason_for_quiet() == ""
    if "Inhibited" in call[3]:
        Notifications(inside).stop_service()

    await service(*call, answered(True))
    assert await reason_for_quiet() == reason


async def test_gnomes_do_not_disturb_is_read_from_its_settings(inside, patient, monkeypatch, tmp_path):
    (tmp_path / "gsettings").write_text('#!/bin/sh\n[ "$*" = "$ASKED" ] && echo "$BANNERS"\n')
    (tmp_path / "gsettings").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("ASKED", "get org.gnome.desktop.notifications show-banners")
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "ubuntu:GNOME")
    for banners, reason in (("true", ""), ("false", UNDISTURBED)):
        monkeypatch.setenv("BANNERS", banners)
        assert await reason_for_quiet() == reason


async def test_a_desktop_that_never_answers_drops_no_speech(kith, service):
    await service(*SAVER, asyncio.get_running_loop().create_future())
    await kith.add("tea", NOW)

    assert await kith.speech() == ("delivered", "")


async def test_speech_starts_before_a_slow_answer_and_ends_if_the_screen_is_locked(kith, service, streams, monkeypatch):
    monkeypatch.setattr(presence, "PROBE_SECONDS", 60)
    await service(*SAVER, answer := asyncio.get_running_loop().create_future())
    await kith.add("on and " * 70, NOW)
    await eventually(streams, "the speech to start")
    answer.set_result(True)

    assert await kith.speech() == ("muted", LOCKED)
