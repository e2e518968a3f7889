"""Whom a question can be about, so that a graph need not hold thousands of others."""

from collections.abc import Collection, Iterable

from sqlalchemy import select

from app.base.database import Transaction
from app.base.text import one_line
from app.people import tables
from app.people.graph import KNOWS, LONGEST_WHO, Graph, Node
from app.people.names import TITLES, handle_in, key_of

_people, _handles, _edges = tables.people.c, tables.handles.c, tables.relationships.c


def circle(
    tx: Transaction, texts: Iterable[str] = (), addresses: Collection[str] = (), *, kept_up: bool = False
) -> Graph:
    """All whose name begins with a word of the texts, who have one of the addresses, or who have a cadence."""
    ids = set(tx.execute(select(_edges.to_id).where(_edges.kind == KNOWS)).scalars() if kept_up else ())
    if words := {word for text in texts for word in key_of(text).split()}:
        words |= TITLES
        ids |= {
            its for its, name in tx.execute(select(_people.id, _people.name)) if key_of(name).partition(" ")[0] in words
        }
    if addresses:
        ids |= {its for its, handle in tx.execute(select(_handles.person_id, _handles.handle)) if handle in addresses}
    return Graph(tx, ids)


def find(tx: Transaction, who: str) -> Node:
    """As `Graph.find`."""
    who = one_line(who, width=LONGEST_WHO)
    handle = handle_in(who)
    return Graph(tx, [who]).by_id.get(who) or circle(tx, [who], handle[1:] if handle else ()).find(who)
