"""`kith secret`. It works in the command's own process, so that a secret never travels to the engine."""

import asyncio
import json
import sys
from argparse import Namespace
from getpass import getpass

from app.base import keychain
from app.base.errors import BadInput, NotFound, Unavailable
from app.base.text import MEGABYTE
from app.cli.session import Json, Session, standard_input
from app.cli.table import table

# For each secret that a service can vouch for, the call that asks it.
TESTS = {keychain.ELEVENLABS: "voices.test_key"}


def set_(session: Session, given: Namespace) -> None:
    name = keychain.secret_name(given.name)
    asyncio.run(keychain.store(name, _typed(name)))
    _report(session, name, keychain.KEYRING, "Saved in the keyring.")


def remove(session: Session, given: Namespace) -> None:
    name = keychain.secret_name(given.name)
    if not asyncio.run(keychain.forget(name)):
        raise NotFound(f"The keyring has no secret named {name}.", "`kith secret list` shows where each one is.")
    _report(session, name, None, "Removed from the keyring.")


def list_(session: Session, given: Namespace) -> None:
    def in_words(found: list[Json]) -> list[str]:
        rows = [(each["name"], each["source"]) for each in found]
        return table(("NAME", "SOURCE"), rows, empty="No secrets. `kith secret set NAME` saves one.")

    sources = {each.name: each.source for each in keychain.environment_secrets()}
    try:
        for name in asyncio.run(keychain.keyring_names()):
            # "work-mail" and "work_mail" share a variable.
            sources.pop(name.translate(str.maketrans(" .@-", "____")), None)
            sources[name] = _source(name, keychain.KEYRING) or keychain.KEYRING
    except Unavailable as problem:
        if not sources:
            raise
        print(f"kith: {problem.title} These are from the environment alone.", file=sys.stderr)
    listed = [{"name": name, "source": source} for name, source in sorted(sources.items())]
    session.show(json.dumps(listed[: given.limit]), in_words)


def test(session: Session, given: Namespace) -> None:
    name = keychain.secret_name(given.name)
    if name not in TESTS:
        raise BadInput(f"Kith has no test for a secret named {name}.", f"It can test: {', '.join(TESTS)}.")
    detail = json.loads(session.call(TESTS[name]))
    session.show(json.dumps({"name": name, "detail": detail}), lambda tested: tested["detail"])


def _typed(name: str) -> str:
    if not (sys.stdin and sys.stdin.isatty()):
        return standard_input(limit=MEGABYTE)
    try:
        return getpass(f"The secret for {name} (it will not show): ")
    except EOFError:
        return ""


def _source(name: str, otherwise: str | None) -> str | None:
    return found.source if (found := keychain.in_environment(name)) else otherwise


def _report(session: Session, name: str, stored: str | None, done: str) -> None:
    source = _source(name, stored)
    words = done if source == stored else f"{done} The variable {source} is set here, and Kith uses that first."
    session.show(json.dumps({"name": name, "source": source}), lambda _: words)
