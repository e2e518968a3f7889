"""All that goes out through one app. What is private goes only to a room that is private at that moment."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from app.base.clock import Alarm
from app.base.database import Transaction
from app.base.errors import KithError, Unavailable
from app.base.work import Coalesced, Work
from app.conversation.bridges import store
from app.conversation.bridges.answers import APPROVE
from app.conversation.bridges.connection import LONGEST_REST, Connection
from app.conversation.bridges.link import Link, Post, Undeliverable
from app.conversation.bridges.parts import App, Parts
from app.conversation.bridges.showing import request_in
from app.conversation.bridges.store import Arrived
from app.delivery import inbox
from app.delivery.channel import Announcement, Channel, RetryLater
from app.delivery.splitting import split, utf16_units
from app.memory import scrubbing
from app.memory.memories import SCRUB
from app.schedule import upkeep

log = logging.getLogger(__name__)

LONGEST_POST = 4000
"""Telegram takes 4,096 units of UTF-16. Matrix takes 65,536 bytes, for the text and its HTML together."""
AGAIN_SECONDS = 15
SAME_REQUEST_WITHIN = timedelta(minutes=1)
OWN_ROOM = "Your private room with Kith. It is not encrypted."


def in_parts(posts: Sequence[Post]) -> list[Post]:
    """The buttons go under the last, so that nobody approves what has not arrived."""
    parts: list[Post] = []
    for post in posts:
        pieces = split(post.text, LONGEST_POST, size=utf16_units)
        parts += [replace(post, text=piece, labels=()) for piece in pieces[:-1]]
        parts += [replace(post, text=piece) for piece in pieces[-1:]]
    return parts


class Posting(Channel):
    remote = True

    def __init__(self, parts: Parts, app: App, connection: Connection, work: Work) -> None:
        self.name = app
        self._parts, self._connection = parts, connection
        self._finding_room = asyncio.Lock()
        self._asking = asyncio.Lock()
        self._asked: dict[str, datetime] = {}
        self._new_rooms_fail = False
        self._cut_short: tuple[list[Post], int] = [], 0
        self.send_owed = Coalesced(self._send_owed, work).request
        self._again: Alarm | None = None

    async def deliver(self, announcement: Announcement) -> None:
        text = f"{announcement.title}\n{announcement.body}".strip()
        labels, message_id = [button.label for button in announcement.buttons], announcement.message_id or ""
        post = Post(text, message_id=message_id, labels=labels)
        if announcement.approval_id and labels:
            post = await self._parts.database.read(lambda tx: request_in(tx, inbox.get(tx, message_id)))
        parts = in_parts([post])
        # A rate limit in the middle of a long message must not have its start sent again and again.
        sent = self._cut_short[1] if self._cut_short[0] == parts else 0
        for place in range(sent, len(parts)):
            self._cut_short = parts, place
            await self.to_owner(parts[place])
        self._cut_short = [], 0

    async def withdraw(self, key: str) -> None:
        if posted := await self._parts.database.read(lambda tx: store.latest_post(tx, self.name, key)):
            await self._remove_buttons(*posted)

    async def close(self) -> None:
        if self._again:
            self._again.set(None)

    async def to_owner(self, post: Post, room: str = "", key: str = "") -> None:
        """A request for approval comes with the reply that led to it, and may follow the user here as well."""
        if APPROVE not in post.labels or post.wanted:
            return await self._to_owner(post, room, key)
        async with self._asking:
            now, last = self._parts.clock.now(), self._asked.get(post.message_id)
            if not (last and abs(now - last) < SAME_REQUEST_WITHIN):
                await self._to_owner(post, room, key)
                self._asked = {each: at for each, at in self._asked.items() if now - at < SAME_REQUEST_WITHIN}
                self._asked[post.message_id] = now
        return None

    async def _to_owner(self, post: Post, room: str, key: str) -> None:
        database, app = self._parts.database, self.name
        earlier = await database.read(lambda tx: store.latest_post(tx, app, post.message_id)) if post.labels else None
        async with self._connection.using() as link:
            ref = await link.post(room := await self._private_room(link, room), post, key)
        if post.labels:
            await database.record(lambda tx: store.note_post(tx, app, room, ref, post, self._parts.clock.now()))
        if earlier and earlier != (room, ref):
            await self._remove_buttons(*earlier)

    async def to_room(self, post: Post, room: str, key: str = "") -> None:
        async with self._connection.using() as link:
            await link.post(room, post, key)

    async def _remove_buttons(self, room: str, ref: str) -> None:
        """One that stays does no harm: pressing it is told that it came too late."""
        with suppress(KithError):
            async with self._connection.using() as link:
                await link.remove_buttons(room, ref)

    async def _private_room(self, link: Link, wanted: str) -> str:
        database, app = self._parts.database, self.name
        async with self._finding_room:
            pairing = await database.read(lambda tx: store.pairing(tx, app))
            if not pairing.owner:
                raise Unavailable(f"Nobody is paired on {app.title()}.", f"Run `kith chat-apps pair {app}`.")
            for room in dict.fromkeys(filter(None, (wanted, pairing.room))):
                if await link.privacy(room, pairing.owner) == "private":
                    return room
            if not self._new_rooms_fail:
                room = await link.room_with(pairing.owner, OWN_ROOM)
                await database.record(lambda tx: store.save_pairing(tx, replace(store.pairing(tx, app), room=room)))
                if await link.privacy(room, pairing.owner) == "private":
                    return room
                # Each further attempt would send the owner one more invitation.
                self._new_rooms_fail = True
            remedy = "Kith cannot use a server that encrypts every room."
            raise Undeliverable("There is no private room with you, and a new one was not private either.", remedy)

    async def _send_owed(self) -> None:
        try:
            for arrived in await self._parts.database.read(lambda tx: store.in_state(tx, self.name, "answered")):
                while arrived.replies:
                    await self._reply(arrived)
                    # The runner hears of the wiping only from a write that is not quiet.
                    quiet = not arrived.replies[0].unrecorded
                    arrived = await self._parts.database.write(partial(self._strike_off, arrived), quiet=quiet)
        except Unavailable:
            return
        except Exception as error:
            if not isinstance(error, KithError):
                log.error("A reply on %s broke: %s", self.name.title(), type(error).__name__)
            seconds = min(error.seconds if isinstance(error, RetryLater) else AGAIN_SECONDS, LONGEST_REST.seconds)
            self._again = self._again or self._parts.clock.alarm(self.send_owed)
            self._again.set(self._parts.clock.now() + timedelta(seconds=seconds))

    def _strike_off(self, arrived: Arrived, tx: Transaction) -> Arrived:
        """Its first reply has left. The forgetting wiped the file while its words were still kept here."""
        store.save(tx, rest := arrived.answered(arrived.replies[1:]))
        if arrived.replies[0].unrecorded and not upkeep.next_run(tx, SCRUB):
            scrubbing.owe(tx, now := self._parts.clock.now(), at=now)
        return rest

    async def _reply(self, arrived: Arrived) -> None:
        send = self.to_room if arrived.shared else self.to_owner
        try:
            await send(arrived.replies[0], arrived.room, f"{arrived.key} {len(arrived.replies)}")
        except Undeliverable as error:
            log.warning("A reply on %s was given up: %s", self.name.title(), error.title)
