"""Code decides: the part of a proposal that the bounds allow becomes one revision of the identity."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime, timedelta, tzinfo
from typing import Any

from sqlalchemy import Integer, cast, func, select

from app.autonomy.categories import LABELS, forbidden
from app.base.database import Transaction
from app.base.text import one_line
from app.base.zones import iso
from app.growth import bounds, event_store, state
from app.growth.arithmetic import share
from app.growth.event_store import Logged
from app.growth.proposal import Addition, ListField, Proposal, Step
from app.growth.state import State
from app.growth.tables import events
from app.identity import store
from app.identity.changes import value_at, with_values
from app.identity.registry import recount, revise
from app.identity.schema import MAX_ITEMS, TRAITS, Identity
from app.identity.store import Assistant
from app.identity.writing import TRAIT_WORDS

MAX_WRITING, MAX_PREFERENCES = 10, 20
LONGEST_ITEM = 100
MOST_STEPS = 3
RULES_REST = timedelta(days=6)
RULES_REACH = 15
"""Rules see only signs, so they never move a trait further than this in all."""
MOST_COUNT = 10**12
PREFERENCES: ListField = "growth.learned_preferences"
MUST_ASK: ListField = "autonomy.must_ask"
LISTS: dict[str, tuple[str, str, int]] = {
    "writing.avoid": ("Writing", "Avoids", MAX_WRITING),
    "writing.prefer": ("Writing", "Prefers", MAX_WRITING),
    PREFERENCES: ("Preference", "Learned", MAX_PREFERENCES),
    MUST_ASK: ("Asking first", "Asks first", MAX_ITEMS),
}
"""Each one's subject in the log, its verb there, and how many it holds."""


def step_key(trait: str, points: float) -> str:
    return f"trait:{trait}:{'up' if points > 0 else 'down'}"


def text_of(item: Any) -> str:
    return str(item["preference"] if isinstance(item, dict) else item)


class Evolving:
    def __init__(self, tx: Transaction, assistant: Assistant, standing: State, held: Collection[str], now: datetime):
        self._tx, self._assistant, self._standing, self._held, self._now = tx, assistant, standing, held, now
        self._data = assistant.identity.data()
        self._values: dict[str, Any] = {}
        self._logged: list[Logged] = []

    def consider(self, proposal: Proposal) -> None:
        steps = [each for each in proposal.steps if each.trait in TRAITS]
        if steps := [each for each in steps if step_key(each.trait, each.points) not in self._held]:
            self._move(steps, proposal)
        for addition in proposal.additions:
            self._add(replace(addition, text=one_line(addition.text, width=LONGEST_ITEM)), proposal)

    def save(self, *, interactions: int, zone: tzinfo) -> tuple[Assistant, list[Logged]]:
        """`interactions` are those since the last time. A count that a revert has lowered is made good."""
        assistant, now = self._assistant, self._now
        if not (self._logged or interactions):
            return assistant, []
        count = max(assistant.identity.growth.interaction_count, self._standing.interactions) + interactions
        counters = {
            "growth.interaction_count": min(count, MOST_COUNT),
            "growth.last_growth_update": iso(now.replace(microsecond=0), zone),
        }
        identity = with_values(assistant.identity, self._values | counters)
        if not self._logged:
            return recount(self._tx, assistant, identity, now), []
        assistant = revise(self._tx, assistant, identity, now, author="growth", reason="grew")
        logged = [replace(each, revision=assistant.latest.number) for each in self._logged]
        event_store.add(self._tx, *logged)
        return assistant, logged

    def _move(self, steps: Sequence[Step], proposal: Proposal) -> None:
        assistant, now, room = self._assistant, self._now, MOST_STEPS
        first = store.first_since(self._tx, assistant.id, now - bounds.WINDOW) or assistant.latest.number
        recent, drift = store.scores(self._tx, assistant.id, first=first - 1), self._drift()
        for step in steps:
            field, leeway = (
                f"personality.traits.{step.trait}",
                bounds.leeway(step.trait, recent, born=assistant.created_at, now=now),
            )
            before, points = value_at(self._data, field), leeway.points
            if proposal.by == "rules":
                gone = drift.get(step.trait, 0) * (1 if step.points > 0 else -1)
                rested = leeway.still_for >= min(RULES_REST, now - assistant.created_at)
                points = min(points, max(RULES_REACH - gone, 0)) * rested
            within = self._standing.pins.get(step.trait, bounds.FULL_RANGE)
            after = bounds.moved(before, step.points, points=points, within=within)
            if after != before and field not in self._values and (room := room - 1) >= 0:
                self._values[field] = after
                details = f"A little more {TRAIT_WORDS[step.trait][after > before]}".replace("more warm", "warmer")
                event = Logged(
                    assistant.id, now, "trait_adjusted", step.trait, details, before, after, step.evidence, proposal.by
                )
                self._logged.append(replace(event, target=field, drawn_since=proposal.drawn_since))

    def _drift(self) -> dict[str, int]:
        moved = func.sum(cast(events.c.after, Integer) - cast(events.c.before, Integer))
        query = select(events.c.subject, moved).group_by(events.c.subject)
        query = query.filter_by(assistant_id=self._assistant.id, type="trait_adjusted", undone_at=None)
        return {trait: points for trait, points in self._tx.execute(query)}  # noqa: C416

    def _add(self, addition: Addition, proposal: Proposal) -> None:
        field, text = addition.field, addition.text
        subject, verb, most = LISTS[field]
        items, key = list(self._values.get(field, value_at(self._data, field))), state.key_of(field, text)
        if not text or key in self._held or key in {state.key_of(field, text_of(each)) for each in items}:
            return
        # A list that the user has made longer is theirs, and nothing ever leaves `must_ask`.
        if len(items) > most or (field == MUST_ASK and not _tightens(items, text)):
            return
        new: Any = {"preference": text, "confidence": share(addition.confidence)} if field == PREFERENCES else text
        restore = {}
        if len(items) == most:
            weakest = min([*items, new], key=lambda each: each["confidence"]) if field == PREFERENCES else items[0]
            if weakest is new:
                return
            restore = {"place": items.index(weakest), "item": weakest}
            items.remove(weakest)
        self._values[field] = [*items, new]
        details = f"{verb}: {LABELS[text].lower() if field == MUST_ASK else text}"
        before = text_of(restore["item"]) if restore else None
        event = Logged(
            self._assistant.id,
            self._now,
            "preference_learned",
            subject,
            details,
            before,
            text,
            addition.evidence,
            proposal.by,
        )
        self._logged.append(replace(event, target=field, restore=restore, drawn_since=proposal.drawn_since))


def without(identity: Identity, field: str, text: str) -> Identity:
    return with_values(identity, {field: [each for each in value_at(identity.data(), field) if text_of(each) != text]})


def _tightens(must_ask: Sequence[str], entry: str) -> bool:
    """Only a name that the gate knows: free words would be a way into the prompt, and might forbid nothing."""
    return entry in LABELS and len(must_ask) < MAX_ITEMS and forbidden(must_ask) < forbidden([*must_ask, entry])
