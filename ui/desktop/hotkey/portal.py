"""The hotkey on Wayland, where only the compositor hears keys: Kith asks for one through the GlobalShortcuts portal."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

from dbus_fast import AuthError, DBusError, InvalidAddressError, Message, MessageType, Variant
from dbus_fast.aio import MessageBus

from app.base.chord import Chord, Modifier
from app.base.errors import Unavailable
from ui.desktop.command import APP_ID
from ui.desktop.desktop_entry import install_launcher
from ui.desktop.focus import Activation
from ui.desktop.hotkey.purpose import NO_PORTAL, Purpose
from ui.desktop.keysyms import keysym_name

log = logging.getLogger(__name__)

PORTAL = "org.freedesktop.portal.Desktop"
PORTAL_PATH = "/org/freedesktop/portal/desktop"
SHORTCUTS = "org.freedesktop.portal.GlobalShortcuts"
REQUEST = "org.freedesktop.portal.Request"
REGISTRY = "org.freedesktop.host.portal.Registry"
BUS = "org.freedesktop.DBus"

# The bus itself waits 25 s for a portal that it has to start.
CALL_TIMEOUT_SECONDS = 30
GRANTED, CANCELLED = 0, 1

_ABSENT = {f"{BUS}.Error.{name}" for name in ("ServiceUnknown", "UnknownMethod", "UnknownInterface", "UnknownObject")}
_MODIFIERS = {Modifier.CTRL: "CTRL", Modifier.ALT: "ALT", Modifier.SHIFT: "SHIFT", Modifier.SUPER: "LOGO"}

_Response = tuple[int, dict[str, Variant]]


async def bind(
    chord: Chord, on_press: Callable[[Activation], None], on_release: Callable[[], None], purpose: Purpose
) -> Callable[[], None]:
    # A connection of its own: the app id must be its first word to the portal, and closing it ends the session.
    try:
        bus = await MessageBus().connect()
    except (OSError, EOFError, AuthError, InvalidAddressError) as problem:
        raise Unavailable(f"Wayland grants hotkeys over the session bus, which is not there ({problem}).") from problem
    shortcut = _Shortcut(bus, chord, on_press, on_release, purpose)
    try:
        await shortcut.listen()
        await shortcut.ask()
    except BaseException:
        shortcut.release()
        raise
    return shortcut.release


class _Shortcut:
    def __init__(
        self,
        bus: MessageBus,
        chord: Chord,
        on_press: Callable[[Activation], None],
        on_release: Callable[[], None],
        purpose: Purpose,
    ) -> None:
        self._bus = bus
        self._chord = chord
        self._on_press, self._on_release = on_press, on_release
        self._purpose = purpose
        self._trigger = "+".join([*(_MODIFIERS[m] for m in Modifier if m in chord.modifiers), keysym_name(chord)])
        # Desktops remember the key by this id and ignore a later preference, so a new hotkey needs a new id.
        self._id = f"{purpose.name}-" + self._trigger.lower().replace("+", "-")
        self._responses: asyncio.Queue[Message | None] = asyncio.Queue()
        self._portal = ""
        self._was_granted = False
        self._asking_again: asyncio.Task[None] | None = None

    async def listen(self) -> None:
        self._bus.add_message_handler(self._hear)
        for rule in (
            f"sender='{PORTAL}',interface='{REQUEST}'",
            f"sender='{PORTAL}',interface='{SHORTCUTS}'",
            f"sender='{BUS}',member='NameOwnerChanged',arg0='{PORTAL}'",
        ):
            match = f"type='signal',{rule}"
            await self._send(Message(BUS, "/org/freedesktop/DBus", BUS, "AddMatch", signature="s", body=[match]))

    async def ask(self) -> None:
        self._responses = asyncio.Queue()
        await self._register()
        code, results = await self._request("CreateSession", "", session_handle_token="kith")
        if code != GRANTED:
            raise Unavailable("The desktop's GlobalShortcuts portal would not open a session.")

        wish = {
            "description": Variant("s", self._purpose.description),
            "preferred_trigger": Variant("s", self._trigger),
        }
        session = results["session_handle"].value
        code, results = await self._request("BindShortcuts", "oa(sa{sv})s", session, [(self._id, wish)], "")
        if code == CANCELLED:
            raise Unavailable(f"The desktop asked whether Kith may use {self._chord}, and the answer was no.")
        bound = dict(results["shortcuts"].value) if "shortcuts" in results else {}
        if self._id not in bound:
            raise Unavailable(f"The desktop did not grant {self._chord}, and gave no reason.")
        trigger = bound[self._id].get("trigger_description")
        if trigger is not None and not trigger.value:
            raise Unavailable(f"The desktop took Kith's request for {self._chord}, but put it on no key.")
        self._was_granted = True

    def release(self) -> None:
        if self._asking_again:
            self._asking_again.cancel()
        self._bus.remove_message_handler(self._hear)
        self._bus.disconnect()

    async def _register(self) -> None:
        """Newer portals serve only a program that names itself, by the id of an installed desktop entry."""
        try:
            install_launcher()
        except OSError as problem:
            log.warning("Could not add Kith to the list of applications: %s", problem)
        try:
            await self._send(Message(PORTAL, PORTAL_PATH, REGISTRY, "Register", signature="sa{sv}", body=[APP_ID, {}]))
        except DBusError as problem:
            log.info("The portal did not register Kith's app id: %s", problem)

    async def _request(self, method: str, signature: str, *args: Any, **options: str) -> _Response:
        """Calls a method that answers later, in a signal, since it may first have to ask the user."""
        variants = {name: Variant("s", value) for name, value in (options | {"handle_token": method}).items()}
        call = Message(PORTAL, PORTAL_PATH, SHORTCUTS, method, signature=signature + "a{sv}", body=[*args, variants])
        try:
            reply = await self._send(call)
        except DBusError as problem:
            if problem.type in _ABSENT:
                raise Unavailable(NO_PORTAL) from problem
            raise Unavailable(f"The desktop's GlobalShortcuts portal refused: {problem.text}.") from problem

        self._portal = reply.sender or ""
        while response := await self._responses.get():
            if (response.sender, response.path) == (self._portal, reply.body[0]):
                return response.body[0], response.body[1]
        raise Unavailable("The desktop's portal stopped before it answered.")

    async def _send(self, call: Message) -> Message:
        try:
            async with asyncio.timeout(CALL_TIMEOUT_SECONDS):
                reply = await self._bus.call(call)
        except (OSError, EOFError) as problem:
            raise Unavailable("The desktop's portal does not answer.") from problem
        if reply.message_type is MessageType.ERROR:
            raise DBusError(reply.error_name or "", str(reply.body[0] if reply.body else reply.error_name).rstrip("."))
        return reply

    def _hear(self, message: Message) -> None:
        if message.message_type is not MessageType.SIGNAL:
            return
        if (message.interface, message.member) == (REQUEST, "Response"):
            self._responses.put_nowait(message)
        elif (message.sender, message.interface, message.member) == (self._portal, SHORTCUTS, "Activated"):
            _session, shortcut, _time, options = message.body
            if shortcut == self._id:
                token = options["activation_token"].value if "activation_token" in options else ""
                asyncio.get_running_loop().call_soon(self._on_press, Activation(token))
        elif (message.sender, message.interface, message.member) == (self._portal, SHORTCUTS, "Deactivated"):
            if message.body[1] == self._id:
                asyncio.get_running_loop().call_soon(self._on_release)
        elif (message.sender, message.member) == (BUS, "NameOwnerChanged"):
            _name, old_owner, new_owner = message.body
            if old_owner:
                self._responses.put_nowait(None)
            if new_owner and self._was_granted:
                if self._asking_again:
                    self._asking_again.cancel()
                self._asking_again = asyncio.create_task(self._ask_again())

    async def _ask_again(self) -> None:
        """A portal that restarts has forgotten its sessions."""
        try:
            await self.ask()
        except Unavailable as reason:
            log.warning("The hotkey was lost when the portal restarted. %s", reason.title)
