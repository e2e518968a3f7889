"""One app that is set up: its connection, what comes in and what goes out."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from app.base.database import Transaction, new_id
from app.base.errors import KithError
from app.base.events import Changed
from app.base.work import Work
from app.conversation.bridges import store
from app.conversation.bridges.answering import Answering
from app.conversation.bridges.connection import Connection
from app.conversation.bridges.intake import Intake
from app.conversation.bridges.link import Heard, Link
from app.conversation.bridges.parts import App, Parts
from app.conversation.bridges.posting import Posting
from app.delivery import inbox
from app.delivery.message import DESKTOP, Message

DRAIN_SECONDS = 1


class Bridge:
    def __init__(self, parts: Parts, app: App, server: str) -> None:
        self._parts, self._app, self.work = parts, app, Work()
        self.connection = Connection(parts, app, server)
        self.posting = Posting(parts, app, self.connection, self.work)
        self._intake = Intake(parts, app)
        self._answering = Answering(parts, app, self.connection, self.posting, self._intake.lines, self.work)
        self._listening: asyncio.Task[None] | None = None
        self._offered = False

    async def offer(self, *, anew: bool = False) -> None:
        """It is a channel while there is an owner to reach. Added anew, it is given what it owes."""
        paired = bool((await self._parts.database.read(lambda tx: store.pairing(tx, self._app))).owner)
        if paired and (anew or not self._offered):
            self._parts.dispatcher.add(self.posting)
        elif self._offered and not paired:
            self._parts.dispatcher.remove(self._app)
        self._offered = paired

    async def listen(self) -> None:
        if not self._listening:
            await self._answering.recover()
            self._listening = asyncio.ensure_future(self.connection.listen(self._take, self._changed))
            # What is stored needs no connection to be acted on.
            self._answering.take_up()

    async def reconnect(self) -> None:
        """For a token that may be new."""
        listened = await self._hang_up()
        await self.connection.close()
        if listened:
            self._listening = asyncio.ensure_future(self.connection.listen(self._take, self._changed))

    async def close(self) -> None:
        self._answering.halted = True
        await self._hang_up()
        await self.work.drain(seconds=DRAIN_SECONDS)
        await self.posting.close()
        await self.connection.close()

    async def _hang_up(self) -> bool:
        listening, self._listening = self._listening, None
        # A cancellation that comes just as a connection is made can be swallowed beneath httpx.
        while listening and not listening.done():
            listening.cancel()
            await asyncio.wait([listening], timeout=0.1)
        return listening is not None

    async def _take(self, link: Link, batch: Sequence[Heard]) -> None:
        for heard in batch:
            if await self._intake.take(link, heard):
                await self.offer()
                self.posting.send_owed()
        self._answering.take_up()

    async def _changed(self) -> None:
        with suppress(KithError):
            if self.connection.status == "online":
                await self.offer(anew=True)
                self._answering.take_up()
                self.posting.send_owed()
            await self._ask_for_token()
        self._parts.events.publish(Changed())

    async def _ask_for_token(self) -> None:
        """Once, until it is mended."""
        subject, status, now = f"chat-app:{self._app}", self.connection.status, self._parts.clock.now()

        def asked(tx: Transaction) -> list[Message]:
            return [each for each in inbox.about(tx, subject) if each.live]

        earlier = await self._parts.database.read(asked)
        if status == "refused" and not earlier:
            text = f"{self._app.title()} needs you\n{self.connection.problem}"
            notice = Message(new_id(), text, now, now, channels=(DESKTOP,), source="upkeep", subject=subject)
            await self._parts.database.record(lambda tx: inbox.post(tx, [notice]))
        elif status == "online" and earlier:
            await self._parts.database.record(lambda tx: inbox.close(tx, asked(tx), "acknowledged", now))
