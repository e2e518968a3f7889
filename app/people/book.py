"""What the user can ask of their people. `who` is an id, an address, a name, or a first name that only one has."""

from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime, timedelta
from typing import TypeVar

from sqlalchemy import select, update

from app.base.database import Database, Transaction
from app.base.errors import BadInput, NotFound
from app.base.text import quoted
from app.base.validation import Limit
from app.people import editing, following, merging, store, tables
from app.people.circle import circle, find
from app.people.graph import Graph, Node, Stored
from app.people.items import MAX_NOTES, Attendee, Contact, Handle, Kind, Merge, Person, Profile
from app.people.mentions import in_reminder
from app.people.names import checked_name, key_of, name_from
from app.people.observing import around, present
from app.people.past import past_moment
from app.people.service import PeopleChanged, vip_addresses
from app.schedule.here import Here
from app.sources.items import Event, Refreshed

CONTACTS_SHOWN = 20
Value = TypeVar("Value")


class Book:
    def __init__(self, database: Database, here: Here, catch_up: Callable[[], Awaitable[None]]) -> None:
        self._database = database
        self._here = here
        self._catch_up = catch_up

    async def all(
        self, search: str = "", *, vip: bool = False, kept_up: bool = False, limit: Limit = None
    ) -> list[Person]:
        """The overdue first, the longest of them at the top; then the others with a cadence; then the rest by name."""

        def matching(tx: Transaction) -> list[Person]:
            graph = circle(tx, kept_up=True) if kept_up else Graph(tx)
            wanted, context = key_of(search[:MAX_NOTES]).split(), self._here.context()
            found = [each for each in graph.nodes if (each.vip or not vip) and _holds(each, wanted)]
            return sorted(
                graph.persons(found, context),
                key=lambda each: (each.due_at is None, each.due_at or context.now, key_of(each.name), each.id),
            )[:limit]

        return await self._read(matching)

    async def due(self, within: timedelta = timedelta()) -> list[Person]:
        by = self._here.context().now + within
        return [each for each in await self.all(kept_up=True) if each.due_at and each.due_at <= by]

    async def meant(self, names: Sequence[str]) -> list[list[Person]]:
        """For each name in a sentence, all whom it may mean."""
        graph = await self._read(lambda tx: circle(tx, names))
        return [graph.persons(graph.meant(each), self._here.context()) for each in names]

    async def reached_by(self, reminders: Sequence[str]) -> list[set[str]]:
        """For each, the ids of those with whom doing it would count as contact."""
        graph = await self._read(lambda tx: circle(tx, reminders))
        return [{node.id for node in in_reminder(each, graph)} for each in reminders]

    async def show(self, who: str) -> Profile:
        def profile(tx: Transaction) -> Profile:
            graph = Graph(tx)
            node, context, columns = graph.find(who), self._here.context(), tables.contacts.c
            members = [each for each in graph.nodes if each.organisation is node]
            theirs = columns.person_id.in_([each for one in (node, *members) for each in one.ids]) & ~columns.struck
            latest = select(columns.id, columns.at, columns.how).where(theirs).order_by(columns.at.desc())
            # One meeting with three of an organisation's people is one contact.
            latest = (latest.group_by(columns.at, columns.how) if members else latest).limit(CONTACTS_SHOWN)
            return Profile(
                graph.person(node, context),
                [Handle(x.handle, x.platform, x.standing, x.source, x.seen_at) for x in node.handles if _shown(x)],
                [Contact(*row) for row in tx.execute(latest)],
                merging.log(tx, of=node),
                graph.persons(members, context),
                graph.persons(merging.alike(tx, graph, node), context),
            )

        return await self._read(profile)

    async def in_event(self, event: Event) -> list[Attendee]:
        def attendees(tx: Transaction) -> list[Attendee]:
            graph = around(tx, [event])

            def known(node: Node, address: str) -> Attendee:
                columns = tables.contacts.c
                before = (columns.how == "meeting") & ~columns.struck & (columns.at <= event.start)
                met = select(columns.at).where(columns.person_id.in_(node.ids), before).order_by(columns.at.desc())
                person = graph.person(node, self._here.context())
                return Attendee(node.name, address, person, tx.execute(met.limit(1)).scalar())

            found = present(event, graph)
            strangers = (guest for guest in event.guests if graph.owner(guest.address) not in found)
            return [
                *(known(node, address) for node, address in found.items()),
                *(
                    Attendee(name_from(guest.name, guest.address), guest.address, None, None)
                    for guest in strangers
                    if guest.address not in found.values()
                ),
            ]

        return await self._read(attendees)

    async def merges(self, *, limit: Limit = None) -> list[Merge]:
        return await self._read(lambda tx: merging.log(tx, limit=limit))

    async def add(
        self,
        name: str,
        *,
        kind: Kind = "person",
        handles: tuple[str, ...] = (),
        every: str | None = None,
        vip: bool = False,
        notes: str = "",
        organisation: str | None = None,
    ) -> Person:
        """Someone whom Kith knows by that name or address already gets the rest, and is not added again."""

        def add(tx: Transaction, now: datetime) -> Person:
            person_id = editing.add_named(tx, name, now=now, kind=kind, addresses=handles, notes=notes, vip=vip)
            editing.revise(tx, person_id, now, every=every, organisation=organisation)
            return self._person(tx, person_id)

        return await self._write(add)

    async def edit(
        self,
        who: str,
        *,
        name: str | None = None,
        every: str | None = None,
        vip: bool | None = None,
        notes: str | None = None,
        organisation: str | None = None,
        add_handles: tuple[str, ...] = (),
        remove_handles: tuple[str, ...] = (),
    ) -> Person:
        """None leaves a thing as it is, and empty text takes it away. Adding a suggested handle confirms it."""

        def edit(tx: Transaction, now: datetime) -> Person:
            node = find(tx, who)
            if name is not None and name != node.name:
                store.change(tx, [node.id], name=checked_name(name), outside=False)
            for each in editing.few(remove_handles):
                store.refuse_handle(tx, node, each)
            for each in editing.few(add_handles):
                store.claim_handle(tx, node.id, each, now)
            editing.revise(tx, node.id, now, every=every, vip=vip, notes=notes, organisation=organisation)
            return self._person(tx, node.id)

        return await self._write(edit)

    async def keep(self, who: str, every: str) -> Person:
        """Sets the cadence, and adds someone who is not known yet."""
        try:
            return await self.edit(who, every=every)
        except NotFound:
            if every.strip().lower() in editing.NO_CADENCE:
                raise
            return await self.add(who, every=every)

    async def contact(self, who: str, when: str = "") -> Person:
        """Notes that the user was in touch, just now or at a time such as "on Monday"."""
        return (await self.note(who, when))[0]

    async def note(self, who: str, when: str = "") -> tuple[Person, str]:
        """As `contact`, with the contact's id, for an undo."""

        def note(tx: Transaction, now: datetime) -> tuple[Person, str]:
            node = find(tx, who)
            if not (at := past_moment(when, self._here.context())):
                raise BadInput(f"{quoted(when)} is no day in the past.", 'Try "yesterday", "3 days ago" or a date.')
            contact_id = store.note_contact(tx, node.id, at, "said")
            return self._person(tx, node.id), contact_id

        return await self._write(note)

    async def strike(self, contact_id: str, *, struck: bool = True) -> Person:
        """For a contact that never took place."""

        def strike(tx: Transaction, _now: datetime) -> Person:
            if not (row := tx.execute(select(tables.contacts).filter_by(id=contact_id.strip())).first()):
                raise NotFound(f"There is no contact {contact_id[:40]!r}.", "`kith people show` gives the ids.")
            tx.execute(update(tables.contacts).filter_by(id=row.id).values(struck=struck))
            return self._person(tx, row.person_id)

        return await self._write(strike)

    async def merge(self, keep: str, other: str) -> Merge:
        def merge(tx: Transaction, now: datetime) -> Merge:
            graph = Graph(tx, ids := [find(tx, keep).id, find(tx, other).id])
            return merging.merge(tx, graph.by_id[ids[0]], graph.by_id[ids[1]], merging.BY_HAND, now)

        return await self._write(merge)

    async def unmerge(self, merge_id: str) -> Merge:
        return await self._write(lambda tx, now: merging.unmerge(tx, merge_id, now))

    async def remove(self, who: str) -> Person:
        """For good, with all who were merged into them."""

        def remove(tx: Transaction, now: datetime) -> Person:
            person = self._person(tx, (node := find(tx, who)).id)
            store.remove(tx, node, now)
            return person

        gone = await self._write(remove)
        await self._database.empty_log()
        return gone

    def _person(self, tx: Transaction, person_id: str) -> Person:
        following.settle(tx, context := self._here.context())
        graph = Graph(tx, [person_id])
        return graph.person(graph.by_id[person_id], context)

    async def _read(self, query: Callable[[Transaction], Value]) -> Value:
        await self._catch_up()
        return await self._database.read(query)

    async def _write(self, change: Callable[[Transaction, datetime], Value]) -> Value:
        def write(tx: Transaction) -> Value:
            before = vip_addresses(tx)
            value = change(tx, self._here.context().now)
            tx.emit(PeopleChanged())
            if vip_addresses(tx) != before:
                tx.emit(Refreshed(mail=True))
            return value

        await self._catch_up()
        return await self._database.write(write)


def _holds(node: Node, words: Sequence[str]) -> bool:
    if not words:
        return True
    texts = [*(f"{row.name} {row.notes}" for row in node.rows), *(each.handle for each in node.handles if _shown(each))]
    known = key_of(" ".join([*texts, node.organisation.name if node.organisation else ""]))
    return all(word in known for word in words)


def _shown(handle: Stored) -> bool:
    return bool(handle.standing != "refused")
