"""`kith chat-apps`. A token or a password is used in the command's own process, and never travels to the engine."""

import asyncio
import json
import sys
from argparse import Namespace
from getpass import getpass

from app.api.client import answering_engine
from app.base import keychain
from app.base.errors import BadInput
from app.base.text import MEGABYTE
from app.cli.session import Json, Session, is_terminal, standard_input
from app.cli.table import table

_TOKEN = {"telegram": "The bot's token, from @BotFather", "matrix": "The account's access token"}
_STATUS = {"off": "not set up", "stopped": "Kith is not running"}


def list_(session: Session, given: Namespace) -> None:
    def in_words(found: list[Json]) -> list[str]:
        rows = [
            (
                x["app"],
                _STATUS.get(x["status"]) or x["status"],
                x["account"],
                x["owner"] or "nobody" * bool(x["server"]),
            )
            for x in found
        ]
        problems = [f"{x['app'].title()}: {x['problem']} {x['remedy']}".strip() for x in found if x["problem"]]
        return [*table(("APP", "STATUS", "ACCOUNT", "PAIRED WITH"), rows, empty="None."), *problems]

    session.show(json.dumps(json.loads(session.call("chat_apps"))[: given.limit]), in_words)


def add(session: Session, given: Namespace) -> None:
    app, secret = given.app, {}
    if given.user and app != "matrix":
        raise BadInput("--user is for Matrix.", "A Telegram bot has only its token.")
    if given.user:
        secret = {"user": given.user, "password": _password(given.user)}
    elif not keychain.in_environment(app) and (token := _typed(f"{_TOKEN[app]} (Enter keeps the stored one)").strip()):
        secret = {"token": token}
    if secret:
        _here(session, "chat_apps.add", app=app, server=given.server, **secret)
        standing = json.loads(session.call("chat_apps.reconnect", app=app))
    else:
        standing = json.loads(session.call("chat_apps.add", app=app, server=given.server))
    code = None if standing["owner"] else json.loads(session.call("chat_apps.pair", app=app))
    rest = _how_to_pair(session, code) if code else [f"It is still paired with {standing['owner']}."]
    session.show(json.dumps(standing | {"pairing": code}), lambda _: [f"Saved. Kith is {standing['account']}.", *rest])


def pair(session: Session, given: Namespace) -> None:
    session.show(session.call("chat_apps.pair", app=given.app), lambda code: _how_to_pair(session, code))


def test(session: Session, given: Namespace) -> None:
    detail = json.loads(session.call("chat_apps.test", app=given.app))
    session.show(json.dumps({"app": given.app, "detail": detail}), lambda _: detail)


def remove(session: Session, given: Namespace) -> None:
    session.show(session.call("chat_apps.remove", app=given.app), lambda _: f"{given.app.title()} is removed.")


def token(session: Session, given: Namespace) -> None:
    made = _here(session, "chat_apps.token", user=given.user, password=_password(given.user), server=given.server)
    line = f"{keychain.variable_for('matrix')}={json.loads(made)}"
    session.show(json.dumps({"token": json.loads(made)}), lambda _: line)


def _how_to_pair(session: Session, code: Json) -> list[str]:
    lines = [f"Within ten minutes, send this code to {code['account']} in a direct chat: {code['code']}", code["link"]]
    if not answering_engine(session.home):
        lines.append("Kith is not running, so start it first: `kith`, or `kith serve`.")
    return lines


def _here(session: Session, name: str, **arguments: object) -> str:
    from app.api.local import call_here

    return asyncio.run(call_here(session.home, name, arguments, words=False))


def _password(user: str) -> str:
    if not (password := _typed(f"The password of {user}").rstrip("\n")):
        raise BadInput("The password is empty.")
    return password


def _typed(what: str) -> str:
    if not is_terminal(sys.stdin):
        return standard_input(limit=MEGABYTE)
    try:
        return getpass(f"{what}; it will not show: ")
    except EOFError:
        return ""
