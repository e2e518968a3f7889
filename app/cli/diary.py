"""`kith diary`."""

from argparse import Namespace
from datetime import date

from app.cli.session import Json, Session


def list_(session: Session, given: Namespace) -> None:
    empty = "No entry has those words." if given.search else "The diary is empty. A day gets an entry if you use Kith."
    found = session.call("diary", da=given.da, search=given.search, limit=given.limit)
    session.show(found, lambda entries: "\n\n".join(map(_in_words, entries)) or empty)


def write(session: Session, given: Namespace) -> None:
    idle = "Nothing has happened today, so there is no entry."
    session.show(session.call("diary.write", da=given.da), lambda entry: _in_words(entry) if entry else idle)


def _in_words(entry: Json) -> str:
    lines = [
        f"{date.fromisoformat(entry['date']):%a %Y-%m-%d}, {entry['mood']}{' (archived)' * entry['archived']}",
        entry["summary"],
        *entry["notable_moments"],
        entry["learning"] and f"Learned: {entry['learning']}",
        entry["topics"] and f"Topics: {', '.join(entry['topics'])}",
    ]
    return "\n  ".join(filter(None, lines))
