"""The desktop's own notifications."""

import asyncio
import html
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from app.base.errors import KithError, Unavailable
from app.base.health import Health
from app.base.home import OWNER_ONLY_FOLDER, write_private
from app.base.work import Work
from app.delivery.channel import Announcement, Button, Channel
from app.delivery.channels.service_watch import watch_service
from app.delivery.message import DESKTOP
from app.identity.schema import DEFAULT_COLOUR
from resources import ICONS

if TYPE_CHECKING:
    from desktop_notifier import DesktopNotifier, Notification

CONFIRM_SECONDS = 4.0
UNTIL_DISMISSED, SYSTEM_DEFAULT = 0, -1
ICON = ICONS / "kith.svg"
REMEDY = "Start your desktop's notification service, or allow Kith in its settings."


class NotificationChannel(Channel):
    name = DESKTOP

    def __init__(self, *, needs_buttons: bool = False, icons: Path | None = None) -> None:
        """With `needs_buttons` it refuses a service that has none, so that a stand-in shows them instead.

        In the folder `icons` it keeps the icon in each assistant's colour.
        """
        self.absent = sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
        self._icons = icons
        self._needs_buttons = needs_buttons
        self._notifier: DesktopNotifier | None = None
        self._connecting = asyncio.Lock()
        self._showing: dict[str, Announcement] = {}
        self._numbers: dict[str, int] = {}
        self._lost: dict[str, Announcement] = {}
        """Those that were on screen when the service went away."""
        self._stop_watching: Callable[[], None] | None = None
        self._work = Work()

    async def deliver(self, announcement: Announcement) -> None:
        confirmed = asyncio.Event()
        with suppress(TimeoutError):
            async with asyncio.timeout(CONFIRM_SECONDS):
                notifier = await self._connected()
                await self.withdraw(announcement.key)
                notifier.app_name = announcement.sender
                # Sending returns an id even when it failed.
                await notifier.send_notification(self._notification(announcement, confirmed))
        if not confirmed.is_set():
            self._forget_broken_bus()
            raise KithError("The notification service did not confirm the notification.", REMEDY)
        if announcement.buttons and (number := _number_on_bus(notifier, announcement.key)):
            self._numbers[announcement.key] = number
        if announcement.stays:
            self._showing[announcement.key] = announcement

    async def withdraw(self, key: str) -> None:
        self._showing.pop(key, None)
        self._lost.pop(key, None)
        number = self._numbers.pop(key, None)
        if not (notifier := self._notifier):
            return
        # The user may have closed it, and the service or the bus may be gone.
        with suppress(Exception):
            async with asyncio.timeout(CONFIRM_SECONDS):
                if key in await notifier.get_current_notifications():
                    await notifier.clear(key)
                elif number:
                    # desktop-notifier forgets a notification once a button is pressed, but dunst leaves it on screen.
                    await cast(Any, notifier._backend).interface.call_close_notification(number)

    async def unattended(self, idle_minutes: int) -> bool:
        from app.voice.presence import is_away

        return await is_away(idle_seconds=idle_minutes * 60)

    async def watch(self, back: Callable[[], None]) -> None:
        def changed(*, went: bool, came: bool) -> None:
            self._work.spawn(self._service_changed(went=went, came=came))
            if came:
                back()

        if sys.platform == "linux":
            self._stop_watching = await watch_service(changed, seconds=CONFIRM_SECONDS)

    async def _service_changed(self, *, went: bool, came: bool) -> None:
        """A new service numbers its notifications afresh, so the old numbers would now close the wrong ones."""
        if went and (notifier := self._notifier):
            current = await notifier.get_current_notifications()
            self._lost |= {key: each for key, each in self._showing.items() if key in current}
            self._notifier, self._showing, self._numbers = None, {}, {}
            _disconnect(notifier)
        for key in list(self._lost) if came else ():
            if announcement := self._lost.get(key):
                with suppress(KithError):
                    await self.deliver(announcement)

    async def close(self) -> None:
        """Nobody will hear the buttons now. Their reminders stay open, and show as overdue."""
        if self._stop_watching:
            self._stop_watching()
        await self._work.drain(seconds=0)
        await asyncio.gather(*(self.withdraw(key) for key, each in self._showing.items() if each.buttons))
        if self._notifier:
            _disconnect(self._notifier)
            self._notifier = None

    def register_check(self, health: Health) -> None:
        health.register("notifications", self._check, slow=True)

    async def _check(self) -> str:
        try:
            async with asyncio.timeout(CONFIRM_SECONDS):
                _disconnect(await self._connect())
        except TimeoutError:
            raise KithError("The notification service does not answer.", REMEDY) from None
        return "The desktop's notification service answers."

    async def warm_up(self) -> None:
        with suppress(KithError, TimeoutError):
            await asyncio.wait_for(self._connected(), CONFIRM_SECONDS)

    def _forget_broken_bus(self) -> None:
        if self._notifier and (bus := getattr(self._notifier._backend, "bus", None)) and not bus.connected:
            self._notifier = None

    async def _connected(self) -> "DesktopNotifier":
        async with self._connecting:
            self._notifier = self._notifier or await self._connect()
            return self._notifier

    async def _connect(self) -> "DesktopNotifier":
        from desktop_notifier import Capability, DesktopNotifier, Icon

        notifier = DesktopNotifier("Kith", Icon(path=ICON))
        try:
            try:
                able = await notifier.get_capabilities()
            except Exception as error:
                raise _unreachable(error) from error
            if Capability.TITLE not in able:
                raise Unavailable("This system shows notifications only for an installed app bundle.")
            if self._needs_buttons and Capability.BUTTONS not in able:
                raise Unavailable("This desktop's notifications have no buttons.", "Kith shows its own pop-ups.")
            if not await notifier.request_authorisation():
                raise Unavailable("Kith is not allowed to show notifications.", REMEDY)
        except BaseException:
            _disconnect(notifier)
            raise
        return notifier

    def _icon(self, colour: str) -> Path:
        """A notification service takes a file, and remembers what it read under that name."""
        if not self._icons or colour == DEFAULT_COLOUR:
            return ICON
        tinted = self._icons.absolute() / f"{colour.lstrip('#').lower()}.svg"
        try:
            if not tinted.exists():
                self._icons.mkdir(OWNER_ONLY_FOLDER, exist_ok=True)
                write_private(tinted, ICON.read_text("utf-8").replace(DEFAULT_COLOUR.lower(), colour))
        except (OSError, KithError):
            return ICON
        return tinted

    def _notification(self, announcement: Announcement, confirmed: asyncio.Event) -> "Notification":
        import desktop_notifier as native

        loop = asyncio.get_running_loop()
        urgency = {"low": native.Urgency.Low, "medium": native.Urgency.Normal, "high": native.Urgency.Critical}

        def button(each: Button) -> native.Button:
            # Windows and macOS call back on threads of their own.
            return native.Button(each.label, partial(loop.call_soon_threadsafe, each.press), each.label.lower())

        return native.Notification(
            identifier=announcement.key,
            title=announcement.title,
            icon=native.Icon(path=self._icon(announcement.colour)),
            # Only on Linux is the body markup.
            message=html.escape(announcement.body, quote=False) if sys.platform == "linux" else announcement.body,
            urgency=urgency["high" if announcement.must_do else announcement.priority],
            timeout=UNTIL_DISMISSED if announcement.stays else SYSTEM_DEFAULT,
            buttons=tuple(map(button, announcement.buttons)),
            on_clicked=announcement.open and partial(loop.call_soon_threadsafe, announcement.open),
            on_dispatched=confirmed.set,
        )


def _unreachable(error: Exception) -> KithError:
    """A service that is missing from a working bus may yet start; a missing bus will not."""
    if type(error).__name__ == "DBusError":
        return KithError("No notification service is running.", REMEDY)
    return Unavailable("There is no desktop session to show notifications in.", "Run Kith inside your desktop.")


def _number_on_bus(notifier: "DesktopNotifier", key: str) -> int | None:
    keys: dict[int, str] = getattr(notifier._backend, "_platform_to_interface_notification_identifier", {})
    return next((number for number, each in keys.items() if each == key), None)


def _disconnect(notifier: "DesktopNotifier") -> None:
    # desktop-notifier has no way to close its connection to the bus.
    if bus := getattr(notifier._backend, "bus", None):
        bus.disconnect()
