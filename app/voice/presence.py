"""Whether the user's screen is locked, their desktop is on do-not-disturb, or they have left it alone."""

import asyncio
import json
import os
import re
import sys
from collections.abc import Awaitable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from app.base.children.apart import in_thread
from app.base.process import run_process

LOCKED, UNDISTURBED = "The screen is locked.", "The desktop is on do-not-disturb."
IDLE = "The desktop is idle."
PROBE_SECONDS = 2


class Question(NamedTuple):
    """Something on a message bus that is true when Kith should be quiet: a property if it starts with a dot."""

    service: str
    path: str
    interface: str
    member: str
    means: str
    at_least: int | None = None
    """For one that is a number, the least that counts as true."""


_NOTIFICATIONS = ("org.freedesktop.Notifications", "/org/freedesktop/Notifications")
_PROPERTIES = "org.freedesktop.DBus.Properties"
_SAVER, _LOGIN = "org.freedesktop.ScreenSaver", "org.freedesktop.login1"
ON_SESSION_BUS = (
    Question(_SAVER, "/org/freedesktop/ScreenSaver", _SAVER, "GetActive", LOCKED),
    Question("org.gnome.ScreenSaver", "/org/gnome/ScreenSaver", "org.gnome.ScreenSaver", "GetActive", LOCKED),
    Question(*_NOTIFICATIONS, "org.freedesktop.Notifications", ".Inhibited", UNDISTURBED),
    Question(*_NOTIFICATIONS, "org.dunstproject.cmd0", ".paused", UNDISTURBED),
)
_SESSION = (_LOGIN, "/org/freedesktop/login1/session/auto", f"{_LOGIN}.Session")
_MUTTER = ("org.gnome.Mutter.IdleMonitor", "/org/gnome/Mutter/IdleMonitor/Core", "org.gnome.Mutter.IdleMonitor")
ON_SYSTEM_BUS = (Question(*_SESSION, ".LockedHint", LOCKED),)


async def reason_for_quiet() -> str:
    """Empty if there is none. Whatever cannot be asked, or does not answer, gives none."""
    if sys.platform == "darwin":
        return await _first(_macos_lock(), asyncio.to_thread(_macos_focus))
    if sys.platform == "win32":
        return await _first(asyncio.to_thread(_windows))
    return await _first(_on_bus(ON_SESSION_BUS, system=False), _on_bus(ON_SYSTEM_BUS, system=True), _gnome_banners())


async def is_away(*, idle_seconds: int) -> bool:
    """Do-not-disturb is no absence. Where nothing can be asked, the user counts as present."""
    if sys.platform == "darwin":
        return bool(await _first(_macos_lock(), _macos_idle(idle_seconds)))
    if sys.platform == "win32":
        return bool(await _first(asyncio.to_thread(_windows_away, idle_seconds)))
    locks = (each for each in ON_SESSION_BUS if each.means == LOCKED)
    session = (*locks, Question(*_MUTTER, "GetIdletime", IDLE, idle_seconds * 1000))
    system = (*ON_SYSTEM_BUS, Question(*_SESSION, ".IdleHint", IDLE))
    probes = (_on_bus(session, system=False), _on_bus(system, system=True), in_thread(_x11_idle, idle_seconds))
    return bool(await _first(*probes))


async def _first(*probes: Awaitable[str]) -> str:
    async def answer(probe: Awaitable[str]) -> str:
        with suppress(Exception):
            return await probe
        return ""

    running = [asyncio.ensure_future(each) for each in probes]
    answers = [asyncio.ensure_future(answer(each)) for each in running]
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(PROBE_SECONDS):
                while answers := [each for each in answers if not each.done() or each.result()]:
                    done, _ = await asyncio.wait(answers, return_when=asyncio.FIRST_COMPLETED)
                    if reason := max(each.result() for each in done):
                        return reason
        return ""
    finally:
        for each in running:
            each.cancel()
        await asyncio.gather(*running, *answers, return_exceptions=True)


async def _on_bus(questions: tuple[Question, ...], *, system: bool) -> str:
    from dbus_fast import BusType, Message, MessageFlag, MessageType
    from dbus_fast.aio import MessageBus

    async def ask(question: Question) -> str:
        service, path, interface, member, means, at_least = question
        call = partial(Message, service, path, flags=MessageFlag.NO_AUTOSTART)
        if member.startswith("."):
            reply = await bus.call(call(_PROPERTIES, "Get", signature="ss", body=[interface, member[1:]]))
        else:
            reply = await bus.call(call(interface, member))
        said = reply.body[0] if reply.message_type == MessageType.METHOD_RETURN else None
        if at_least is not None:
            return means if isinstance(said, int) and said >= at_least else ""
        return means if getattr(said, "value", said) is True else ""

    bus = MessageBus(bus_type=BusType.SYSTEM if system else BusType.SESSION)
    try:
        await bus.connect()
        return await _first(*map(ask, questions))
    finally:
        bus.disconnect()


async def _gnome_banners() -> str:
    if "GNOME" not in os.environ.get("XDG_CURRENT_DESKTOP", ""):
        return ""
    command = ["gsettings", "get", "org.gnome.desktop.notifications", "show-banners"]
    finished = await run_process(command, seconds=PROBE_SECONDS, keep=100)
    return UNDISTURBED if finished.output.strip() == b"false" else ""


def _x11_idle(seconds: int) -> str:
    # Under Wayland the X server sees only the keys that go to its own windows.
    if os.environ.get("WAYLAND_DISPLAY") or not os.environ.get("DISPLAY"):
        return ""
    from Xlib.display import Display

    with closing(Display()) as display:
        return IDLE if display.screen().root.screensaver_query_info().idle >= seconds * 1000 else ""


async def _macos_idle(seconds: int) -> str:
    finished = await run_process(["ioreg", "-r", "-c", "IOHIDSystem", "-d1"], seconds=PROBE_SECONDS, keep=2**20)
    nanoseconds = re.search(rb'"HIDIdleTime" = (\d+)', finished.output)
    return IDLE if nanoseconds and int(nanoseconds[1]) >= seconds * 10**9 else ""


async def _macos_lock() -> str:
    finished = await run_process(["ioreg", "-n", "Root", "-d1"], seconds=PROBE_SECONDS, keep=2**20)
    return LOCKED if b'"CGSSessionScreenIsLocked"=Yes' in finished.output else ""


def _macos_focus() -> str:
    """A Focus that was switched on by hand. macOS lets only a program with Full Disk Access read this."""
    stored = json.loads(Path("~/Library/DoNotDisturb/DB/Assertions.json").expanduser().read_bytes())
    return UNDISTURBED if any(each.get("storeAssertionRecords") for each in stored["data"]) else ""


if sys.platform == "win32":

    def _windows() -> str:
        import ctypes

        state = ctypes.c_int()
        ctypes.windll.shell32.SHQueryUserNotificationState(ctypes.byref(state))
        # QUNS_NOT_PRESENT, QUNS_PRESENTATION_MODE and QUNS_QUIET_TIME.
        return {1: LOCKED, 4: UNDISTURBED, 6: UNDISTURBED}.get(state.value, "")

    def _windows_away(seconds: int) -> str:
        import ctypes

        if _windows() == LOCKED:
            return LOCKED
        # LASTINPUTINFO: its own size, and the tick of the last input. Ticks wrap at 32 bits.
        last = (ctypes.c_uint32 * 2)(8, 0)
        if not ctypes.windll.user32.GetLastInputInfo(last):
            return ""
        return IDLE if (ctypes.windll.kernel32.GetTickCount() - last[1]) % 2**32 >= seconds * 1000 else ""
