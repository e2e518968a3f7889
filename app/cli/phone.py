"""`kith phone`."""

import json
import sys
from argparse import Namespace
from getpass import getpass

from app.base.errors import BadInput, KithError
from app.base.text import MEGABYTE, counted
from app.cli.session import Json, Session, is_terminal, standard_input
from app.cli.table import table

NONE = "No channel is set up. `kith phone add ntfy --server ntfy.sh` makes one, with no account."
_ASKED_FOR = {"ntfy": "The topic's address", "apprise": "The Apprise URL"}
_SWITCH = {"on": True, "off": False, None: None}


def list_(session: Session, given: Namespace) -> None:
    def in_words(listed: list[Json]) -> list[str]:
        rows = [
            (
                each["name"],
                each["service"],
                "yes" if each["follows"] else "no",
                counted(each["handed"], "reminder") if each["hand_ahead"] else "-",
                f"{each['failure']} {each['remedy']}".strip(),
            )
            for each in listed
        ]
        return table(("NAME", "SERVICE", "FOLLOWS", "HANDED AHEAD", "TROUBLE"), rows, empty=NONE)

    session.show(session.call("phone", limit=getattr(given, "limit", None)), in_words)


def add(session: Session, given: Namespace) -> None:
    """In the command's own process, so that the address never travels to the engine."""
    import asyncio

    from app.api.client import nudge_engine
    from app.api.local import calls_here
    from app.base import keychain
    from app.base.sections.phone import secret_of
    from app.delivery.phone.setup import Draft
    from app.delivery.phone.topic import address_of, new_topic

    if given.server and given.kind != "ntfy":
        raise BadInput("--server is for ntfy.")
    made = address_of(given.server, new_topic()) if given.server else ""
    in_variable = keychain.in_environment(secret_of(given.name or given.kind))
    address = made or ("" if in_variable else _typed(given.kind))

    async def save() -> str:
        async with calls_here(session.home) as calls:
            entry = await calls.engine.phone.setup.add(Draft(given.kind, address, given.name, given.hand_ahead))
            await calls.engine.settled()
            return entry.name

    name = asyncio.run(save())
    nudge_engine(session.home)
    lines = [f"Added {name}, and sent it a test message."]
    if made:
        lines += [f"Subscribe to this in the ntfy app, and keep it to yourself: {made}"]
    session.show(json.dumps({"name": name, "subscribe": made or None}), lambda _: lines)


def test(session: Session, given: Namespace) -> None:
    def in_words(tested: list[Json]) -> list[str]:
        return [f"{each['name']}: {each['failure'] or 'Sent.'} {each['remedy']}".strip() for each in tested]

    session.show(tested := session.call("phone.test", name=given.name), in_words)
    if failed := [each for each in json.loads(tested) if each["failure"]]:
        raise KithError(f"{counted(len(failed), 'channel')} could not be reached.")


def set_(session: Session, given: Namespace) -> None:
    if not (given.follows or given.hand_ahead):
        raise BadInput("There is nothing to change.", "Give --follows or --hand-ahead.")
    switches = {"follows": _SWITCH[given.follows], "hand_ahead": _SWITCH[given.hand_ahead]}
    session.show(session.call("phone.change", name=given.name, **switches), lambda each: f"Changed {each['name']}.")


def remove(session: Session, given: Namespace) -> None:
    removed = session.call("phone.remove", name=given.name)
    session.show(removed, lambda each: f"Removed {each['name']}. {each['failure']} {each['remedy']}".strip())


def _typed(kind: str) -> str:
    try:
        asked = f"{_ASKED_FOR[kind]} (it will not show): "
        typed = getpass(asked) if is_terminal(sys.stdin) else standard_input(limit=MEGABYTE)
    except EOFError:
        typed = ""
    if not typed.strip():
        remedy = "`--server ntfy.sh` makes a new topic." if kind == "ntfy" else "Type it, or pipe it in."
        raise BadInput("No address was given.", remedy)
    return typed
