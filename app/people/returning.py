"""The part of an export's people that is new here."""

from collections.abc import Set

from sqlalchemy import select

from app.base.database import Transaction
from app.people import tables
from app.people.carrying import Carried
from app.people.items import SELF


def ids(tx: Transaction) -> set[str]:
    return set(tx.execute(select(tables.people.c.id)).scalars())


def only(carried: Carried, new: Set[str], *, beside: Set[str]) -> Carried:
    """So that neither someone who was removed, nor what was taken from someone who is here, comes back."""
    present = {SELF, *new, *beside}

    def joins(*ends: str) -> bool:
        return present.issuperset(ends) and not new.isdisjoint(ends)

    return Carried(
        people=tuple(each for each in carried.people if each.id in new or each.id == SELF),
        handles=tuple(each for each in carried.handles if each.person_id in new),
        relationships=tuple(each for each in carried.relationships if joins(each.from_id, each.to_id)),
        contacts=tuple(each for each in carried.contacts if each.person_id in new),
        merges=tuple(each for each in carried.merges if joins(each.kept_id, each.other_id)),
        removed=carried.removed,
    )
