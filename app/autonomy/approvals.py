"""Deciding approvals. One that is granted is carried out once, and silence is a refusal."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from app.autonomy import queue
from app.autonomy.approval import Approval, Decision, Sequel, State
from app.autonomy.tables import approvals
from app.base.clock import Clock
from app.base.database import Database, Transaction, new_id
from app.base.errors import BadInput
from app.base.events import Events, WindowWanted
from app.base.validation import Limit
from app.base.work import Work
from app.delivery import inbox
from app.delivery.dispatcher import Dispatcher, Offer
from app.delivery.message import DESKTOP, Message
from app.schedule.runner import Runner
from app.schedule.task import Active

# What every notification server shows whole. Nobody may approve what they could not read.
POPUP_CHARACTERS, POPUP_LINES = 200, 3
_TOO_LATE: dict[State, str] = {
    "approved": "That was approved already, and is being carried out.",
    "done": "That was approved already, and has been carried out once.",
    "denied": "That was denied already.",
    "expired": "That approval has expired, which counts as a refusal.",
    "interrupted": "That was approved already, and was interrupted.",
}

Asker = Callable[[Approval], Awaitable[Sequel]]
"""Is told of every decision, and carries out what is approved."""


def _asks(message: Message) -> bool:
    return message.kind == "approval"


def _fits_a_popup(message: Message) -> bool:
    return not message.private and len(message.text) <= POPUP_CHARACTERS and message.text.count("\n") < POPUP_LINES


class Approvals:
    def __init__(
        self, database: Database, clock: Clock, events: Events, dispatcher: Dispatcher, runner: Runner, work: Work
    ) -> None:
        self._database = database
        self._clock = clock
        self._events = events
        self._work = work
        self._askers: dict[str, Asker] = {}
        runner.register(queue.JOB, self._follow_up)
        dispatcher.offer(Offer("Approve", lambda each: _asks(each) and _fits_a_popup(each), self._approve_message))
        dispatcher.offer(
            Offer("Review", lambda each: _asks(each) and not _fits_a_popup(each), self._review, at_desk=True)
        )
        dispatcher.offer(Offer("Deny", _asks, self._deny_message))

    def register(self, name: str, asker: Asker) -> None:
        self._askers[name] = asker

    async def start(self) -> None:
        """Nobody knows how far an approved action had come when Kith stopped, so it is not run again."""

        def interrupt(tx: Transaction) -> None:
            for approval in queue.approved(tx):
                self._interrupt(tx, approval)

        if await self._database.read(queue.approved):
            await self._database.record(interrupt)

    async def waiting(self, *, limit: Limit = None) -> list[Approval]:
        """Oldest first."""
        return (await self._database.read(lambda tx: queue.waiting(tx, self._clock.now()), urgent=True))[:limit]

    async def get(self, approval_id: str) -> Approval:
        return await self._database.read(lambda tx: queue.get(tx, approval_id))

    async def approve(self, approval_id: str) -> Decision:
        """Returns when it has been carried out, and whatever asked for it has gone on from there."""
        return await self._decide(approval_id, "approved")

    async def deny(self, approval_id: str) -> Decision:
        return await self._decide(approval_id, "denied")

    async def _decide(self, approval_id: str, wanted: State) -> Decision:
        def settle(tx: Transaction) -> Approval:
            approval, now = queue.get(tx, approval_id), self._clock.now()
            if approval.state != "waiting":
                raise BadInput(_TOO_LATE[approval.state], "Ask again if you still want it.")
            tx.emit(Active())
            return queue.settle(tx, approval, wanted if now < approval.expires_at else "expired", now)

        async def decide() -> Decision:
            return await self._tell(await self._database.write(settle))

        decision = await self._work.outlasting(decide())
        if decision.approval.state == "expired":
            raise BadInput(_TOO_LATE["expired"], "Ask again if you still want it.")
        return decision

    async def _tell(self, approval: Approval) -> Decision:
        if approval.state != "approved":
            return Decision(approval, await self._askers[approval.asker](approval))
        try:
            sequel = await self._askers[approval.asker](approval)
        except BaseException:
            await self._database.record(lambda tx: self._interrupt(tx, approval))
            raise
        await self._database.record(lambda tx: queue.settle(tx, approval, "done", self._clock.now()))
        return Decision(replace(approval, state="done"), sequel)

    def _interrupt(self, tx: Transaction, approval: Approval) -> None:
        now = self._clock.now()
        queue.settle(tx, approval, "interrupted", now)
        text = f"What you approved was interrupted, and was not run again: {approval.title.lower()}."
        inbox.post(tx, [Message(new_id(), text, now, now, source="script", subject=approval.id)])

    async def _follow_up(self, approval_id: str) -> None:
        def follow_up(tx: Transaction) -> Approval | None:
            now = self._clock.now()
            for approval in queue.fetch(tx, approvals.c.id == approval_id, approvals.c.state == "waiting"):
                if now >= approval.expires_at:
                    return queue.settle(tx, approval, "expired", now)
                queue.remind(tx, approval, now)
            return None

        if expired := await self._database.write(follow_up):
            await self._tell(expired)

    async def _subject_of(self, message_id: str) -> str:
        return (await self._database.read(lambda tx: inbox.get(tx, message_id))).subject or ""

    async def _approve_message(self, message_id: str) -> None:
        """Whoever pressed a pop-up's button is not looking at the conversation, so the reply pops up too."""
        decision = await self.approve(await self._subject_of(message_id))
        if decision.sequel.reply and not decision.sequel.told:
            now, about = self._clock.now(), decision.approval.id
            reply = Message(new_id(), decision.sequel.reply, now, now, channels=(DESKTOP,), outside=True, subject=about)
            await self._database.record(lambda tx: inbox.post(tx, [reply]))

    async def _deny_message(self, message_id: str) -> None:
        await self.deny(await self._subject_of(message_id))

    async def _review(self, message_id: str) -> None:
        approval = await self.get(await self._subject_of(message_id))
        self._events.publish(WindowWanted("chat" if approval.conversation_id else "inbox"))
