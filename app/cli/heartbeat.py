"""`kith heartbeat` and `kith why`."""

from argparse import Namespace

from app.cli.session import Json, Session, text_of
from app.cli.table import short_time, table
from app.heartbeat.wording import DECIDERS, cost_in_words, glance

SHOWN_IN_WORDS = 30


def run(session: Session, given: Namespace) -> None:
    def in_words(beat: Json) -> list[str]:
        said = [beat["message"], ""] if beat["message"] else []
        return [*said, beat["reason"], *_section("How things stand", glance(beat["context"])), *_verdict(beat)]

    session.show(session.call("heartbeat.run"), in_words)


def log(session: Session, given: Namespace) -> None:
    def in_words(beats: list[Json]) -> list[str]:
        rows = [
            (each["id"], short_time(each["at"]), each["action"], each["decided_by"], each["reason"]) for each in beats
        ]
        return table(("ID", "AT", "ACTION", "BY", "REASON"), rows, empty="There has been no beat. `kith why` says why.")

    limit = SHOWN_IN_WORDS if given.limit is None and not session.as_json else given.limit
    session.show(session.call("heartbeat.log", limit=limit), in_words)


def why(session: Session, given: Namespace) -> None:
    def in_words(why: Json) -> list[str]:
        if not why["id"]:
            return [why["reason"]]
        what = [f"{short_time(why['at'])}: {why['message'] or 'Kith said nothing.'}", ""] if why["at"] else []
        history = [f"{short_time(each['at'])}  {each['kind']}  {each['reason']}".rstrip() for each in why["history"]]
        routes = [f"{each['channel']}: {each['status']}. {each['detail']}".rstrip() for each in why["deliveries"]]
        return [
            *what,
            why["reason"],
            *_section("Facts", why["facts"]),
            *_section("How things stood", glance(why["context"]) if why["context"] else []),
            *_section("History", history),
            *_section("Delivery", routes),
            *_verdict(why),
        ]

    session.show(session.call("why", about=given.id), in_words)


def watch(session: Session, given: Namespace) -> None:
    result = session.call("heartbeat.watch", text=text_of(given.text))
    session.show(result, lambda added: f"Added “{added['text']}” ({added['id']}). {added['how']}")


def watching(session: Session, given: Namespace) -> None:
    def in_words(watches: list[Json]) -> list[str]:
        rows = [(each["id"], each["text"], each["how"]) for each in watches]
        return table(("ID", "WATCHING FOR", "HOW"), rows, empty="The watch list is empty.")

    session.show(session.call("heartbeat.watching", limit=given.limit), in_words)


def unwatch(session: Session, given: Namespace) -> None:
    session.show(session.call("heartbeat.unwatch", watch_id=given.id), lambda gone: f"Removed “{gone['text']}”.")


def less(session: Session, given: Namespace) -> None:
    def in_words(added: list[Json]) -> list[str]:
        return [f"No more nudges about {each['text']}. To undo: kith heartbeat unquiet {each['id']}" for each in added]

    session.show(session.call("heartbeat.less", message_id=given.id), in_words)


def quieted(session: Session, given: Namespace) -> None:
    def in_words(found: list[Json]) -> list[str]:
        rows = [(each["id"], short_time(each["since"]), each["text"]) for each in found]
        return table(("ID", "SINCE", "QUIETED"), rows, empty="Nothing is quieted.")

    session.show(session.call("heartbeat.quieted", limit=given.limit), in_words)


def unquiet(session: Session, given: Namespace) -> None:
    result = session.call("heartbeat.unquiet", quieted_id=given.id)
    session.show(result, lambda gone: f"You will hear of {gone['text']} again.")


def _section(title: str, lines: list[str]) -> list[str]:
    return ["", f"{title}:", *(f"  {line}" for line in lines)] if lines else []


def _verdict(decided: Json) -> list[str]:
    return ["", f"{DECIDERS[decided['decided_by']]}. {cost_in_words(decided['cost'])}."]
