"""Whether an action may go ahead. Pure functions: the prompt has no say."""

from dataclasses import dataclass

from app.autonomy.action import Action
from app.autonomy.categories import CATEGORIES, LABELS, TOOLS_WITHIN, WITHIN, Category, forbidden, meant_by, named
from app.identity.schema import Autonomy

CHANGES_KITH = "change_kith"
"""A risk that no list can allow, since it could rewrite the lists."""
OUTSIDE_IN_VIEW = "Text from outside is in the conversation, and may have asked for this."
# They name no action of this release, and need no explaining to a user who finds them in an identity.
_IDLE_NAMES = ("everything_else", "update_diary")


def reason_to_ask(action: Action, autonomy: Autonomy, *, outside: bool) -> str:
    """Empty if it may go ahead."""
    names = set(map(named, (action.name, *action.categories)))
    names |= {TOOLS_WITHIN[name] for name in names & TOOLS_WITHIN.keys()}
    names |= {"mcp" for name in names if name.startswith("mcp:")}
    allowed = set(map(named, autonomy.can_initiate))
    if CHANGES_KITH in action.risks:
        return "It could change Kith itself."
    if outside and action.guarded:
        return OUTSIDE_IN_VIEW
    if hit := sorted(forbidden(autonomy.must_ask) & {*names, *action.risks}):
        return f"You want to be asked first: {_label(hit[0])}."
    if allowed.isdisjoint(names):
        return "It is not among the things that may be done without asking."
    if unlisted := [risk for risk in action.risks if risk not in allowed]:
        return f"It may do more than is allowed without asking: {_label(unlisted[0])}."
    return ""


@dataclass(frozen=True, slots=True)
class Standing:
    category: Category
    alone: bool
    because: tuple[str, ...] = ()
    """The user's own phrases that make it ask."""


@dataclass(frozen=True, slots=True)
class Enforced:
    standings: tuple[Standing, ...]
    others_allowed: tuple[str, ...]
    """Tools and MCP servers that are allowed by name."""
    only_told: tuple[str, ...]
    """Entries of `must_ask` that mean no category. The model is told of them, and the gate cannot hold it to them."""


def enforced(autonomy: Autonomy) -> Enforced:
    """What the lists come to, for showing."""

    def standing(category: Category) -> Standing:
        names = tuple(filter(None, (category.name, WITHIN.get(category.name))))
        alone = not reason_to_ask(Action(category.name, "", "", names), autonomy, outside=False)
        phrases = (each for each in autonomy.must_ask if named(each) not in LABELS and meant_by(each) & set(names))
        return Standing(category, alone, tuple(phrases))

    others = tuple(each for each in autonomy.can_initiate if named(each) not in (*LABELS, *_IDLE_NAMES))
    only_told = tuple(each for each in autonomy.must_ask if not meant_by(each))
    return Enforced(tuple(map(standing, CATEGORIES)), others, only_told)


def _label(name: str) -> str:
    return LABELS[name].lower() if name in LABELS else name
