"""Adding and changing someone as the user typed it."""

from collections.abc import Sequence
from datetime import datetime

from app.base.database import Transaction
from app.base.errors import BadInput
from app.base.text import printable
from app.people import cadence, store
from app.people.circle import circle
from app.people.graph import Graph
from app.people.items import MAX_HANDLES, MAX_NOTES, Kind
from app.people.names import checked_handle, checked_name, handle_in, name_from

NO_CADENCE = ("", "never", "off", "none")


def add_named(
    tx: Transaction,
    name: str,
    *,
    now: datetime,
    kind: Kind = "person",
    addresses: Sequence[str] = (),
    notes: str = "",
    vip: bool = False,
) -> str:
    """Gives the id. One who has that name is the one, unless both have addresses and share none."""
    if "@" in name and (inside := handle_in(name)) and inside[0] == "email":
        name, addresses = name_from(name.rpartition("<")[0].strip('" '), inside[1]), (inside[1], *addresses)
    graph = circle(tx, [name := checked_name(name)])
    given = {handle for platform, handle in map(checked_handle, few(addresses)) if platform != "phone"}
    same = [each for each in graph.named(name) if each.is_person == (kind == "person")]
    same = [each for each in same if given & set(each.addresses)] or [x for x in same if not (given and x.addresses)]
    if len(same) > 1:
        raise BadInput(f"Kith knows {len(same):,} people of that name already.", "Give an address with it.")
    person_id = same[0].id if same else store.create(tx, name, now, kind=kind)
    if same:
        store.change(tx, [person_id], name=name if same[0].rows[0].outside else same[0].name, outside=False)
    for each in addresses:
        store.claim_handle(tx, person_id, each, now)
    if notes or vip:
        held = Graph(tx, [person_id]).by_id[person_id].notes
        revise(tx, person_id, now, vip=vip or None, notes=None if notes.strip() in held else f"{held}\n{notes}")
    return person_id


def revise(
    tx: Transaction,
    person_id: str,
    now: datetime,
    *,
    every: str | None = None,
    vip: bool | None = None,
    notes: str | None = None,
    organisation: str | None = None,
) -> None:
    node = Graph(tx, [person_id]).by_id[person_id]
    if vip is not None and vip != node.vip:
        store.change(tx, [node.id] if vip else node.ids, vip=vip)
    if notes is not None and notes != node.notes:
        store.change(tx, node.ids, notes="")
        store.change(tx, [node.id], notes=_checked_notes(notes))
    if every is not None and every.strip().lower() in NO_CADENCE:
        store.let_go(tx, node, now)
    elif every is not None:
        store.keep_in_touch(tx, node, cadence.checked_cadence(every), now)
    if organisation and not node.is_person:
        raise BadInput("Only a person can belong to an organisation.")
    if organisation is not None and organisation != (node.organisation.name if node.organisation else ""):
        firm = add_named(tx, organisation, now=now, kind="organisation") if organisation.strip() else None
        store.employ(tx, node.ids, firm, now)


def few(handles: Sequence[str]) -> Sequence[str]:
    if len(handles) > MAX_HANDLES:
        raise BadInput(f"That is {len(handles):,} handles, and the limit is {MAX_HANDLES}.")
    return handles


def _checked_notes(typed: str) -> str:
    if len(notes := printable(typed).strip()) > MAX_NOTES:
        raise BadInput(f"The notes have {len(notes):,} characters, and the limit is {MAX_NOTES:,}.", "Shorten them.")
    return notes
