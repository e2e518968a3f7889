"""Acting on what the owner sent. Each message is claimed first, so that a crash never has it obeyed twice."""

import asyncio
import logging
import re
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import replace
from functools import partial

from app.autonomy import queue
from app.autonomy.approval import Approval
from app.base.database import Transaction
from app.base.errors import KithError
from app.base.text import quoted
from app.base.work import Coalesced, Work
from app.conversation import replies
from app.conversation.arrival import Arrival
from app.conversation.bridges import handoff, store, words
from app.conversation.bridges.answers import APPROVE, DENY
from app.conversation.bridges.connection import Connection
from app.conversation.bridges.link import Post
from app.conversation.bridges.parts import App, Parts
from app.conversation.bridges.posting import Posting, in_parts
from app.conversation.bridges.showing import discreet, request_in
from app.conversation.bridges.store import Arrived
from app.conversation.company import Line
from app.conversation.reply import Reply, reply_of
from app.delivery import inbox
from app.llm.errors import ModelError
from app.memory.history import History
from app.schedule.change import Change
from app.when.reading import Context

log = logging.getLogger(__name__)

TYPING_WAITS_SECONDS = 2
_COMMAND = re.compile(r"[/!](start|help|approvals|new|stop|retry)|/(\w+)(?: .*)?", re.IGNORECASE)


class Answering:
    def __init__(
        self,
        parts: Parts,
        app: App,
        connection: Connection,
        posting: Posting,
        lines: Callable[[str], deque[Line]],
        work: Work,
    ) -> None:
        self._parts, self._database, self._app = parts, parts.database, app
        self._connection, self._posting, self._lines, self._work = connection, posting, lines, work
        self._under_way: set[str] = set()
        self._in_turn: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.halted = False
        """Once Kith is stopping, what waits is left for the next start."""
        self.take_up = Coalesced(self._take_up, work).request

    async def recover(self) -> None:
        """For a start. Nobody knows how far a message had come, so its sender is told."""

        def recover(tx: Transaction) -> None:
            for each in store.in_state(tx, self._app, "started"):
                store.save(tx, each.answered([Post(words.CUT_OFF.format(what=quoted(each.text)))]))

        if await self._database.read(lambda tx: store.in_state(tx, self._app, "started")):
            await self._database.record(recover)

    async def _take_up(self) -> None:
        busy = set(self._under_way)
        for arrived in await self._database.read(lambda tx: store.in_state(tx, self._app, "waiting")):
            if arrived.key not in busy:
                self._under_way.add(arrived.key)
                self._work.spawn(self._handle(arrived))

    async def _handle(self, arrived: Arrived) -> None:
        """A button and "stop" do not wait behind a model. All private rooms share the one conversation."""
        hurries = arrived.message_id or _command(arrived.text) == "stop"
        try:
            async with nullcontext() if hurries else self._in_turn[arrived.room if arrived.shared else ""]:
                if not self.halted:
                    async with nullcontext() if hurries else self._typing(arrived.room):
                        await self._answer(arrived)
        except asyncio.CancelledError:
            self.halted = True
            raise
        finally:
            self._under_way.discard(arrived.key)

    async def _answer(self, arrived: Arrived) -> None:
        # A button can be pressed twice, and a shared room can change nothing, so they need no claim.
        if not (arrived.message_id or arrived.shared):
            await self._database.write(partial(store.save, arrived=replace(arrived, state="started")), quiet=True)
        answered = arrived.answered(in_parts(await self._replies(arrived)))
        await self._database.record(partial(store.save, arrived=answered))
        self._posting.send_owed()

    async def _replies(self, arrived: Arrived) -> Sequence[Post]:
        try:
            if arrived.shared:
                return await self._in_company(arrived)
            return await (self._pressed(arrived) if arrived.message_id else self._said(arrived))
        except ModelError as error:
            problem = f"{error}\nSend {words.mark_of(self._app)}retry to try again."
        except KithError as error:
            problem = str(error)
        except Exception as error:
            log.exception("A message from %s broke", self._app.title())
            problem = f"Kith met an error of its own ({type(error).__name__})."
        # An error may name a budget, a server or a file.
        return [Post(words.CANNOT_NOW if arrived.shared else problem)]

    async def _said(self, arrived: Arrived) -> Sequence[Post]:
        conversation = self._parts.conversation()
        match _command(arrived.text):
            case "":
                arrival = Arrival(self._app.title(), arrived.sent_at)
                return await self._posts_of(await conversation.ask_watched(arrived.text, arrival=arrival))
            case "retry":
                return await self._posts_of(await conversation.retry())
            case "stop":
                return [] if await conversation.stop() else [Post("No reply is under way.")]
            case "new":
                await History(self._database, self._parts.clock).new()
                return [Post("A new conversation has begun.")]
            case "approvals":
                waiting = await self._asking(await self._parts.approvals.waiting())
                return [replace(each, wanted=True) for each in waiting] or [Post("Nothing waits for you.")]
        return [Post(words.help_for(self._app))]

    async def _posts_of(self, reply: Reply) -> list[Post]:
        """Only a model's own words are Markdown. What Kith adds may quote anything."""
        if not reply.by_model:
            return [await self._discreetly(Post(reply.text, unrecorded=not reply.turns))]
        said = "\n\n".join(turn.text for turn in reply.turns if turn.role == "assistant" and turn.text)
        rest = reply_of("", (turn for turn in reply.turns if turn.state != "waiting")).text.removeprefix(said)
        asked = [await self._parts.approvals.get(each) for each in reply.approval_ids]
        added = await self._discreetly(Post(rest + "\nStopped." * reply.stopped, quiet=bool(said)))
        return [Post(said, markdown=True), added, *await self._asking(asked)]

    async def _discreetly(self, post: Post) -> Post:
        return await self._database.read(partial(discreet, post=post))

    async def _asking(self, approvals: Sequence[Approval]) -> list[Post]:
        def posts(tx: Transaction) -> list[Post]:
            return [
                request_in(tx, message)
                for each in approvals
                for message in inbox.about(tx, each.id)
                if message.kind == "approval" and message.live
            ]

        return await self._database.read(posts)

    async def _pressed(self, arrived: Arrived) -> Sequence[Post]:
        message = await self._database.read(lambda tx: inbox.get(tx, arrived.message_id))
        if message.kind == "approval" and arrived.text in (APPROVE, DENY):
            return await self._decided(message.subject or "", approved=arrived.text == APPROVE)
        outcome = await self._parts.dispatcher.press(message.id, arrived.text)
        if isinstance(outcome, Change) and not message.private:
            said = replies.changed(outcome, Context(self._parts.clock.now(), self._parts.clock.zone()))
        else:
            taken = outcome is not None or message.live
            said = f"{arrived.text}: {quoted(message.public_text)}." if taken else "That was answered already."
        return [Post(said, quiet=True)]

    async def _decided(self, approval_id: str, *, approved: bool) -> Sequence[Post]:
        approvals = self._parts.approvals
        if not approved:
            await approvals.deny(approval_id)
            return [Post("Denied, so nothing was done.", quiet=True)]
        before = {each.id for each in await approvals.waiting()}
        decision = await approvals.approve(approval_id)
        waiting = await self._database.read(lambda tx: queue.waiting(tx, self._parts.clock.now()))
        more = [each for each in waiting if each.id not in before and each.id in decision.sequel.reply]
        said = decision.sequel.reply.partition("Waiting for your approval (")[0] if more else decision.sequel.reply
        # A job's result goes out by itself, by the channels that its task allows.
        said = "" if decision.sequel.told else said.strip()
        return [Post(said or "Approved.", markdown=True), *await self._asking(more)]

    async def _in_company(self, arrived: Arrived) -> Sequence[Post]:
        company, lines = self._parts.conversation().company, self._lines(arrived.room)
        if not company.can_talk:
            return [Post(words.NO_MODEL_HERE)]
        lines.append(Line("owner", arrived.text))
        said = await company.answer(list(lines))
        lines.extend([Line("assistant", said)] if said else [])

        def follow(tx: Transaction) -> None:
            if room := store.room(tx, self._app, arrived.room):
                store.save_room(tx, handoff.on_reply(room, said))

        await self._database.record(follow)
        return [Post(said, markdown=True)]

    @asynccontextmanager
    async def _typing(self, room: str) -> AsyncIterator[None]:
        async def show(*, on: bool) -> float:
            with suppress(KithError, TimeoutError):
                async with asyncio.timeout(TYPING_WAITS_SECONDS), self._connection.using() as link:
                    if room:
                        await link.typing(room, on=on)
                        return link.typing_seconds
            return 0

        async def go_on(seconds: float) -> None:
            while seconds:
                await asyncio.sleep(seconds)
                seconds = await show(on=True)

        showing = self._work.spawn(go_on(await show(on=True)))
        try:
            yield
        finally:
            showing.cancel()
        self._work.spawn(show(on=False))


def _command(text: str) -> str:
    return (found[1] or "help").lower() if (found := _COMMAND.fullmatch(text)) else ""
