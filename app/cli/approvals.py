"""Showing an approval exactly, and `approvals list` and `deny`."""

from argparse import Namespace
from typing import Literal

from app.base.text import one_line, unmasked
from app.cli.session import Json, Session
from app.cli.table import short_time

Verdict = Literal["approve", "deny", "later"]
QUESTION = "Approve? (y)es, (N)o, (l)ater: "
HOW_TO_ANSWER = "Answer y, n or l."
DENIED = "Denied. Nothing was done."
VERDICTS: dict[str, Verdict] = {
    **dict.fromkeys(("y", "yes"), "approve"),
    **dict.fromkeys(("", "n", "no"), "deny"),
    **dict.fromkeys(("l", "later"), "later"),
}


def list_(session: Session, given: Namespace) -> None:
    def in_words(waiting: list[Json]) -> str:
        blocks = ["\n".join([*shown(each), how_to_decide(each["id"])]) for each in waiting]
        return "\n\n".join(blocks) or "Nothing waits for your approval."

    session.show(session.call("approvals.list", limit=given.limit), in_words)


def deny(session: Session, given: Namespace) -> None:
    session.show(session.call("approvals.deny", approval_id=given.id), lambda _: DENIED)


def shown(approval: Json) -> list[str]:
    """The bar keeps a line of the action from passing for one of Kith's."""
    return [
        f"{one_line(approval['title'])}?",
        *(f"  │ {unmasked(line, kept=' ')}" for line in approval["detail"].split("\n")),
        f"{one_line(approval['reason'])} With no answer by {short_time(approval['expires_at'])} it is refused.",
    ]


def how_to_decide(approval_id: str) -> str:
    return f"Decide with `kith approvals approve {approval_id}` or `kith approvals deny {approval_id}`."
