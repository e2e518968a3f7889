"""`people`: whom the user knows, and how often they want to be in touch."""

import json
from argparse import Namespace
from collections.abc import Iterator

from app.base.errors import BadInput
from app.cli.session import Json, Session
from app.cli.table import short_time, table


def list_(session: Session, given: Namespace) -> None:
    def in_words(people: list[Json]) -> list[str]:
        rows = [
            (x["id"], x["name"], "VIP" * x["vip"], _day(x["last_contact"]), x["every"] or "-", _due(x)) for x in people
        ]
        narrowed = given.search or given.vip or given.overdue
        empty = "Nobody matches." if narrowed else 'Kith knows nobody yet. Try: kith people keep Pat "every two weeks"'
        return table(("ID", "NAME", "", "LAST CONTACT", "CADENCE", "DUE"), rows, empty=empty)

    found = session.call("people.list", search=given.search, vip=given.vip, limit=given.limit)
    if given.overdue:
        found = json.dumps([each for each in json.loads(found) if each["overdue"]], ensure_ascii=False)
    session.show(found, in_words)


def show(session: Session, given: Namespace) -> None:
    session.show(session.call("people.show", who=" ".join(given.who)), _profile)


def add(session: Session, given: Namespace) -> None:
    details = {"every": given.every, "notes": given.notes or "", "organisation": given.organisation, "vip": given.vip}
    added = session.call("people.add", name=" ".join(given.name), kind=given.kind, handles=given.handle, **details)
    session.show(added, _summary)


def edit(session: Session, given: Namespace) -> None:
    changes = {name: getattr(given, name) for name in ("name", "every", "notes", "organisation")}
    handles = {"add_handles": given.handle, "remove_handles": given.remove_handle}
    if all(each is None for each in changes.values()) and not any(handles.values()):
        raise BadInput("Nothing was given to change.", "`kith people edit --help` lists what can be.")
    session.show(session.call("people.edit", who=" ".join(given.who), **changes, **handles), _summary)


def keep(session: Session, given: Namespace) -> None:
    session.show(session.call("people.keep", who=given.who, every=" ".join(given.every)), _summary)


def contact(session: Session, given: Namespace) -> None:
    session.show(session.call("people.contact", who=" ".join(given.who), when=given.when), _summary)


def strike(session: Session, given: Namespace) -> None:
    session.show(session.call("people.strike", contact_id=given.id), _summary)


def vip(session: Session, given: Namespace) -> None:
    session.show(session.call("people.edit", who=" ".join(given.who), vip=not given.off), _summary)


def merge(session: Session, given: Namespace) -> None:
    merged = session.call("people.merge", keep=given.keep, other=given.other)
    session.show(merged, lambda x: f"Merged {x['other']} into {x['kept']}. `kith people unmerge {x['id']}` undoes it.")


def merges(session: Session, given: Namespace) -> None:
    def in_words(log: list[Json]) -> list[str]:
        rows = [
            (x["id"], short_time(x["at"]), x["other"], x["kept"], short_time(x["undone_at"]), x["why"]) for x in log
        ]
        return table(("ID", "WHEN", "MERGED", "INTO", "UNDONE", "WHY"), rows, empty="Nobody has been merged.")

    session.show(session.call("people.merges", limit=given.limit), in_words)


def unmerge(session: Session, given: Namespace) -> None:
    undone = session.call("people.unmerge", merge_id=given.id)
    session.show(undone, lambda merge: f"{merge['kept']} and {merge['other']} are two again.")


def remove(session: Session, given: Namespace) -> None:
    session.show(session.call("people.remove", who=" ".join(given.who)), lambda gone: f"Erased {gone['name']}.")


def _summary(person: Json) -> str:
    unheard = " (with no address yet, so no mail counts)" * (not person["addresses"])
    facts = (
        f"VIP{unheard}" * person["vip"],
        person["organisation"],
        f"last contact {_day(person['last_contact'])}" if person["last_contact"] else "no contact yet",
        person["every"] and f"{person['every']}, due {_due(person)}",
    )
    return f"{person['name']}: {'; '.join(filter(None, facts))}. [{person['id']}]"


def _profile(profile: Json) -> Iterator[str]:
    yield _summary(profile["person"])
    yield from profile["person"]["notes"].splitlines()
    sections = {
        "Handles": [f"{x['handle']}  ({x['standing']}, from the {x['source']})" for x in profile["handles"]],
        "Contacts": [f"{short_time(x['at'])}  {x['how']}  [{x['id']}]" for x in profile["contacts"]],
        "Merged": [f"{x['other']}: {x['why']}  [{x['id']}]" for x in profile["merges"]],
        "People": [f"{x['name']}  [{x['id']}]" for x in profile["members"]],
        "May be the same": [f"{x['name']}  [{x['id']}]" for x in profile["alike"]],
    }
    for title, lines in sections.items():
        yield from ["", title, *(f"  {line}" for line in lines)] if lines else ()


def _day(iso: str | None) -> str:
    return short_time(iso).partition(" ")[2][:10] or "-"


def _due(person: Json) -> str:
    return _day(person["due_at"]) + (" (overdue)" if person["overdue"] else "")
