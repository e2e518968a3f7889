"""The changes to people, each a function of a transaction."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import delete, func, insert, select, update

from app.base.database import Transaction, new_id
from app.base.errors import BadInput
from app.base.text import quoted
from app.delivery import inbox
from app.people import merging, tables
from app.people.graph import KNOWS, WORKS_AT, Graph, Node
from app.people.items import MAX_HANDLES, MAX_PEOPLE, SELF, How, Kind, Origin, Platform, Source, Standing
from app.people.names import checked_handle, domain_of, is_provider
from app.schedule.change import erase
from app.sources.digest import digest
from app.when.lengths import Length

KEPT_AWAY = timedelta(days=180)
"""For how long a meeting does not bring back someone who was removed."""


def count(tx: Transaction) -> int:
    return int(tx.execute(select(func.count()).where(tables.people.c.id != SELF)).scalar_one())


def create(tx: Transaction, name: str, now: datetime, *, kind: Kind = "person", origin: Origin = "named") -> str:
    if count(tx) >= MAX_PEOPLE:
        raise BadInput(f"Kith knows {MAX_PEOPLE:,} people, which is the limit.", "Remove some.")
    person_id = new_id()
    tx.execute(insert(tables.people), _person(person_id, name, kind, origin, now))
    return person_id


def change(tx: Transaction, ids: Sequence[str], **values: object) -> None:
    tx.execute(update(tables.people).where(tables.people.c.id.in_(ids)).values(values))


def put_handle(
    tx: Transaction, person_id: str, handle: tuple[Platform, str], standing: Standing, source: Source, now: datetime
) -> None:
    row = {"platform": handle[0], "handle": handle[1], "person_id": person_id, "standing": standing}
    tx.execute(insert(tables.handles).prefix_with("OR REPLACE"), row | {"source": source, "seen_at": now})


def claim_handle(tx: Transaction, person_id: str, typed: str, now: datetime) -> None:
    """The user's word is sure, so whoever had that address already is the same person."""
    graph, (platform, handle) = Graph(tx), checked_handle(typed)
    node, owner = graph.by_id[person_id], graph.owner(handle)
    if platform == "domain" and node.is_person:
        raise BadInput(f"{handle} is a domain, which only an organisation can have.", "Give the whole address.")
    if platform == "domain" and is_provider(handle):
        raise BadInput(f"Anyone can have an address at {handle}.", "Give the organisation's own domain.")
    if owner is node:
        return
    if owner and (platform == "phone" or owner.is_person != node.is_person):
        raise BadInput(f"{handle} belongs to {quoted(owner.name)}.", "Take it from them first.")
    if owner:
        merging.merge(tx, node, owner, "the same address", now)
        return
    known = graph.handles.get(handle)
    confirms = known is not None and graph.by_id[known.person_id] is node
    if not confirms and len(node.handles) >= MAX_HANDLES:
        raise BadInput(f"{quoted(node.name)} has {MAX_HANDLES} handles, which is the limit.", "Remove one.")
    if known and not confirms:
        tx.execute(delete(tables.contacts).filter_by(via=handle))
    source: Source = known.source if known and confirms else "user"
    put_handle(tx, known.person_id if known and confirms else node.id, (platform, handle), "sure", source, now)
    tx.execute(delete(tables.removed).filter_by(digest=digest(handle)))
    for each in graph.nodes if platform == "domain" else ():
        if each.is_person and not each.organisation and handle in map(domain_of, each.addresses):
            employ(tx, each.ids, node.id, now)
    if platform == "email" and node.is_person and not node.organisation and (firm := graph.owner(domain_of(handle))):
        employ(tx, node.ids, firm.id, now)


def refuse_handle(tx: Transaction, node: Node, typed: str) -> None:
    """One that was observed is kept as refused, or it would be suggested again."""
    handle = checked_handle(typed)[1]
    if not (row := next((each for each in node.handles if each.handle == handle and each.standing != "refused"), None)):
        raise BadInput(f"{quoted(node.name)} does not have {handle}.", "`kith people show` lists their handles.")
    tx.execute(update(tables.handles).filter_by(handle=handle).values(standing="refused"))
    if row.standing == "suggested":
        tx.execute(delete(tables.contacts).filter_by(via=handle))
    elif row.source == "user":
        tx.execute(delete(tables.handles).filter_by(handle=handle))


def employ(tx: Transaction, ids: Sequence[str], organisation_id: str | None, now: datetime) -> None:
    edges = tables.relationships
    tx.execute(delete(edges).where(edges.c.kind == WORKS_AT, edges.c.from_id.in_(ids)))
    if organisation_id:
        tx.execute(insert(edges), _edge(ids[0], organisation_id, WORKS_AT, Length(), now))


def keep_in_touch(tx: Transaction, node: Node, length: Length, now: datetime) -> None:
    if node.bonds:
        change_bond(tx, node.bonds[0].id, months=length.months, days=length.days)
        return
    tx.execute(insert(tables.people).prefix_with("OR IGNORE"), _person(SELF, "You", SELF, "named", now))
    tx.execute(insert(tables.relationships), _edge(SELF, node.id, KNOWS, length, now))


def change_bond(tx: Transaction, bond_id: str, **values: object) -> None:
    tx.execute(update(tables.relationships).filter_by(id=bond_id).values(values))


def let_go(tx: Transaction, node: Node, now: datetime) -> None:
    """Ends the cadence, and erases its follow-ups."""
    task_ids = [bond.task_id for bond in node.bonds if bond.task_id]
    inbox.close(tx, inbox.live_reminders(tx, task_ids), "expired", now)
    erase(tx, task_ids)
    tx.execute(delete(tables.relationships).where(tables.relationships.c.id.in_([bond.id for bond in node.bonds])))


def note_contact(tx: Transaction, person_id: str, at: datetime, how: How, *, ref: str = "", via: str = "") -> str:
    """`ref` names the meeting or the task, and `via` the address by which they were recognised."""
    row = {"id": new_id(), "person_id": person_id, "at": at, "how": how, "ref": ref, "via": via, "struck": False}
    tx.execute(insert(tables.contacts), row)
    return str(row["id"])


def remove(tx: Transaction, node: Node, now: datetime) -> None:
    """Only a digest of each address stays, and for a while."""
    let_go(tx, node, now)
    seen = [each.handle for each in node.handles if each.platform != "phone" and each.standing != "refused"]
    rows = [{"digest": digest(each), "until": now + KEPT_AWAY} for each in seen]
    tx.execute_many(insert(tables.removed).prefix_with("OR REPLACE"), rows)
    tx.execute(delete(tables.people).where(tables.people.c.id.in_(node.ids)))


def _person(person_id: str, name: str, kind: str, origin: Origin, now: datetime) -> dict[str, Any]:
    row = {"id": person_id, "whole_id": person_id, "name": name, "kind": kind, "origin": origin, "created_at": now}
    return row | {"outside": origin == "met", "vip": False, "notes": ""}


def _edge(from_id: str, to_id: str, kind: str, length: Length, now: datetime) -> dict[str, Any]:
    row = {"id": new_id(), "from_id": from_id, "to_id": to_id, "kind": kind, "since": now}
    return row | {"months": length.months, "days": length.days}
