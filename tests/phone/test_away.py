"""A real X server's idle time, and scripted services on a real bus for a lock and for GNOME."""

import pytest

from app.voice import presence
from app.voice.presence import is_away

dbus = pytest.importorskip("dbus_fast")


async def test_the_user_is_away_when_the_desktop_is_idle_or_locked(desktop, monkeypatch, tmp_path):
    from dbus_fast.aio import MessageBus

    for name in ("DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XAUTHORITY"):
        monkeypatch.setenv(name, desktop.env.get(name, ""))
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={tmp_path / 'none'}")
    monkeypatch.setattr(presence, "PROBE_SECONDS", 60)
    answers = {"GetActive": ("b", [False]), "GetIdletime": ("t", [0])}
    bus = await MessageBus().connect()
    bus.add_message_handler(
        lambda call: call.member in answers and dbus.Message.new_method_return(call, *answers[call.member])
    )
    for name in ("org.gnome.ScreenSaver", "org.gnome.Mutter.IdleMonitor"):
        await bus.request_name(name)
    try:
        assert not await is_away(idle_seconds=3600)
        answers["GetIdletime"] = ("t", [3_600_000])
        assert (await is_away(idle_seconds=3600), await is_away(idle_seconds=3601)) == (True, False)
        answers["GetActive"] = ("b", [True])
        assert await is_away(idle_seconds=3601)
    finally:
        bus.disconnect()
        await bus.wait_for_disconnect()
    # With those gone, only the X server can tell.
    assert await is_away(idle_seconds=0)
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    assert not await is_away(idle_seconds=0)
