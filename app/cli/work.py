"""`kith work` and `kith rate`."""

from argparse import Namespace

from app.cli.session import Json, Session, text_of
from app.cli.table import short_time

NONE = "No current work is set."


def set_(session: Session, given: Namespace) -> None:
    result = session.call("work.set", title=text_of(given.title), phase=given.phase)
    session.show(result, lambda work: f"Working on {_named(work)}. Set it again to note progress.")


def show(session: Session, given: Namespace) -> None:
    def in_words(work: Json | None) -> str:
        return f"Working on {_named(work)}. Last update: {short_time(work['touched_at'])}." if work else NONE

    session.show(session.call("work.show"), in_words)


def clear(session: Session, given: Namespace) -> None:
    session.show(session.call("work.clear"), lambda work: f"Cleared {_named(work)}." if work else NONE)


def rate(session: Session, given: Namespace) -> None:
    session.show(session.call("rate", rating=given.rating), lambda rated: f"Noted: {rated['rating']} of 10.")


def _named(work: Json) -> str:
    return f"“{work['title']}”" + (f" ({work['phase']})" if work["phase"] else "")
