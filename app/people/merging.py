"""Making two people one, the log of that, and taking it back."""

from datetime import datetime

from sqlalchemy import bindparam, insert, select, update

from app.base.database import Transaction, new_id
from app.base.errors import BadInput, NotFound
from app.base.text import quoted
from app.people import tables
from app.people.graph import Graph, Node
from app.people.items import Merge
from app.people.names import key_of

BY_HAND = "by hand"
MOST_ALIKE = 3
_merges, _kept, _other = tables.merges.c, tables.people.alias(), tables.people.alias()
_LOG = (
    select(_merges.id, _kept.c.id, _kept.c.name, _other.c.id, _other.c.name, _merges.at, _merges.why, _merges.undone_at)
    .join_from(tables.merges, _kept, _kept.c.id == _merges.kept_id)
    .join(_other, _other.c.id == _merges.other_id)
    .order_by(_merges.at.desc(), _merges.id)
)


def merge(tx: Transaction, keep: Node, other: Node, why: str, now: datetime) -> Merge:
    if keep is other:
        raise BadInput(f"Both are {quoted(keep.name)} already.")
    if keep.is_person != other.is_person:
        raise BadInput("A person and an organisation cannot be merged.", "Give the person that organisation instead.")
    row = {"id": new_id(), "kept_id": keep.id, "other_id": other.id, "at": now, "why": why}
    tx.execute(insert(tables.merges), row)
    regroup(tx)
    return _one(tx, str(row["id"]))


def unmerge(tx: Transaction, merge_id: str, now: datetime) -> Merge:
    if (made := _one(tx, merge_id.strip())).undone_at:
        raise BadInput("That merge was undone already.")
    tx.execute(update(tables.merges).filter_by(id=made.id).values(undone_at=now))
    regroup(tx)
    return _one(tx, made.id)


def log(tx: Transaction, *, limit: int | None = None, of: Node | None = None) -> list[Merge]:
    """Newest first. Of one person, only those in force."""
    query = _LOG.where(_merges.kept_id.in_(of.ids), _merges.undone_at.is_(None)) if of else _LOG
    return [Merge(*row) for row in tx.execute(query.limit(limit))]


def regroup(tx: Transaction) -> None:
    """Works out from the merges in force whom each person is a part of."""
    in_force = select(_merges.other_id, _merges.kept_id).where(_merges.undone_at.is_(None))
    into: dict[str, str] = {row[0]: row[1] for row in tx.execute(in_force)}

    def whole(person_id: str) -> str:
        for _ in range(len(into) + 1):
            if person_id not in into:
                return person_id
            person_id = into[person_id]
        raise BadInput("The merges of people go round in a circle.")

    people = tables.people.c
    stored = tx.execute(select(people.id, people.whole_id)).all()
    moved = [{"which": each, "whole_id": whole(each)} for each, was in stored if whole(each) != was]
    tx.execute_many(update(tables.people).where(people.id == bindparam("which")), moved)


def alike(tx: Transaction, graph: Graph, node: Node) -> list[Node]:
    """Those with the same name, or where one has only the other's first name, unless the user has parted them."""
    parted = tx.execute(select(_merges.kept_id, _merges.other_id).where(_merges.undone_at.is_not(None)))
    apart = {graph.by_id[each] for pair in parted if not set(pair).isdisjoint(node.ids) for each in pair}
    first, _, rest = key_of(node.name).partition(" ")
    found = dict.fromkeys([*graph.named(node.name), *(graph.named(first) if rest else graph.first_named(first))])
    return [each for each in found if each not in {node, *apart} and each.is_person == node.is_person][:MOST_ALIKE]


def _one(tx: Transaction, merge_id: str) -> Merge:
    if not (row := tx.execute(_LOG.where(_merges.id == merge_id)).first()):
        raise NotFound(f"There is no merge {merge_id[:40]!r}.", "`kith people merges` shows the ids.")
    return Merge(*row)
