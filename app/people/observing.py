"""What meetings, mail and finished reminders show of people. Seeing the same thing again changes nothing."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import delete, select, update

from app.base.database import Transaction
from app.people import mentions, merging, store, tables
from app.people.circle import circle
from app.people.graph import Graph, Node
from app.people.items import MAX_PEOPLE, How
from app.people.names import domain_of, is_provider, key_of, name_from
from app.schedule import finding
from app.schedule import store as tasks
from app.schedule.task import Notify
from app.sources.calendar.guests import ADDRESS
from app.sources.digest import digest
from app.sources.items import LONGEST_MEETING, Event, Guest, Mail

MOST_SUGGESTED = 3
NEW_AT_ONCE = 5
"""A reminder that falls due must not wait for a week of meetings to be taken in."""
COLLEAGUES_FOR_AN_ORGANISATION = 2
REMINDERS_RECALLED = timedelta(days=30)


def around(tx: Transaction, events: Sequence[Event], *, kept_up: bool = False) -> Graph:
    """All who may be in them."""
    guests = {(guest.name, guest.address) for each in events for guest in each.guests}
    texts = {each.title for each in events} | {name_from(*each) for each in guests}
    return circle(tx, texts, {address for _, address in guests}, kept_up=kept_up)


def present(event: Event, graph: Graph) -> dict[Node, str]:
    """The known people who are in it with the user, each with the address that shows it, if one does."""
    if event.part in ("absent", "crowd") or event.all_day or event.end - event.start > LONGEST_MEETING:
        return {}
    # Anyone can send an invitation, with any names in it.
    by_name = event.part != "invited"
    counted = ("sure", "suggested") if by_name else ("sure",)
    rows = (graph.handles.get(guest.address) for guest in event.guests if not event.free)
    found = {graph.by_id[row.person_id]: row.handle for row in rows if row and row.standing in counted}
    # "Lunch with Pat" is with the Pat on its guest list, whoever else has that name.
    listed = {_first_name(name_from(guest.name, guest.address)) for guest in event.guests}
    named = mentions.in_title(event.title, graph) if by_name else ()
    return {each: "" for each in named if _first_name(each.name) not in listed} | found


def meetings(tx: Transaction, ended: Sequence[Event], now: datetime) -> bool:
    """False if there is more to do, in another transaction."""
    if not ended:
        return True
    tx.execute(delete(tables.removed).where(tables.removed.c.until <= now))
    removed, graph = set(tx.execute(select(tables.removed.c.digest)).scalars()), around(tx, ended)
    seen: set[tuple[str, str]] = set()
    new = 0
    for event in ended:
        for guest in event.guests if event.is_meeting and event.part in ("joined", "unknown") else ():
            if (guest.address, event.part) in seen or digest(guest.address) in removed:
                continue
            seen.add((guest.address, event.part))
            if not graph.owner(guest.address) and _recognise(tx, graph, guest, event, now):
                graph = _placed(tx, Graph(tx), guest.address, removed, now)
                if (new := new + 1) == NEW_AT_ONCE:
                    return False
    noted = _noted(tx, graph, since=min(each.start for each in ended))
    for event in ended:
        for node, via in present(event, graph).items():
            if (node, event.occasion) not in noted:
                noted.add((node, event.occasion))
                person_id = graph.handles[via].person_id if via else node.id
                store.note_contact(tx, person_id, event.end, "meeting", ref=event.occasion, via=via)
                _seen(tx, via, event.end)
    return True


def mail(tx: Transaction, recent: Sequence[Mail]) -> None:
    """A mail makes nobody known and is no contact. Its sender's name only suggests an address."""
    latest, taken = {each.address: each for each in reversed(recent) if not each.bulk}, Counter[Node]()
    graph = circle(tx, [name_from(each.sender) for each in latest.values()], latest)
    for each in latest.values():
        if known := graph.handles.get(each.address):
            if each.at > known.seen_at:
                _seen(tx, each.address, each.at)
        elif ADDRESS.fullmatch(each.address) and len(found := graph.named(name_from(each.sender))) == 1:
            [node] = found
            if taken[node] + sum(row.standing == "suggested" for row in node.handles) < MOST_SUGGESTED:
                taken[node] += 1
                store.put_handle(tx, node.id, ("email", each.address), "suggested", "mail", each.at)


def reminders(tx: Transaction, now: datetime) -> None:
    """A Done that is taken back takes its contact with it."""
    since, columns = now - REMINDERS_RECALLED, tables.contacts.c
    drawn = tx.execute(select(tables.contacts).where(columns.how.in_(["reminder", "follow-up"]), columns.at >= since))
    done = finding.done(tx, since=since)
    for row in drawn.all():
        task = tasks.find(tx, row.ref.partition("@")[0])
        if task and (task.last_done is None or task.last_done < row.at):
            tx.execute(delete(tables.contacts).filter_by(id=row.id))
    graph = circle(tx, [each.description for each in done], kept_up=True)
    noted = _noted(tx, graph, since=since)
    follow_ups = {bond.task_id: node for node in graph.nodes for bond in node.bonds}
    for task in done:
        if task.last_done and isinstance(task.action, Notify):
            how: How = "follow-up" if task.id in follow_ups else "reminder"
            ref = f"{task.id}@{task.last_done.timestamp():.0f}"
            for node in [follow_ups[task.id]] if how == "follow-up" else mentions.in_reminder(task.description, graph):
                if (node, ref) not in noted:
                    store.note_contact(tx, node.id, task.last_done, how, ref=ref)


def _recognise(tx: Transaction, graph: Graph, guest: Guest, event: Event, now: datetime) -> bool:
    """For an address that is nobody's for sure. Whether anything changed."""
    name, handle, known = name_from(guest.name, guest.address), guest.address, graph.handles.get(guest.address)
    same, whole = _namesake(graph, name, handle)
    if known and known.standing == "refused" and graph.by_id[known.person_id] is same:
        same = None
    # Whoever writes an invitation chooses the names in it, so a name alone makes nobody a VIP.
    confident = same is not None and whole and not same.vip and event.part == "joined"
    if known and known.standing == "suggested" and not (confident and graph.by_id[known.person_id] is same):
        return False
    if same and not confident:
        if sum(each.standing == "suggested" for each in same.handles) >= MOST_SUGGESTED:
            return False
        store.put_handle(tx, same.id, ("email", handle), "suggested", "calendar", event.end)
        return True
    if event.part != "joined" or store.count(tx) >= MAX_PEOPLE:
        return False
    if known and known.standing == "refused" and event.end <= known.seen_at and _counted(tx, handle):
        return False
    person_id = store.create(tx, name, now, origin="met")
    store.put_handle(tx, person_id, ("email", handle), "sure", "calendar", event.end)
    if same:
        merging.merge(tx, same, Graph(tx).by_id[person_id], "the same full name, in a meeting of yours", now)
    return True


def _namesake(graph: Graph, name: str, address: str) -> tuple[Node | None, bool]:
    """The one known person whom a guest may be, and whether all that is known says so."""
    if len(found := [each for each in graph.named(name) if each.is_person]) == 1 and " " in key_of(name):
        domains = {domain_of(each) for each in found[0].addresses}
        if not domains or (domain_of(address) in domains and not is_provider(domain_of(address))):
            return found[0], True
        return (found[0], False) if found[0].rows[0].origin == "named" else (None, False)
    # The user says "Pat", and the calendar "Pat Lee". A second Pat is someone else.
    first = _first_name(name.partition("@")[0])
    if len(found := graph.first_named(first)) == 1 and key_of(found[0].name) == first and not found[0].addresses:
        taken = any(each.standing == "suggested" and each.source == "calendar" for each in found[0].handles)
        return None if taken else found[0], False
    return None, False


def _placed(tx: Transaction, graph: Graph, address: str, removed: set[str], now: datetime) -> Graph:
    """Puts a newly met person with their organisation, which is made once a few people share its domain."""
    domain, node = domain_of(address), graph.owner(address)
    if not node or node.organisation or is_provider(domain) or digest(domain) in removed:
        return graph
    if firm := graph.owner(domain):
        store.employ(tx, node.ids, firm.id, now)
        return Graph(tx)
    colleagues = sum(domain in map(domain_of, each.addresses) for each in graph.nodes)
    if colleagues < COLLEAGUES_FOR_AN_ORGANISATION or domain in graph.handles or store.count(tx) >= MAX_PEOPLE:
        return graph
    firm_id = store.create(tx, name_from(domain), now, kind="organisation", origin="met")
    store.put_handle(tx, firm_id, ("domain", domain), "suggested", "calendar", now)
    store.claim_handle(tx, firm_id, domain, now)
    return Graph(tx)


def _first_name(name: str) -> str:
    return key_of(name).partition(" ")[0]


def _counted(tx: Transaction, address: str) -> bool:
    """Whether its meetings so far belong to someone, from whom the user has since taken the address."""
    return bool(tx.execute(select(tables.contacts.c.id).filter_by(via=address).limit(1)).first())


def _noted(tx: Transaction, graph: Graph, *, since: datetime) -> set[tuple[Node, str]]:
    columns = tables.contacts.c
    rows = tx.execute(select(columns.person_id, columns.ref).where(columns.at >= since))
    return {(graph.by_id[person_id], ref) for person_id, ref in rows if person_id in graph.by_id}


def _seen(tx: Transaction, handle: str, at: datetime) -> None:
    handles = tables.handles
    tx.execute(update(handles).where(handles.c.handle == handle, handles.c.seen_at < at).values(seen_at=at))
