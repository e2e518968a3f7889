"""Whether the user's screen is locked, or their desktop is on do-not-disturb."""

import asyncio
import json
import os
import sys
from collections.abc import Awaitable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from app.base.process import run_process

LOCKED, UNDISTURBED = "The screen is locked.", "The desktop is on do-not-disturb."
PROBE_SECONDS = 2


class Question(NamedTuple):
    """Something on a message bus that is true when Kith should be quiet: a property if it starts with a dot."""

    service: str
    path: str
    interface: str
    member: str
    means: str


_NOTIFICATIONS = ("org.freedesktop.Notifications", "/org/freedesktop/Notifications")
_PROPERTIES = "org.freedesktop.DBus.Properties"
_SAVER, _LOGIN = "org.freedesktop.ScreenSaver", "org.freedesktop.login1"
ON_SESSION_BUS = (
    Question(_SAVER, "/org/freedesktop/ScreenSaver", _SAVER, "GetActive", LOCKED),
    Question("org.gnome.ScreenSaver", "/org/gnome/ScreenSaver", "org.gnome.ScreenSaver", "GetActive", LOCKED),
    Question(*_NOTIFICATIONS, "org.freedesktop.Notifications", ".Inhibited", UNDISTURBED),
    Question(*_NOTIFICATIONS, "org.dunstproject.cmd0", ".paused", UNDISTURBED),
)
ON_SYSTEM_BUS = (Question(_LOGIN, "/org/freedesktop/login1/session/auto", f"{_LOGIN}.Session", ".LockedHint", LOCKED),)


async def reason_for_quiet() -> str:
    """Empty if there is none. Whatever cannot be asked, or does not answer, gives none."""
    if sys.platform == "darwin":
        return await _first(_macos_lock(), asyncio.to_thread(_macos_focus))
    if sys.platform == "win32":
        return await _first(asyncio.to_thread(_windows))
    return await _first(_on_bus(ON_SESSION_BUS, system=False), _on_bus(ON_SYSTEM_BUS, system=True), _gnome_banners())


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
        service, path, interface, member, means = question
        call = partial(Message, service, path, flags=MessageFlag.NO_AUTOSTART)
        if member.startswith("."):
            reply = await bus.call(call(_PROPERTIES, "Get", signature="ss", body=[interface, member[1:]]))
        else:
            reply = await bus.call(call(interface, member))
        said = reply.body[0] if reply.message_type == MessageType.METHOD_RETURN else None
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
