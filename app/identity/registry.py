"""Which assistants there are: one primary, who faces the user, and any number who work in the background."""

import logging
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import count
from typing import Literal

from app.base import journal
from app.base.clock import Clock
from app.base.database import Database, Transaction
from app.base.errors import BadInput, KithError, NotFound
from app.base.events import Events
from app.base.text import one_line
from app.base.validation import BadField, Limit
from app.base.zones import wall
from app.identity import store
from app.identity.answers import answered, answers_from, newborn
from app.identity.changes import value_at, with_values
from app.identity.presets import DEFAULT_PRESET, PresetName
from app.identity.schema import DEFAULT_NAME, Identity
from app.identity.store import Assistant, Author, Revision, Role

log = logging.getLogger(__name__)

MAX_ASSISTANTS = 50
RECOUNTED = "counted the interactions"
SPEECH = "voice"
PRIMARY_CHANNELS = ("desktop", "terminal", SPEECH)
BACKGROUND_CHANNELS = ("background", SPEECH)
# In the order in which they are handed out, so that assistants differ at a glance.
COLOURS = ("#6260E0", "#0E8F7E", "#D9622B", "#C2418C", "#2F7FD8", "#5C8A1F", "#8B55D6", "#B4831A")
# One in the background reaches the user only through the primary.
_IN_THE_BACKGROUND = {
    "core.role": "an assistant who works in the background",
    "autonomy.can_initiate": ["log_learning", "routine_checks"],
    "autonomy.must_ask": ["send_notification", "everything_else"],
}


@dataclass(frozen=True, slots=True)
class PrimaryChanged:
    """Another assistant is the primary, or the primary's identity is different."""

    identity: Identity | None


class Registry:
    def __init__(self, database: Database, clock: Clock, events: Events) -> None:
        self._database = database
        self._clock = clock
        self._events = events
        self.primary: Identity | None = None
        """Kept at hand, since a reminder cannot wait for a query. None until the interview."""

    @property
    def name(self) -> str:
        return self.primary.core.name if self.primary else DEFAULT_NAME

    async def load(self) -> None:
        """Whatever goes wrong, reminders must still ring, if in no character."""
        try:
            self._hold(await self._database.read(_primary, urgent=True))
        except (KithError, ValueError):
            log.exception("The primary's identity cannot be read")

    async def write(self, change: Callable[[Transaction, datetime], Assistant]) -> Assistant:
        def write(tx: Transaction) -> tuple[Assistant, Identity | None]:
            return change(tx, self._clock.now()), _primary(tx)

        changed, primary = await self._database.write(write)
        self._hold(primary)
        return changed

    async def everyone(self, *, limit: Limit = None) -> list[Assistant]:
        return (await self._database.read(store.everyone))[:limit]

    async def get(self, da: str | None = None) -> Assistant:
        return await self._database.read(lambda tx: named(tx, da))

    async def add(self, name: str, *, role: Role | None = None, preset: PresetName | None = None) -> Assistant:
        """The first one is the primary, unless it is given another role."""

        def add(tx: Transaction, now: datetime) -> Assistant:
            others = store.everyone(tx)
            wanted = role or ("worker" if _primary(tx) else "primary")
            chosen = preset or (DEFAULT_PRESET if wanted == "primary" else "efficient")
            principal = others[0].identity.relationship.principal if others else ""
            answers = answers_from({"name": name, "preset": chosen, "principal": principal})
            identity = answered(newborn(wall(now, self._clock.zone()).date()), DEFAULT_PRESET, answers)
            colour = {"core.color": COLOURS[len(others) % len(COLOURS)]}
            identity = with_values(identity, colour if wanted == "primary" else colour | _IN_THE_BACKGROUND)
            return enrol(tx, wanted, Revision(1, now, "user", "added", chosen, identity))

        return await self.write(add)

    async def make_primary(self, da: str) -> Assistant:
        """The one that it replaces becomes a worker."""

        def promote(tx: Transaction, now: datetime) -> Assistant:
            chosen = named(tx, da)
            _demote_primary(tx, now, unless=chosen.id)
            # What it was given for the background, and the user has left so, would keep it from notifying.
            usual, data = newborn(now.date()).data(), chosen.identity.data()
            outgrown = [path for path, value in _IN_THE_BACKGROUND.items() if value_at(data, path) == value]
            identity = with_values(chosen.identity, {path: value_at(usual, path) for path in outgrown})
            chosen = revise(tx, chosen, identity, now, author="user", reason="made primary")
            return _restand(
                tx, replace(chosen, role="primary", enabled=True, channels=PRIMARY_CHANNELS), "made primary", now
            )

        return await self.write(promote)

    async def set_enabled(self, da: str, *, on: bool) -> Assistant:
        def change(tx: Transaction, now: datetime) -> Assistant:
            chosen = named(tx, da) if on else _other_than_primary(tx, da, "be disabled")
            return _restand(tx, replace(chosen, enabled=on), "enabled" if on else "disabled", now)

        return await self.write(change)

    async def set_role(self, da: str, role: Literal["worker", "specialist"]) -> Assistant:
        def change(tx: Transaction, now: datetime) -> Assistant:
            return _restand(
                tx, replace(_other_than_primary(tx, da, "take another role"), role=role), f"made {role}", now
            )

        return await self.write(change)

    async def set_channels(self, da: str, channels: Sequence[str]) -> Assistant:
        def change(tx: Transaction, now: datetime) -> Assistant:
            chosen = _other_than_primary(tx, da, "give up a channel")
            if stray := [each for each in channels if each not in BACKGROUND_CHANNELS]:
                raise BadInput(
                    f"“{one_line(stray[0], width=40)}” is not a channel that it can have.",
                    "Name background, voice or both.",
                )
            kept = BACKGROUND_CHANNELS if SPEECH in channels else BACKGROUND_CHANNELS[:1]
            return _restand(tx, replace(chosen, channels=kept), "given other channels", now)

        return await self.write(change)

    async def remove(self, da: str) -> Assistant:
        """With all its revisions, for good."""

        def remove(tx: Transaction, now: datetime) -> Assistant:
            chosen = _other_than_primary(tx, da, "be removed")
            store.remove(tx, chosen.id)
            journal.forget(tx, [_subject(chosen)])
            return chosen

        return await self.write(remove)

    def _hold(self, primary: Identity | None) -> None:
        if primary != self.primary:
            self.primary = primary
            self._events.publish(PrimaryChanged(primary))


def named(tx: Transaction, da: str | None) -> Assistant:
    """By its name or its id, in any letter case. With neither, the primary."""
    if da is None:
        if not (found := store.everyone(tx, role="primary")):
            raise NotFound("There is no assistant yet.", "Meet yours with `kith interview`.")
        return found[0]
    everyone, wanted = store.everyone(tx), one_line(da).casefold()
    if not (
        found := [each for each in everyone if each.name.casefold() == wanted]
        or [each for each in everyone if each.id == wanted]
    ):
        raise NotFound(f"There is no assistant named “{one_line(da, width=60)}”.", "`kith da list` shows them.")
    return found[0]


def at_work(tx: Transaction, da: str) -> Assistant:
    """As `named`, for one that is to speak or act."""
    if not (found := named(tx, da)).enabled:
        raise BadInput(f"{found.name} is disabled.", f"Enable it with `kith da enable {found.id}`.")
    return found


def enrol(tx: Transaction, role: Role, first: Revision) -> Assistant:
    others = store.everyone(tx)
    if len(others) >= MAX_ASSISTANTS:
        raise BadInput(f"There can be at most {MAX_ASSISTANTS} assistants.", "Remove one first.")
    _require_free_name(first.identity, others)
    if role == "primary":
        _demote_primary(tx, first.at)
    channels = PRIMARY_CHANNELS if role == "primary" else BACKGROUND_CHANNELS
    assistant = Assistant(_free_id(first.identity.core.name, others), role, True, first.at, channels, first)
    store.enrol(tx, assistant)
    journal.record(tx, journal.Entry(first.at, "added", _subject(assistant), first.reason))
    return assistant


def revise(
    tx: Transaction,
    assistant: Assistant,
    identity: Identity,
    now: datetime,
    *,
    author: Author,
    reason: str,
    preset: PresetName | None = None,
) -> Assistant:
    """What changes nothing makes no revision."""
    latest = assistant.latest
    if (identity, preset or latest.preset) == (latest.identity, latest.preset):
        return assistant
    _require_free_name(identity, [each for each in store.everyone(tx) if each.id != assistant.id])
    revision = Revision(latest.number + 1, now, author, reason, preset or latest.preset, identity)
    store.add_revision(tx, assistant.id, revision)
    journal.record(tx, journal.Entry(now, "revised", _subject(assistant), f"revision {revision.number}, by {author}"))
    return replace(assistant, latest=revision)


def recount(tx: Transaction, assistant: Assistant, identity: Identity, now: datetime) -> Assistant:
    """For an identity that differs only in its counters. A run of these shares one revision."""
    latest = assistant.latest
    if (latest.author, latest.reason) != ("growth", RECOUNTED):
        return revise(tx, assistant, identity, now, author="growth", reason=RECOUNTED)
    store.replace_revision(tx, assistant.id, revision := replace(latest, at=now, identity=identity))
    return replace(assistant, latest=revision)


def _primary(tx: Transaction) -> Identity | None:
    return next((each.identity for each in store.everyone(tx, role="primary")), None)


def _demote_primary(tx: Transaction, now: datetime, *, unless: str = "") -> None:
    for each in store.everyone(tx, role="primary"):
        if each.id != unless:
            _restand(tx, replace(each, role="worker", channels=BACKGROUND_CHANNELS), "made worker", now)


def _other_than_primary(tx: Transaction, da: str, what: str) -> Assistant:
    if (chosen := named(tx, da)).role == "primary":
        raise BadInput(f"{chosen.name} is the primary, and cannot {what}.", "Make another one the primary first.")
    return chosen


def _restand(tx: Transaction, assistant: Assistant, what: str, now: datetime) -> Assistant:
    store.save_standing(tx, assistant)
    journal.record(tx, journal.Entry(now, what, _subject(assistant)))
    return assistant


def _require_free_name(identity: Identity, others: Sequence[Assistant]) -> None:
    if any(each.name.casefold() == identity.core.name.casefold() for each in others):
        raise BadField({("core", "name"): f"Another assistant is named {identity.core.name}."})


def _free_id(name: str, others: Sequence[Assistant]) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    stem, taken = "-".join(re.findall(r"[a-z0-9]+", letters)) or "assistant", {each.id for each in others}
    return next(each for number in count(1) if (each := stem if number == 1 else f"{stem}-{number}") not in taken)


def _subject(assistant: Assistant) -> str:
    return f"assistant {assistant.id}"
