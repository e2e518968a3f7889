"""People, read at once, with those who were merged as one."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Row, case, func, select, true

from app.base.database import Transaction
from app.base.errors import BadInput, NotFound
from app.base.text import one_line, quoted
from app.delivery import inbox
from app.people import cadence, tables
from app.people.items import SELF, Person
from app.people.names import handle_in, key_of
from app.when.lengths import Length
from app.when.reading import Context
from app.when.wording import listed

KNOWS, WORKS_AT = "knows", "works_at"
MOST_NAMED = 5
LONGEST_WHO = 400
Stored = Row[*tuple[Any, ...]]


@dataclass(eq=False, slots=True)
class Node:
    rows: list[Stored] = field(default_factory=list)
    """The one that was kept comes first."""
    handles: list[Stored] = field(default_factory=list)
    bonds: list[Stored] = field(default_factory=list)
    """The relationships with a cadence. Only the first counts."""
    organisation: "Node | None" = None
    last_contact: datetime | None = None
    last_met: datetime | None = None

    @property
    def id(self) -> str:
        return str(self.rows[0].id)

    @property
    def ids(self) -> list[str]:
        return [row.id for row in self.rows]

    @property
    def name(self) -> str:
        return str(self.rows[0].name)

    @property
    def is_person(self) -> bool:
        return bool(self.rows[0].kind == "person")

    @property
    def vip(self) -> bool:
        return any(row.vip for row in self.rows)

    @property
    def notes(self) -> str:
        return "\n".join(dict.fromkeys(row.notes for row in self.rows if row.notes))

    @property
    def addresses(self) -> tuple[str, ...]:
        return tuple(each.handle for each in self.handles if each.standing == "sure" and each.platform != "phone")

    def due_at(self, context: Context) -> datetime | None:
        """A follow-up that was passed over buys as much time as a contact."""
        if not self.bonds:
            return None
        bond = self.bonds[0]
        last = max(filter(None, (self.last_contact or bond.since, bond.passed_at)))
        return cadence.due_after(last, length_of(bond), context)


def length_of(bond: Stored) -> Length:
    return Length(months=bond.months, days=bond.days)


class Graph:
    """As things stood when it was made."""

    def __init__(self, tx: Transaction, only: Collection[str] | None = None) -> None:
        """With `only`, the nodes are those with these ids. Their organisations and members are reached through them."""
        wholes: defaultdict[str, Node] = defaultdict(Node)
        self.by_id: dict[str, Node] = {}
        self._by_name: defaultdict[str, list[Node]] = defaultdict(list)
        self._by_first_name: defaultdict[str, list[Node]] = defaultdict(list)
        people, chosen = tables.people.c, None if only is None else _wholly(tx, only)
        self._read = None if chosen is None else _with_colleagues(tx, chosen)
        everyone = select(tables.people).where(people.id != SELF, self._among(people.id))
        for row in tx.execute(everyone.order_by(people.id != people.whole_id, people.created_at, people.id)):
            node = self.by_id[row.id] = wholes[row.whole_id]
            node.rows.append(row)
            if chosen is None or row.id in chosen:
                self._by_name[key := key_of(row.name)].append(node)
                if row.kind == "person" and "@" not in row.name:
                    self._by_first_name[key.partition(" ")[0]].append(node)
        self.nodes = [each for each in wholes.values() if chosen is None or each.id in chosen]
        theirs = select(tables.handles).where(self._among(tables.handles.c.person_id))
        self.handles = {row.handle: row for row in tx.execute(theirs.order_by("handle"))}
        for row in self.handles.values():
            self.by_id[row.person_id].handles.append(row)
        self._read_relationships(tx)
        self._read_contacts(tx)

    def owner(self, handle: str) -> Node | None:
        """Whose it surely is."""
        row = self.handles.get(handle)
        return self.by_id[row.person_id] if row and row.standing == "sure" else None

    def named(self, name: str) -> list[Node]:
        return list(dict.fromkeys(self._by_name.get(key_of(name), ())))

    def first_named(self, name: str) -> list[Node]:
        return list(dict.fromkeys(self._by_first_name.get(key_of(name), ())))

    def meant(self, name: str) -> list[Node]:
        """By the whole name or else the first. Of several, one whom the user keeps in touch with is the one."""
        found = self.named(name) or self.first_named(name)
        kept_up = [each for each in found if each.bonds]
        return kept_up if len(kept_up) == 1 else found

    def find(self, who: str) -> Node:
        """By id, handle or name."""
        who = one_line(who, width=LONGEST_WHO)
        if node := self.by_id.get(who) or ((handle := handle_in(who)) and self.owner(handle[1])):
            return node
        if not (found := self.named(who) or self.first_named(who)):
            raise NotFound(f"Kith knows nobody as {quoted(who)}.", "`kith people list` shows everyone.")
        if len(found) > 1:
            some = listed(f"{each.name} [{each.id}]" for each in found[:MOST_NAMED])
            raise BadInput(f"{quoted(who)} fits {len(found):,} people, such as {some}.", "Give the id.")
        return found[0]

    def persons(self, nodes: Iterable[Node], context: Context) -> list[Person]:
        return [self.person(each, context) for each in nodes]

    def person(self, node: Node, context: Context) -> Person:
        row, bond, due = node.rows[0], next(iter(node.bonds), None), node.due_at(context)
        return Person(
            id=row.id,
            name=row.name,
            kind=row.kind,
            vip=node.vip,
            notes=node.notes,
            origin=row.origin,
            created_at=row.created_at,
            addresses=node.addresses,
            organisation=node.organisation.name if node.organisation else None,
            last_contact=node.last_contact,
            last_met=node.last_met,
            relationship_id=bond.id if bond else None,
            every=cadence.in_words(length_of(bond)) if bond else None,
            every_days=length_of(bond).roughly().days if bond else None,
            due_at=due,
            overdue=due is not None and due <= context.now,
            follow_up_id=bond.task_id if bond and bond.task_id in self.open else None,
            outside=row.outside,
        )

    def _among(self, column: ColumnElement[str]) -> ColumnElement[bool]:
        return true() if self._read is None else column.in_(self._read)

    def _read_relationships(self, tx: Transaction) -> None:
        columns = tables.relationships.c
        theirs = self._among(columns.to_id) & ((columns.kind == KNOWS) | self._among(columns.from_id))
        edges = tx.execute(select(tables.relationships).where(theirs).order_by("months", "days", "id")).all()
        # What the one who was kept had comes first, and then the shortest cadence.
        for edge in sorted(edges, key=lambda edge: self.by_id[_about(edge)].id != _about(edge)):
            node = self.by_id[_about(edge)]
            if edge.kind == KNOWS:
                node.bonds.append(edge)
            else:
                node.organisation = node.organisation or self.by_id[edge.to_id]
        waiting = inbox.live_reminders(tx, [edge.task_id for edge in edges if edge.task_id])
        self.open = {each.task_id for each in waiting}
        """The tasks of the follow-ups that wait for an answer."""

    def _read_contacts(self, tx: Transaction) -> None:
        """Contact with someone is contact with their organisation."""
        columns = tables.contacts.c
        met = func.max(case((columns.how == "meeting", columns.at)))
        latest = select(columns.person_id, func.max(columns.at), met).where(~columns.struck).group_by(columns.person_id)
        for person_id, at, met_at in tx.execute(latest.where(self._among(columns.person_id))):
            for node in filter(None, (self.by_id[person_id], self.by_id[person_id].organisation)):
                node.last_contact = max(at, node.last_contact or at)
                node.last_met = max(filter(None, (met_at, node.last_met)), default=None)


def _wholly(tx: Transaction, ids: Collection[str]) -> set[str]:
    """With all who are merged with them."""
    people = tables.people.c
    wholes = select(people.whole_id).where(people.id.in_(ids))
    return set(tx.execute(select(people.id).where(people.whole_id.in_(wholes))).scalars())


def _with_colleagues(tx: Transaction, ids: set[str]) -> set[str]:
    """With the members of those that are organisations, and then the organisations of all."""
    edges = tables.relationships.c
    for given, found in ((edges.to_id, edges.from_id), (edges.from_id, edges.to_id)):
        ids = ids | _wholly(tx, tx.execute(select(found).where(edges.kind == WORKS_AT, given.in_(ids))).scalars().all())
    return ids


def _about(edge: Stored) -> str:
    return str(edge.to_id if edge.kind == KNOWS else edge.from_id)
