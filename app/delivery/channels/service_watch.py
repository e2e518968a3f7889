"""Hearing when the Linux desktop's notification service comes or goes."""

import asyncio
from collections.abc import Callable
from typing import Protocol

SERVICE = "org.freedesktop.Notifications"
BUS = "org.freedesktop.DBus"
SIGNAL = "NameOwnerChanged"


class Changed(Protocol):
    def __call__(self, *, went: bool, came: bool) -> None:
        """Both are true when one service takes over from another."""


async def watch_service(changed: Changed, *, seconds: float) -> Callable[[], None] | None:
    """Returns the function that stops watching, or None where there is no session bus."""
    from dbus_fast import Message
    from dbus_fast.aio import MessageBus
    from dbus_fast.errors import AuthError, DBusError, InvalidAddressError

    def hear(message: Message) -> None:
        if (message.sender, message.member) == (BUS, SIGNAL):
            _, before, after = message.body
            changed(went=bool(before), came=bool(after))

    rule = f"type='signal',sender='{BUS}',member='{SIGNAL}',arg0='{SERVICE}'"
    try:
        async with asyncio.timeout(seconds):
            bus = await MessageBus().connect()
            bus.add_message_handler(hear)
            await bus.call(Message(BUS, "/org/freedesktop/DBus", BUS, "AddMatch", signature="s", body=[rule]))
    except (OSError, EOFError, AuthError, DBusError, InvalidAddressError):
        return None
    stop: Callable[[], None] = bus.disconnect
    return stop
