"""`memory`: what Kith remembers about the user, and about itself."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable

from app.base.errors import BadInput
from app.base.text import counted, quoted
from app.cli.prompts import confirmed
from app.cli.session import Json, Session, text_of
from app.cli.table import short_time, table


def add(session: Session, given: Namespace) -> None:
    def in_words(memory: Json) -> str:
        verb = "Known already" if memory["mentions"] > 1 else "Remembered"
        return f"{verb}, under {memory['category']}. [{memory['id']}]"

    details = {"category": given.category, "rationale": given.rationale or "", "pinned": given.pin}
    session.show(session.call("memory.add", text=text_of(given.text), **details), in_words)


def list_(session: Session, given: Namespace) -> None:
    filters = {"category": given.category, "search": given.search, "superseded": given.all}
    empty = 'Nothing is remembered yet. Try: kith memory add "my passport is in the blue folder"'
    empty = "No memory matches." if given.category or given.search else empty
    session.show(session.call("memory.list", limit=given.limit, **filters), lambda found: listed(found, empty=empty))


def edit(session: Session, given: Namespace) -> None:
    if not given.text and given.category is None and given.rationale is None:
        raise BadInput("Nothing was given to change.", "Give the new words, --category or --rationale.")
    changes = {"text": text_of(given.text) if given.text else None, "category": given.category}
    edited = session.call("memory.edit", memory_id=given.id, rationale=given.rationale, **changes)
    session.show(edited, lambda memory: f"Changed. [{memory['id']}]")


def pin(session: Session, given: Namespace) -> None:
    pinned = session.call("memory.pin", memory_id=given.id, on=given.verb == "pin")
    session.show(pinned, lambda memory: f"{given.verb.capitalize()}ned {quoted(memory['text'])}.")


def history(session: Session, given: Namespace) -> None:
    session.show(session.call("memory.history", memory_id=given.id, limit=given.limit), listed)


def restore(session: Session, given: Namespace) -> None:
    restored = session.call("memory.restore", memory_id=given.id, beside=given.beside)
    session.show(restored, lambda memory: f"Restored {quoted(memory['text'])}.")


def forget(session: Session, given: Namespace) -> None:
    def in_words(gone: Json) -> str:
        older = f", with {counted(gone['memories'] - 1, 'older version')}" if gone["memories"] > 1 else ""
        cut = f" Its words were taken out of {counted(gone['exchanges'], 'exchange')}." if gone["exchanges"] else ""
        return f"Forgot {quoted(gone['text'])}{older}.{cut}"

    report_forgetting(session, given, session.call("memory.forget", memory_id=given.id), in_words)


def report_forgetting(session: Session, given: Namespace, result: str, in_words: Callable[[Json], str]) -> None:
    """And offers to purge the backups."""
    gone = json.loads(result)
    held = f"{counted(gone['backups'], 'backup')} may still hold it."
    asks = gone["backups"] and not (given.purge_backups or session.as_json) and sys.stdin and sys.stdin.isatty()
    lines = [in_words(gone), *["The file is rewritten later, when nothing is due."] * (not gone["wiped"])]
    if given.purge_backups or (asks and confirmed(f"{held} Replace the backups with one fresh one?")):
        lines.append(_purged(json.loads(session.call("memory.purge"))))
        gone["backups"] = 0
    elif gone["backups"]:
        lines.append(f"{held} `kith memory purge-backups` replaces the backups with one fresh one.")
    session.show(json.dumps(gone, ensure_ascii=False), lambda _: lines)


def purge(session: Session, given: Namespace) -> None:
    session.show(session.call("memory.purge"), _purged)


def instructions(session: Session, given: Namespace) -> None:
    if given.clear and given.text:
        raise BadInput("Give new instructions or --clear, not both.")
    changes = given.clear or given.text
    result = (
        session.call("memory.instruct", text=text_of(given.text)) if changes else session.call("memory.instructions")
    )
    as_object = json.dumps({"text": json.loads(result)}, ensure_ascii=False)
    session.show(as_object, lambda standing: standing["text"] or "There are no standing instructions.")


def promises(session: Session, given: Namespace) -> None:
    def in_words(made: list[Json]) -> list[str]:
        rows = [(x["id"], short_time(x["at"]), x["state"], short_time(x["deadline"]), x["text"]) for x in made]
        return table(("ID", "MADE", "STATE", "DUE", "PROMISED TO"), rows, empty="Nothing has been promised.")

    session.show(session.call("memory.promises", limit=given.limit), in_words)


def fulfil(session: Session, given: Namespace) -> None:
    session.show(session.call("memory.fulfil", promise_id=given.id), lambda it: f"Fulfilled: {quoted(it['text'])}.")


def strategies(session: Session, given: Namespace) -> None:
    def in_words(tried: list[Json]) -> list[str]:
        rows = [(each["id"], each["situation"], each["approach"], each["outcome"]) for each in tried]
        return table(("ID", "SITUATION", "APPROACH", "OUTCOME"), rows, empty="No strategy has been noted.")

    session.show(session.call("memory.strategies", limit=given.limit), in_words)


def listed(memories: list[Json], *, empty: str = "") -> list[str]:
    def marks(memory: Json) -> str:
        return ", superseded" if memory["superseded_by"] else ", pinned" * memory["pinned"]

    rows = [(each["id"], each["at"][:10], each["category"] + marks(each), each["text"]) for each in memories]
    return table(("ID", "DATE", "CATEGORY", "MEMORY"), rows, empty=empty)


def _purged(purged: Json) -> str:
    return f"Deleted {counted(purged['deleted'], 'backup')}. The fresh one is {purged['file']}."
