"""Switching one kind of action between Alone and Ask, as a change to the two lists that the gate reads."""

from dataclasses import dataclass

from app.autonomy.action import Action
from app.autonomy.categories import WITHIN, meant_by, named
from app.autonomy.gate import enforced, reason_to_ask
from app.identity.schema import Autonomy


@dataclass(frozen=True, slots=True)
class Lists:
    can_initiate: tuple[str, ...]
    must_ask: tuple[str, ...]

    @property
    def autonomy(self) -> Autonomy:
        """Unchecked, as it may be half typed."""
        return Autonomy.model_construct(can_initiate=self.can_initiate, must_ask=self.must_ask)

    def is_alone(self, name: str) -> bool:
        """By the gate's own answer. `name` is a category's, or `mcp:` and a server's."""
        standing = next((each for each in enforced(self.autonomy).standings if each.category.name == name), None)
        return standing.alone if standing else not reason_to_ask(Action(name, "", ""), self.autonomy, outside=False)

    def phrases_against(self, name: str) -> tuple[str, ...]:
        """The entries that would make it ask even after a switch to Alone."""
        names = {named(name), WITHIN.get(name), name.partition(":")[0]}
        return tuple(each for each in self.alone(name).must_ask if names & {named(each), *meant_by(each)})

    def alone(self, name: str) -> "Lists":
        lists = self
        if (wider := WITHIN.get(name)) and wider in map(named, self.must_ask):
            # What is forbidden forbids its parts. Merely unlisted, it asks all the same.
            asking = self.asking(wider)
            lists = Lists(asking.can_initiate, _without(asking.must_ask, wider))
        return Lists((*_without(lists.can_initiate, name), name), _without(lists.must_ask, name))

    def asking(self, name: str) -> "Lists":
        parts = (part for part, wider in WITHIN.items() if wider == name)
        return Lists(_without(self.can_initiate, name, *parts), (*_without(self.must_ask, name), name))


def _without(entries: tuple[str, ...], *names: str) -> tuple[str, ...]:
    return tuple(each for each in entries if named(each) not in map(named, names))
