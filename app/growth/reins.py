"""The user's hold on growth: freezing it, and pinning a trait to a range."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from app.base.database import Transaction
from app.base.errors import BadInput
from app.base.text import one_line
from app.base.validation import Whole, did_you_mean
from app.growth import diary_store, state
from app.growth.parts import DIARY, GROWTH, Parts
from app.growth.records import Pin, Standing
from app.growth.state import State
from app.identity.changes import with_values
from app.identity.registry import named, revise
from app.identity.schema import TRAITS
from app.identity.store import Assistant
from app.schedule import upkeep


class Reins:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    async def standing(self, *, da: str | None = None) -> Standing:
        def read(tx: Transaction) -> Standing:
            assistant = named(tx, da)
            its, on = state.of(tx, assistant), self._parts.settings.now.da.enabled and assistant.enabled
            pages = diary_store.uncounted(tx, assistant.id)
            new = sum(max(page.tally.interactions - (page.counted or 0), 0) for page in pages)
            return Standing(
                assistant.name,
                on,
                its.frozen,
                tuple(Pin(trait, *its.pins[trait]) for trait in TRAITS if trait in its.pins),
                max(assistant.identity.growth.interaction_count, its.interactions) + new,
                upkeep.next_run(tx, DIARY) if on else None,
                upkeep.next_run(tx, GROWTH) if on and not its.frozen else None,
            )

        return await self._parts.database.read(read)

    async def freeze(self, *, on: bool, da: str | None = None) -> Standing:
        """Neither the identity nor the opinions then change by themselves. The diary goes on."""
        return await self._change(da, lambda its: replace(its, frozen=on))

    async def pin(self, trait: str, low: Whole, high: Whole, *, da: str | None = None) -> Standing:
        """A score outside the range is brought to its nearer end."""
        trait = _known(trait)
        if not 0 <= low <= high <= 100:
            raise BadInput(f"{low} to {high} is no range within 0 to 100.", "Give the lower number first.")

        def pin(tx: Transaction, now: datetime) -> Assistant:
            assistant = named(tx, da)
            its, score = state.of(tx, assistant), getattr(assistant.identity.personality.traits, trait)
            state.save(tx, replace(its, pins={**its.pins, trait: (low, high)}))
            identity = with_values(assistant.identity, {f"personality.traits.{trait}": min(max(score, low), high)})
            return revise(tx, assistant, identity, now, author="user", reason=f"pinned {trait}")

        await self._parts.registry.write(pin)
        return await self.standing(da=da)

    async def unpin(self, trait: str, *, da: str | None = None) -> Standing:
        trait = _known(trait)
        return await self._change(
            da, lambda its: replace(its, pins={name: ends for name, ends in its.pins.items() if name != trait})
        )

    async def _change(self, da: str | None, change: Callable[[State], State]) -> Standing:
        await self._parts.database.write(lambda tx: state.save(tx, change(state.of(tx, named(tx, da)))))
        return await self.standing(da=da)


def _known(trait: str) -> str:
    if (name := one_line(trait, width=40).lower()) not in TRAITS:
        raise BadInput(f"“{name}” is not a trait.{did_you_mean(name, TRAITS)}", f"They are {', '.join(TRAITS)}.")
    return name
