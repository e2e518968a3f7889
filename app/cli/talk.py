"""`ask`, `chat` and `approvals approve`: the commands that may set a model talking."""

import json
import sys
from argparse import Namespace
from contextlib import suppress

from app.api.client import TurnFailed
from app.base.errors import KithError
from app.cli import approvals
from app.cli.approvals import Verdict
from app.cli.replying import Replying, in_plain_words
from app.cli.session import Json, Session, is_terminal, text_of


def ask(session: Session, given: Namespace) -> None:
    wanted = {"text": text_of(given.text), "da": given.da, "conversation": given.conversation}
    _talk(session, "ask", wanted, aside=bool(given.da or given.conversation))


def retry(session: Session, given: Namespace) -> None:
    _talk(session, "chat.retry", {"conversation": given.conversation}, aside=bool(given.conversation))


def approve(session: Session, given: Namespace) -> None:
    _talk(session, "approvals.approve", {"approval_id": given.id})


def chat(session: Session, _given: Namespace) -> int:
    from app.cli.chat import run_chat

    return run_chat(session)


def new(session: Session, given: Namespace) -> int:
    begun = session.call("chat.new", off_record=given.off_record)
    if session.at_a_terminal:
        return chat(session, given)
    session.show(begun, beginning)
    return 0


def end(session: Session, given: Namespace) -> None:
    session.show(session.call("chat.end", conversation=given.conversation), ending)


def beginning(conversation: Json) -> str:
    return f"A new conversation has begun{', off the record' if conversation['off_record'] else ''}."


def ending(conversation: Json | None) -> str:
    return "The conversation is closed." if conversation else "No conversation is open."


def _talk(session: Session, name: str, arguments: Json, *, aside: bool = False) -> None:
    try:
        waiting = _reply(session, name, arguments)
    except TurnFailed as failure:
        again = f"kith chat retry --conversation {failure.conversation_id}" if aside else "kith chat retry"
        raise KithError(failure.title, f"Your message is kept: `{again}` sends it again.") from None
    while waiting:
        approval = json.loads(session.call("approvals.get", approval_id=waiting.pop(0)))
        if approval["state"] != "waiting":
            continue
        print("", *approvals.shown(approval), sep="\n", flush=True)
        match _verdict() if session.at_a_terminal else "later":
            case "approve":
                waiting += _reply(session, "approvals.approve", {"approval_id": approval["id"]})
            case "deny":
                session.call("approvals.deny", approval_id=approval["id"])
                print(approvals.DENIED)
            case "later":
                print(approvals.how_to_decide(approval["id"]))


def _reply(session: Session, name: str, arguments: Json) -> list[str]:
    """Returns the approvals that are yet to be shown."""
    drawn = is_terminal(sys.stdout) and not session.as_json
    with Replying(drawn=drawn) as replying:
        result = session.follow(name, replying.tell, **arguments)
    if drawn:
        replying.conclude(result)
        return list(replying.waiting)
    print(json.dumps(result, ensure_ascii=False) if session.as_json else in_plain_words(result, replying))
    return []


def _verdict() -> Verdict:
    from app.cli.typing_in import verdict_prompt

    with suppress(EOFError, KeyboardInterrupt):
        while not (verdict := approvals.VERDICTS.get(verdict_prompt().prompt().strip().lower())):
            print(approvals.HOW_TO_ANSWER)
        return verdict
    return "later"
