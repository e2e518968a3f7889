"""Assistants, with no more freedom than a new one has, and the user's name."""

from dataclasses import replace
from itertools import count

from app.autonomy.categories import named
from app.base.zones import wall
from app.identity import store
from app.identity.answers import following_names, newborn
from app.identity.changes import with_values
from app.identity.presets import DEFAULT_PRESET
from app.identity.registry import BACKGROUND_CHANNELS, MAX_ASSISTANTS, enrol, revise
from app.identity.schema import MAX_ITEMS, MAX_NAME, Autonomy, Identity
from app.identity.store import Assistant, Revision, Role
from app.transfer.arrival import FIRST, Arrival, Character, Item, UserName, refusal
from app.transfer.report import CAME_BEFORE, HERE_ALREADY, Imported, Refused
from app.transfer.writer.writing import TWICE, Writing

REASON = "imported"
IN_THE_BACKGROUND = Autonomy(
    can_initiate=("log_learning", "routine_checks"), must_ask=("send_notification", "everything_else")
)
LOOSER = "An import loosens nothing unasked. Allow it under Assistant, or use `kith import --trust`."


def write_assistants(writing: Writing, arrival: Arrival) -> None:
    for item in arrival.of(Character):
        everyone = store.everyone(writing.tx)
        if writing.came_before(item):
            assistant = next((each for each in everyone if each.id == writing.became(item)), None)
            changed = not writing.came_before(replace(item, keys=item.keys[-1:]))
            writing.refuse(item, CAME_BEFORE + " What its files have gained since was not taken." * changed)
        elif assistant := next((each for each in everyone if _is_itself(item.value, each)), None):
            writing.refuse(item, HERE_ALREADY)
        elif writing.was_taken(item):
            assistant = None
            writing.refuse(item, TWICE)
        elif len(everyone) >= MAX_ASSISTANTS:
            assistant = None
            writing.refuse(item, f"There can be at most {MAX_ASSISTANTS} assistants.")
        else:
            assistant = _enrolled(writing, item, everyone, arrival)
        writing.assistants[item.value.ref] = assistant
        writing.assistants.setdefault(FIRST, assistant)


def write_user(writing: Writing, arrival: Arrival) -> None:
    """An assistant that arrived with it has it already."""
    for item in writing.fresh(arrival.of(UserName)):
        name, primary = item.value.text, primary_of(writing)
        if not (called := primary.identity.relationship.principal):
            identity = with_values(primary.identity, {"relationship.principal": name})
            revise(writing.tx, primary, identity, writing.now, author="import", reason="your name was imported")
        if called in ("", name):
            writing.keep(item)
        else:
            writing.refuse(item, f"{primary.name} calls you {called} already.")


def primary_of(writing: Writing) -> Assistant:
    """What can only be an assistant's brings the usual one with it, where there is none."""
    if found := store.everyone(writing.tx, role="primary"):
        return found[0]
    identity = _freely_named(newborn(wall(writing.now, writing.zone).date()), store.everyone(writing.tx))
    writing.imported.append(
        Imported("assistant", identity.core.name, "The files describe none, so it is the usual one.")
    )
    return enrol(writing.tx, "primary", Revision(1, writing.now, "import", REASON, DEFAULT_PRESET, identity))


def tightened(given: Autonomy, usual: Autonomy) -> tuple[Autonomy, list[str]]:
    """The stricter of the two in every respect, and what that took from the given one."""
    allowed, asked = set(map(named, usual.can_initiate)), set(map(named, given.must_ask))
    lost = [each for each in given.can_initiate if named(each) not in allowed]
    must_ask = (*given.must_ask, *(each for each in usual.must_ask if named(each) not in asked))
    can_initiate = tuple(each for each in given.can_initiate if each not in lost and len(must_ask) <= MAX_ITEMS)
    ceiling = min(given.cost_ceiling_per_action, usual.cost_ceiling_per_action)
    lost += [f"up to ${given.cost_ceiling_per_action:g} for an action"] * (ceiling < given.cost_ceiling_per_action)
    return Autonomy(can_initiate=can_initiate, must_ask=must_ask[:MAX_ITEMS], cost_ceiling_per_action=ceiling), lost


def _is_itself(character: Character, assistant: Assistant) -> bool:
    """For an export that has come back to its home."""
    return (character.ref, character.created_at) == (assistant.id, assistant.created_at)


def _enrolled(writing: Writing, item: Item[Character], everyone: list[Assistant], arrival: Arrival) -> Assistant:
    character, primary = item.value, next((each for each in everyone if each.role == "primary"), None)
    role: Role = "worker" if primary and character.role == "primary" else character.role
    identity = character.identity
    if not character.named and character.source and everyone:
        identity = with_values(identity, following_names(identity.core, character.source))
    identity, refused = _bounded(_freely_named(identity, everyone), role, trust=writing.trust)
    users = [each.value.text for each in arrival.of(UserName)] + [
        each.identity.relationship.principal for each in everyone
    ]
    if not (identity.relationship.principal or character.earlier):
        identity = with_values(identity, {"relationship.principal": next(filter(None, users), "")})
    assistant = _with_history(writing, character, role, identity)
    if not character.enabled and role != "primary":
        store.save_standing(writing.tx, assistant := replace(assistant, enabled=False))
    notes = (
        f"Another is named {item.name}." if character.named and assistant.name != item.name else "",
        f"It works in the background, since {primary.name} is the primary."
        if primary and role != character.role
        else "",
    )
    writing.keep(item, *notes, name=assistant.name)
    writing.remember(item, assistant_id=assistant.id)
    writing.refused += refused
    return assistant


def _with_history(writing: Writing, character: Character, role: Role, identity: Identity) -> Assistant:
    born = Revision(1, character.created_at or writing.now, "import", REASON, character.preset, identity)
    if character.channels is None or any(each.id == character.ref for each in store.everyone(writing.tx)):
        assistant = enrol(writing.tx, role, born)
    else:
        channels = character.channels if role == character.role else BACKGROUND_CHANNELS
        store.enrol(writing.tx, assistant := Assistant(character.ref, role, True, born.at, channels, born))
    for revision in character.earlier:
        store.replace_revision(writing.tx, assistant.id, revision)
        assistant = replace(assistant, latest=revision)
    return revise(writing.tx, assistant, identity, writing.now, author="import", reason=REASON)


def _bounded(identity: Identity, role: Role, *, trust: bool) -> tuple[Identity, list[Refused]]:
    if trust:
        return identity, []
    autonomy, lost = tightened(identity.autonomy, Autonomy() if role == "primary" else IN_THE_BACKGROUND)
    # That one in the background does not notify or remind by itself goes without saying.
    told = [each for each in lost if named(each) not in Autonomy().can_initiate]
    refused = [refusal("autonomy", f"{identity.core.name}: {each}", LOOSER) for each in told]
    return with_values(identity, {"autonomy": autonomy.model_dump()}), refused


def _freely_named(identity: Identity, others: list[Assistant]) -> Identity:
    name, taken = identity.core.name, {each.name.casefold() for each in others}
    names = (name if number == 1 else f"{name[: MAX_NAME - 3]} {number}" for number in count(1))
    free = next(each for each in names if each.casefold() not in taken)
    return identity if free == name else with_values(identity, following_names(identity.core, free))
