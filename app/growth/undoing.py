"""Taking back one change, and leaving those that came after it."""

from dataclasses import replace
from datetime import date, datetime, time, tzinfo
from itertools import pairwise

from app.base.database import Transaction
from app.base.errors import BadInput
from app.delivery import inbox
from app.growth import bounds, event_store, mind, state
from app.growth.arithmetic import share
from app.growth.event_store import Logged
from app.growth.evolving import LISTS, step_key, text_of
from app.growth.mind import Mind
from app.growth.offers import owner_of, with_protected
from app.growth.opinions import keep_away
from app.growth.parts import ACCEPTED
from app.growth.state import NOT_AGAIN_FOR
from app.growth.tables import events, opinions
from app.identity import store
from app.identity.changes import value_at, with_values
from app.identity.registry import revise
from app.identity.schema import Identity
from app.identity.store import Assistant
from app.schedule import habits

UNDID = "undid a change of growth's"


def undo(tx: Transaction, event: Logged, now: datetime, zone: tzinfo) -> Assistant:
    if event.type == "milestone":
        raise BadInput("A milestone changed nothing, so there is nothing to undo.")
    if not event.target:
        raise BadInput("That happened before the import, so it cannot be undone here.")
    if event.undone_at:
        raise BadInput("That was undone already.")
    assistant = owner_of(tx, event.assistant_id)
    identity = assistant.identity
    if event.type == "trait_adjusted":
        identity = _trait(tx, assistant, event, now)
    elif event.type != "preference_learned":
        _opinion(tx, event, now, zone)
    elif event.restore.get("task"):
        old, new = time.fromisoformat(str(event.after)), time.fromisoformat(str(event.before))
        habits.retime(tx, event.target, old=old, new=new, now=now, zone=zone)
        inbox.close(tx, [each for each in inbox.about(tx, ACCEPTED + event.id) if each.live], "acknowledged", now)
    elif event.target in LISTS:
        identity = _item(identity, event)
        state.hold_back(tx, assistant.id, state.key_of(event.target, str(event.after)), until=now + NOT_AGAIN_FOR)
    elif value_at(identity.data(), event.target) == event.after:
        identity = with_protected(identity, event.target, event.before)
    event_store.save(tx, replace(event, undone_at=now))
    return revise(tx, assistant, identity, now, author="user", reason=UNDID)


def _trait(tx: Transaction, assistant: Assistant, event: Logged, now: datetime) -> Identity:
    """A score that the user has set since holds nothing of this change, and stays."""
    trait, points = event.subject, int(event.after or 0) - int(event.before or 0)
    state.hold_back(tx, assistant.id, step_key(trait, points), until=now + NOT_AGAIN_FOR)
    since = store.scores(tx, assistant.id, first=event.revision or 1)
    score = since[-1].traits[trait]
    set_by_hand = any(
        after.traits[trait] != before.traits[trait] and after.author != "growth" and after.reason != UNDID
        for before, after in pairwise(since)
    )
    if set_by_hand and score != event.after:
        return assistant.identity
    within = state.of(tx, assistant).pins.get(trait, bounds.FULL_RANGE)
    return with_values(assistant.identity, {event.target: bounds.moved(score, -points, points=100, within=within)})


def _item(identity: Identity, event: Logged) -> Identity:
    """What it displaced comes back, if there is room."""
    items = [each for each in value_at(identity.data(), event.target) if text_of(each) != event.after]
    displaced = event.restore.get("item")
    if displaced and len(items) < LISTS[event.target][2] and text_of(displaced) not in map(text_of, items):
        items.insert(event.restore["place"], displaced)
    return with_values(identity, {event.target: items})


def _opinion(tx: Transaction, event: Logged, now: datetime, zone: tzinfo) -> None:
    [opinion] = mind.fetch(tx, opinions.c.id == event.target)
    its, restore, until = Mind(tx, event.assistant_id, now, zone), event.restore, now + NOT_AGAIN_FOR
    if event.type == "opinion_formed":
        keep_away(tx, opinion, until=until)
        its.put(replace(opinion, state="deleted"))
        return
    if event.type == "opinion_pruned":
        state.hold_back(tx, event.assistant_id, f"archive:{opinion.id}", until=until)
        its.put(replace(opinion, state=restore["state"], evidence="You brought it back."))
        return
    gain = float(event.after or 0) - float(event.before or 0)
    opinion = replace(opinion, confidence=share(opinion.confidence - gain), evidence="You undid a change to it.")
    if restore["confirmed"]:
        opinion = replace(opinion, evidence_count=opinion.evidence_count - 1, source=restore["source"])
    if restore["confirmed"] and not _confirmed_since(tx, event):
        earlier = date.fromisoformat(restore["last_confirmed"])
        opinion = replace(opinion, last_confirmed=earlier, months_decayed=restore["months_decayed"])
        opinion = replace(opinion, state=restore["state"]) if opinion.state == "held" else opinion
    if event.author != "user":
        verb = "confirm" if restore["confirmed"] else "contradict"
        state.hold_back(tx, event.assistant_id, f"{verb}:{opinion.id}", until=until)
    its.put(opinion)


def _confirmed_since(tx: Transaction, event: Logged) -> bool:
    """Whether a later confirmation still stands."""
    newest_first = event_store.fetch(tx, events.c.target == event.target, events.c.undone_at.is_(None))
    return next(each for each in newest_first if each.restore.get("confirmed")).id != event.id
