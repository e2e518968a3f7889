"""The model's tool `send_message`."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from app.autonomy.action import Action
from app.base.database import new_id
from app.base.errors import BadInput
from app.base.text import one_line, printable, quoted
from app.conversation.bridges import store
from app.conversation.bridges.handoff import Room
from app.conversation.bridges.link import Post
from app.conversation.bridges.parts import App, Parts
from app.conversation.tools.tool import Intent, Result, Scene, tool
from app.delivery import inbox
from app.delivery.message import Message

if TYPE_CHECKING:
    from app.conversation.bridges.bridge import Bridge

MAX_MESSAGE = 2000
"""So that it is always one post, which has either left or not."""
NOT_READ = "A message from an assistant, which does not read answers here."
_THE_OWNER = ("me", "myself", "user", "the user", "owner", "phone", "my phone")
_MATRIX_USER = re.compile(r"@[!-9;-~]+:[\w.:\[\]-]+", re.ASCII)


class Sending:
    def __init__(self, parts: Parts, bridges: "Mapping[App, Bridge]") -> None:
        self._parts, self._database, self._bridges = parts, parts.database, bridges
        self.tool = tool(self.send_message)

    async def send_message(
        self,
        scene: Scene,
        *,
        to: Annotated[str, Field(max_length=255)],
        text: Annotated[str, Field(max_length=MAX_MESSAGE)],
    ) -> Intent:
        """Send a message now. to: "me" for the user's phone, a group's name, or a Matrix id (@jo:example.org)."""
        if not (words := printable(text).strip()):
            raise BadInput("The text is empty.")
        remote, to = self._parts.dispatcher.remote, one_line(to)
        if channels := remote if await self._is_the_owner(to) else tuple(x for x in remote if x == to.casefold()):
            action = Action(
                "send_message", "Send you a message", words, ("send_notification",), guarded=True, has_effect=True
            )
            return Intent(action, lambda: self._to_owner(words, channels, outside=scene.outside))
        room = await self._room_for(to)
        whom = f"{room.name} on {room.app.title()}" + (f" ({room.room})" if room.room else "")
        action = Action(
            "send_message",
            "Send a message",
            f"To {whom}:\n{words}",
            ("send_external_message",),
            guarded=True,
            has_effect=True,
        )
        return Intent(action, lambda: self._to_other(room, words))

    async def _is_the_owner(self, to: str) -> bool:
        identity = self._parts.registry.primary
        owners = await self._database.read(lambda tx: [store.pairing(tx, app).owner for app in self._bridges])
        names = (*_THE_OWNER, *owners, identity.relationship.principal if identity else "")
        return to.casefold() in {name.casefold() for name in names if name}

    async def _room_for(self, to: str) -> Room:
        """One with no id is a Matrix user to whom Kith has not written yet."""
        apps = [app for app in self._bridges if app in self._parts.dispatcher.remote]
        known = await self._database.read(lambda tx: [room for app in apps for room in store.rooms_of(tx, app)])
        if "matrix" in apps and _MATRIX_USER.fullmatch(to):
            return Room("matrix", "", to)
        groups = [room for room in known if room.name and not _MATRIX_USER.fullmatch(room.name)]
        found = [room for room in groups if to.casefold() in (room.name.casefold(), room.room.casefold())]
        if len(found) == 1:
            return found[0]
        ways = ['"me"', *(quoted(room.room if found else room.name) for room in (found or groups)[:20])]
        cause = f"Several groups are called {quoted(to)}." if found else f"There is no way to reach {quoted(to)}."
        raise BadInput(cause, f"It can go to {', '.join(ways)}{', or a Matrix id' * ('matrix' in apps)}.")

    async def _to_owner(self, text: str, channels: tuple[str, ...], *, outside: bool) -> Result:
        now = self._parts.clock.now()
        message = Message(new_id(), text, now, now, channels=channels, source="script", outside=outside)
        await self._database.write(lambda tx: inbox.post(tx, [message]))
        for channel in channels:
            await self._parts.dispatcher.delivered(message.id, channel)
        tried = (await self._database.read(lambda tx: inbox.get(tx, message.id))).deliveries
        if reached := [each.channel for each in tried if each.status == "delivered"]:
            return Result(f"Sent by {', '.join(reached)}.")
        said = f"It has not left yet, and waits in the inbox. {' '.join(each.detail for each in tried)}".strip()
        return Result(f"{said} Do not send it again.", note=said)

    async def _to_other(self, room: Room, text: str) -> Result:
        bridge = next((each for app, each in self._bridges.items() if app == room.app), None)
        if not bridge:
            raise BadInput(f"{room.app.title()} is no longer set up.")
        async with bridge.connection.using() as link:
            if room.room and await link.privacy(room.room, link.account) == "encrypted":
                raise BadInput("That room is encrypted, and Kith cannot write there.")
        await bridge.posting.to_room(Post(text), room.room or await self._room_with(bridge, room.name))
        return Result("Sent.", note=f"Sent to {room.name} on {room.app.title()}.")

    async def _room_with(self, bridge: "Bridge", person: str) -> str:
        """A group can give itself any name, so a room is used again only if that person is alone in it."""
        known = await self._database.read(lambda tx: store.rooms_of(tx, "matrix"))
        async with bridge.connection.using() as link:
            for room in known:
                if room.name == person and await link.privacy(room.room, person) == "private":
                    return room.room
            made = Room("matrix", await link.room_with(person, NOT_READ), person)
        await self._database.record(lambda tx: store.save_room(tx, made))
        return made.room
