"""`kith growth`."""

import json
from argparse import Namespace

from app.base.text import counted
from app.cli.session import Json, Session
from app.cli.table import short_time


def standing(session: Session, given: Namespace) -> None:
    session.show(session.call("growth.standing", da=given.da), _standing)


def run(session: Session, given: Namespace) -> None:
    def in_words(events: list[Json]) -> str:
        if events:
            return "\n".join(map(_event, events))
        if json.loads(session.call("growth.standing", da=given.da))["frozen"]:
            return "Growth is frozen. `kith growth unfreeze` lets it go on."
        return "Nothing changed. Growth weighs each diary entry once."

    session.show(session.call("growth.run", da=given.da), in_words)


def log(session: Session, given: Namespace) -> None:
    found = session.call("growth.log", da=given.da, limit=getattr(given, "limit", None))
    session.show(found, lambda events: "\n".join(map(_event, events)) or "Nothing has changed yet.")


def undo(session: Session, given: Namespace) -> None:
    session.show(session.call("growth.undo", event_id=given.id), _event)


def freeze(session: Session, given: Namespace) -> None:
    session.show(session.call("growth.freeze", on=given.verb == "freeze", da=given.da), _standing)


def pin(session: Session, given: Namespace) -> None:
    session.show(session.call("growth.pin", trait=given.trait, low=given.low, high=given.high, da=given.da), _standing)


def unpin(session: Session, given: Namespace) -> None:
    session.show(session.call("growth.unpin", trait=given.trait, da=given.da), _standing)


def offers(session: Session, given: Namespace) -> None:
    def in_words(found: list[Json]) -> list[str]:
        lines = [f"{each['id']}  {each['text']}\n  {each['evidence']}" for each in found]
        return [*lines, "Answer with `kith growth accept ID` or `decline ID`."] if found else ["No offer waits."]

    session.show(session.call("growth.offers", limit=getattr(given, "limit", None)), in_words)


def accept(session: Session, given: Namespace) -> None:
    accepted = session.call("growth.accept", offer_id=given.id)
    session.show(accepted, lambda event: f"{event['details']} `kith growth undo {event['id']}` takes that back.")


def decline(session: Session, given: Namespace) -> None:
    session.show(
        session.call("growth.decline", offer_id=given.id), lambda _: "It stays as it is, and is not offered again."
    )


def _event(event: Json) -> str:
    values = [
        f"{value:.0%}" if event["type"].startswith("opinion") else str(value)
        for value in (event["before"], event["after"])
        if value is not None and (event["type"] != "preference_learned" or event["before"] is not None)
    ]
    change = f" ({' → '.join(values)})" if values and event["type"] != "milestone" else ""
    undone = " [undone]" * bool(event["undone_at"])
    heading = f"{event['id']}  {short_time(event['timestamp'])}  {event['subject']}{change}{undone}"
    return f"{heading}\n  {event['details']}\n  {event['evidence']}"


def _standing(its: Json) -> list[str]:
    state = "frozen" if its["frozen"] else "growing" if its["enabled"] else "not growing, as that is switched off"
    return [
        f"{its['name']} is {state}. {counted(its['interaction_count'], 'interaction')} so far.",
        *(f"Next {what}: {short_time(its[f'next_{what}'])}" for what in ("diary", "growth") if its[f"next_{what}"]),
        *(f"{pin['trait'].capitalize()} stays within {pin['low']} to {pin['high']}." for pin in its["pins"]),
    ]
