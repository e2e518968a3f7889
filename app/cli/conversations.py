"""`history`: past conversations."""

from argparse import Namespace

from app.base.text import counted
from app.cli.memory import listed, report_forgetting
from app.cli.session import Json, Session
from app.cli.table import short_time, table


def list_(session: Session, given: Namespace) -> None:
    def in_words(found: list[Json]) -> list[str]:
        rows = [(x["id"], short_time(x["started_at"]), _end(x), _standing(x), ", ".join(x["topics"])) for x in found]
        return table(("ID", "START", "END", "SUMMARISED", "TOPICS"), rows, empty="There is no conversation yet.")

    session.show(session.call("history.list", limit=given.limit), in_words)


def show(session: Session, given: Namespace) -> None:
    def in_words(shown: Json) -> list[str]:
        lines = [
            f"{short_time(x['at'])}  {x['speaker'] or x['role']}: {x['text']}" for x in shown["turns"] if x["text"]
        ]
        summary = ["", f"Summary: {shown['summary']}"] if shown["summary"] else []
        drawn = ["", *listed(shown["memories"])] if shown["memories"] else []
        return [*(lines or ["Nothing is kept of it."]), *summary, *drawn]

    session.show(session.call("history.show", conversation_id=given.id, limit=given.limit), in_words)


def summarise(session: Session, given: Namespace) -> None:
    def in_words(reviewed: list[Json]) -> list[str]:
        lines = [
            f"{each['summary'] or 'It holds nothing to summarise.'} New memories: {each['remembered']}. [{each['id']}]"
            for each in reviewed
        ]
        return lines or ["No conversation is waiting to be summarised."]

    session.show(session.call("history.summarise", conversation_id=given.id), in_words)


def forget(session: Session, given: Namespace) -> None:
    def in_words(gone: Json) -> str:
        went = f" Memories drawn from it that went with it: {gone['memories']}." if gone["memories"] else ""
        why = "as you asked" if given.keep_memories else "as they were told elsewhere too"
        kept = f" Memories drawn from it that stay, {why}: {gone['kept']}." if gone["kept"] else ""
        drawn = went + kept or " No memory was drawn from it."
        return f"Forgot the conversation ({counted(gone['exchanges'], 'exchange')}).{drawn}"

    result = session.call("history.forget", conversation_id=given.id, keep_memories=given.keep_memories)
    report_forgetting(session, given, result, in_words)


def _end(conversation: Json) -> str:
    ended = conversation["ended_at"] or (conversation["kind"] == "imported" and conversation["last_at"])
    return short_time(ended) if ended else "still open"


def _standing(conversation: Json) -> str:
    return "off the record" if conversation["off_record"] else "yes" if conversation["summarised"] else "no"
