"""Changing an assistant's identity. Each change is a revision, which can be compared and brought back."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest
from typing import Any

from app.base.clock import Clock
from app.base.database import Database, Transaction
from app.base.errors import NotFound
from app.base.validation import Limit
from app.base.zones import wall
from app.identity import store
from app.identity.answers import answered, answers_from, following_names, newborn
from app.identity.changes import Difference, differences, merged, with_values
from app.identity.presets import DEFAULT_PRESET, PresetName
from app.identity.registry import Registry, enrol, named, revise
from app.identity.schema import Identity, identity_from
from app.identity.store import Assistant, Author, Revision


@dataclass(frozen=True, slots=True)
class Step:
    """A revision, and how it differs from the one before."""

    revision: int
    at: datetime
    author: Author
    reason: str
    changes: tuple[Difference, ...]


@dataclass(frozen=True, slots=True)
class Outset:
    """What an interview starts from."""

    identity: Identity
    preset: PresetName
    replaces: str = ""
    """The name of the assistant whose identity a fresh interview would replace."""


class Identities:
    """`da` names an assistant, and None the primary."""

    def __init__(self, database: Database, clock: Clock, registry: Registry) -> None:
        self._database = database
        self._clock = clock
        self._registry = registry

    async def show(self, *, da: str | None = None, revision: int | None = None) -> Identity:
        return await self._database.read(lambda tx: _revision(tx, named(tx, da), revision).identity)

    async def outset(self, *, da: str | None = None, update: bool = False) -> Outset:
        return await self._database.read(lambda tx: self._outset(_interviewed(tx, da, update), update))

    async def interview(self, answers: Mapping[str, Any], *, da: str | None = None, update: bool = False) -> Identity:
        """What is not answered takes its default or, in an update, keeps its value."""
        given = answers_from(dict(answers))

        def save(tx: Transaction, now: datetime) -> Assistant:
            assistant = _interviewed(tx, da, update)
            outset = self._outset(assistant, update)
            identity, preset = answered(outset.identity, outset.preset, given), given.preset or outset.preset
            if assistant is None:
                return enrol(tx, "primary", Revision(1, now, "user", "interview", preset, identity))
            return revise(tx, assistant, identity, now, author="user", reason="interview", preset=preset)

        return (await self._registry.write(save)).identity

    async def edit(
        self,
        identity: Mapping[str, Any],
        *,
        da: str | None = None,
        based_on: int | None = None,
        author: Author = "user",
    ) -> Identity:
        """With `based_on`, only what differs from that revision is changed."""
        edited = identity_from(dict(identity))

        def save(tx: Transaction, now: datetime) -> Assistant:
            assistant = named(tx, da)
            base = _revision(tx, assistant, based_on).identity
            following = with_values(base, following_names(base.core, edited.core.name))
            result = merged(merged(assistant.identity, base=base, edited=following), base=base, edited=edited)
            return revise(tx, assistant, result, now, author=author, reason="edited")

        return (await self._registry.write(save)).identity

    async def name_user(self, name: str) -> Identity:
        """Every assistant calls the user by it."""

        def save(tx: Transaction, now: datetime) -> Assistant:
            for each in store.everyone(tx):
                renamed = with_values(each.identity, {"relationship.principal": name})
                revise(tx, each, renamed, now, author="user", reason="your name was changed")
            return named(tx, None)

        return (await self._registry.write(save)).identity

    async def revert(self, revision: int, *, da: str | None = None) -> Identity:
        """This is a revision too, so nothing is lost by it."""

        def save(tx: Transaction, now: datetime) -> Assistant:
            assistant = named(tx, da)
            old = _revision(tx, assistant, revision)
            return revise(
                tx,
                assistant,
                old.identity,
                now,
                author="user",
                reason=f"back to revision {revision}",
                preset=old.preset,
            )

        return (await self._registry.write(save)).identity

    async def history(self, *, da: str | None = None, limit: Limit = None, up_to: int | None = None) -> list[Step]:
        """Newest first."""

        def read(tx: Transaction) -> list[Step]:
            found = store.revisions(tx, named(tx, da).id, up_to=up_to, limit=None if limit is None else limit + 1)
            return [
                Step(
                    each.number,
                    each.at,
                    each.author,
                    each.reason,
                    differences(before.identity, each.identity) if before else (),
                )
                for each, before in zip_longest(found, found[1:])
            ][:limit]

        return await self._database.read(read)

    async def compare(self, before: int, after: int | None = None, *, da: str | None = None) -> list[Difference]:
        """With no `after`, against the identity as it is."""

        def read(tx: Transaction) -> list[Difference]:
            assistant = named(tx, da)
            return list(differences(*(_revision(tx, assistant, number).identity for number in (before, after))))

        return await self._database.read(read)

    def _outset(self, assistant: Assistant | None, update: bool) -> Outset:
        if assistant and update:
            return Outset(assistant.identity, assistant.latest.preset)
        fresh = newborn(wall(self._clock.now(), self._clock.zone()).date())
        if assistant is None:
            return Outset(fresh, DEFAULT_PRESET)
        # No question asks for these, and a default must not loosen what one in the background may do.
        kept = ("core", "autonomy") if assistant.role != "primary" else ()
        return Outset(
            with_values(fresh, {part: assistant.identity.data()[part] for part in kept}), DEFAULT_PRESET, assistant.name
        )


def _interviewed(tx: Transaction, da: str | None, update: bool) -> Assistant | None:
    return named(tx, da) if da is not None or update else next(iter(store.everyone(tx, role="primary")), None)


def _revision(tx: Transaction, assistant: Assistant, number: int | None) -> Revision:
    if number is None:
        return assistant.latest
    if not 1 <= number <= assistant.latest.number:
        raise NotFound(f"{assistant.name} has no revision {number}.", "`kith identity history` lists them.")
    return store.revisions(tx, assistant.id, up_to=number, limit=1)[0]
