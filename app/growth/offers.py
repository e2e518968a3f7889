"""What growth may only ask for: a new time for a reminder, and a change to a protected field of the identity."""

from contextlib import suppress
from dataclasses import asdict, dataclass, fields, replace
from datetime import datetime, time, timedelta

from sqlalchemy import ColumnElement, insert, select, update

from app.autonomy import queue
from app.autonomy.action import Action
from app.autonomy.approval import Approval, Sequel
from app.base.database import Transaction, new_id
from app.base.errors import BadInput, KithError, NotFound
from app.base.text import quoted
from app.base.validation import BadField, Limit
from app.base.zones import instant, wall
from app.delivery import holding, inbox
from app.delivery.message import DESKTOP, Message
from app.delivery.quiet import quiet_at
from app.growth import event_store, mind, state
from app.growth.event_store import Logged
from app.growth.habits import Move
from app.growth.mind import Mind
from app.growth.parts import ACCEPTED, ASKER, OFFER, OFFERED, Parts
from app.growth.proposal import Wish
from app.growth.records import GrowthEvent, HabitOffer
from app.growth.state import NOT_AGAIN_FOR
from app.growth.tables import offers, opinions
from app.identity import store as assistants
from app.identity.answers import following_names
from app.identity.changes import value_at, with_values
from app.identity.registry import revise
from app.identity.schema import Identity
from app.identity.store import Assistant
from app.schedule import habits, store, upkeep
from app.schedule.task import Task

PROTECTED = {"core.name": "name", "relationship.dynamic": "relationship dynamic", "voice.main.speed": "speed of speech"}
NOT_BEFORE = time(9)
WISH = "wish"
_WAITS = offers.c.state.in_(["due", "made"])


@dataclass(frozen=True, slots=True)
class _Offer:
    id: str
    assistant_id: str
    at: datetime
    state: str
    """due, made, accepted, declined or void."""
    task_id: str | None
    field: str | None
    before: str
    after: str
    evidence: str


def with_protected(identity: Identity, field: str, value: object) -> Identity:
    named = field == "core.name"
    return with_values(identity, following_names(identity.core, str(value)) if named else {field: value})


def owner_of(tx: Transaction, assistant_id: str) -> Assistant:
    if not (found := [each for each in assistants.everyone(tx) if each.id == assistant_id]):
        raise NotFound("That assistant has been removed.")
    return found[0]


class Offers:
    def __init__(self, parts: Parts) -> None:
        self._parts, self._database, self._clock = parts, parts.database, parts.clock

    def add_move(self, tx: Transaction, assistant_id: str, move: Move) -> None:
        """Once for a reminder at that time, whatever the answer."""
        old, new = f"{move.old:%H:%M}", f"{move.new:%H:%M}"
        asked = _fetch(tx, offers.c.task_id == move.task.id, offers.c.before == old)
        if not asked and habits.at_time(move.task, move.new, self._clock.now(), self._clock.zone()):
            offer = _Offer(
                new_id(), assistant_id, self._clock.now(), "due", move.task.id, None, old, new, move.evidence
            )
            tx.execute(insert(offers), asdict(offer))

    def add_wish(self, tx: Transaction, assistant: Assistant, wish: Wish) -> None:
        """At most one in three months, and never the same twice."""
        now, before = self._clock.now(), value_at(assistant.identity.data(), wish.field)
        try:
            after = value_at(with_protected(assistant.identity, wish.field, wish.value).data(), wish.field)
        except BadField:
            return
        key = state.key_of(wish.field, str(after))
        if after != before and state.held_back(tx, assistant.id, now).isdisjoint({WISH, key}):
            state.hold_back(tx, assistant.id, WISH, until=now + NOT_AGAIN_FOR)
            state.hold_back(tx, assistant.id, key, until=None)
            offer = _Offer(new_id(), assistant.id, now, "due", None, wish.field, str(before), str(after), wish.evidence)
            tx.execute(insert(offers), asdict(offer))

    def arm(self, tx: Transaction, *, after: datetime) -> None:
        """Growth runs at night, and what it has to ask waits for the day."""
        if _fetch(tx, offers.c.state == "due"):
            zone = self._clock.zone()
            at = max(after, instant(datetime.combine(wall(after, zone).date(), NOT_BEFORE), zone))
            at = holding.quiet_until(self._parts.settings.now.notify, at, zone) or at
            upkeep.arm(tx, OFFER, "Make an offer", at=at, now=self._clock.now())

    async def on_time(self) -> None:
        """One a day. In a pause none is made, and the next week's run tries again."""

        def make(tx: Transaction) -> None:
            now, zone, settings = self._clock.now(), self._clock.zone(), self._parts.settings.now
            if quiet_at(tx, now).paused or not settings.da.enabled:
                return
            if holding.quiet_until(settings.notify, now, zone):
                self.arm(tx, after=now)
            elif any(self._make(tx, offer, now) for offer in _fetch(tx, offers.c.state == "due")):
                self.arm(tx, after=now + timedelta(days=1))

        await self._database.write(make)

    async def waiting(self, *, limit: Limit = None) -> list[HabitOffer]:
        """Those about reminders. One about the identity waits among the approvals."""

        def read(tx: Transaction) -> list[HabitOffer]:
            found = ((offer, self._task_of(tx, offer)) for offer in _fetch(tx, _WAITS))
            return [_shown(offer, task) for offer, task in found if task][:limit]

        return await self._database.read(read)

    async def accept(self, offer_id: str) -> GrowthEvent:
        return await self._database.write(lambda tx: self._accept(tx, offer_id).shown())

    async def decline(self, offer_id: str) -> None:
        await self._database.write(lambda tx: self._settle(tx, _waiting(tx, offer_id), "declined"))

    async def answer_message(self, message_id: str, *, accepted: bool) -> None:
        """A pop-up's only way to say what it did, and to offer Undo, is another pop-up."""

        def answer(tx: Transaction) -> None:
            offer_id, now = (inbox.get(tx, message_id).subject or "").removeprefix(OFFERED), self._clock.now()
            if not accepted:
                self._settle(tx, _waiting(tx, offer_id), "declined")
                return
            event = self._accept(tx, offer_id)
            task, subject = store.get(tx, event.target), ACCEPTED + event.id
            done = Message(
                new_id(), event.details, now, now, channels=(DESKTOP,), subject=subject, private=task.private
            )
            inbox.post(tx, [done])

        await self._database.write(answer)

    async def decided(self, approval: Approval) -> Sequel:
        if approval.state != "approved":
            await self._database.write(lambda tx: _set(tx, approval.payload, "declined"))
            return Sequel("Nothing was changed.")
        logged: list[Logged] = []

        def carry_out(tx: Transaction, now: datetime) -> Assistant:
            offer = _waiting(tx, approval.payload, of_identity=True)
            assistant, field = owner_of(tx, offer.assistant_id), offer.field or ""
            identity = with_protected(assistant.identity, field, offer.after)
            before, after = (value_at(each.data(), field) for each in (assistant.identity, identity))
            assistant = revise(tx, assistant, identity, now, author="growth", reason="grew, with your approval")
            subject, details = PROTECTED[field].capitalize(), f"The {PROTECTED[field]} is now {after}."
            event = Logged(
                assistant.id, now, "preference_learned", subject, details, before, after, offer.evidence, "model"
            )
            logged.append(replace(event, target=field, revision=assistant.latest.number))
            event_store.add(tx, *logged)
            _set(tx, offer.id, "accepted")
            return assistant

        try:
            await self._parts.registry.write(carry_out)
        except BadInput as error:
            return Sequel(f"Nothing was changed. {error.title}")
        return Sequel(logged[0].details)

    def _task_of(self, tx: Transaction, offer: _Offer) -> Task | None:
        """If the offer still fits it."""
        if not (task := store.find(tx, offer.task_id)):
            return None
        rings_at = habits.clock_time(task, self._clock.now(), self._clock.zone())
        return task if rings_at == time.fromisoformat(offer.before) else None

    def _make(self, tx: Transaction, offer: _Offer, now: datetime) -> bool:
        assistant = owner_of(tx, offer.assistant_id)
        if state.of(tx, assistant).frozen or not assistant.enabled:
            return False
        if offer.field:
            title, detail = (
                f"Change {assistant.name}'s {PROTECTED[offer.field]}",
                f"From {offer.before} to {offer.after}.",
            )
            action = Action("change_identity", title, f"{detail} {offer.evidence}")
            # With too many approvals waiting, it stays due.
            with suppress(KithError):
                queue.ask(tx, queue.Petition(action, "Growth never changes this by itself.", ASKER, offer.id), now)
                _set(tx, offer.id, "made")
            return True
        if (task := self._task_of(tx, offer)) and not task.private:
            text = f"{_shown(offer, task).text}\n{offer.evidence} The offer also waits on the Growth page."
            subject = OFFERED + offer.id
            inbox.post(tx, [Message(new_id(), text, now, now, channels=(DESKTOP,), source="upkeep", subject=subject)])
        _set(tx, offer.id, "made" if task else "void")
        return task is not None

    def _accept(self, tx: Transaction, offer_id: str) -> Logged:
        offer, now, zone = _waiting(tx, offer_id), self._clock.now(), self._clock.zone()
        old, new = time.fromisoformat(offer.before), time.fromisoformat(offer.after)
        task = habits.retime(tx, offer.task_id or "", old=old, new=new, now=now, zone=zone)
        self._settle(tx, offer, "accepted")
        its = Mind(tx, offer.assistant_id, now, zone)
        for opinion in mind.fetch(tx, opinions.c.key.startswith(f"moves:{task.id}:"), opinions.c.state == "held"):
            if opinion.assistant_id == offer.assistant_id:
                its.prune(opinion, f"It rings at {offer.after} now.", "rules")
        name = "A private reminder" if task.private else quoted(task.description)
        details, subject = f"{name} now rings at {offer.after}.", name.strip("“”")
        event = Logged(
            offer.assistant_id,
            now,
            "preference_learned",
            subject,
            details,
            offer.before,
            offer.after,
            offer.evidence,
            "user",
        )
        event_store.add(tx, event := replace(event, target=task.id, restore={"task": True}))
        return event

    def _settle(self, tx: Transaction, offer: _Offer, answer: str) -> None:
        _set(tx, offer.id, answer)
        showing = [each for each in inbox.about(tx, OFFERED + offer.id) if each.live]
        inbox.close(tx, showing, "completed" if answer == "accepted" else "skipped", self._clock.now())


def _fetch(tx: Transaction, *where: ColumnElement[bool]) -> list[_Offer]:
    query = select(*(offers.c[each.name] for each in fields(_Offer))).where(*where).order_by(offers.c.at)
    return [_Offer(*row) for row in tx.execute(query)]


def _set(tx: Transaction, offer_id: str, answer: str) -> None:
    tx.execute(update(offers).filter_by(id=offer_id).values(state=answer))


def _waiting(tx: Transaction, offer_id: str, *, of_identity: bool = False) -> _Offer:
    kind = offers.c.field.is_not(None) if of_identity else offers.c.field.is_(None)
    if not (found := _fetch(tx, offers.c.id == offer_id.strip(), _WAITS, kind)):
        raise NotFound(f"No offer {offer_id[:40]!r} waits for an answer.", "`kith growth offers` lists those that do.")
    return found[0]


def _shown(offer: _Offer, task: Task) -> HabitOffer:
    text = f"You move {quoted(task.description)} from {offer.before} to {offer.after} most days. Shall I change it?"
    return HabitOffer(offer.id, task.id, text, offer.evidence, offer.at)
