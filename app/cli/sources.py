"""`sources`."""

import json
import sys
from argparse import Namespace

from app.base.errors import BadInput, KithError
from app.base.text import counted, printable, quoted
from app.cli.session import Json, Session
from app.cli.table import short_time, table

NONE = "No calendar or mailbox is set up. Add one in Settings, under Accounts, or as [[calendars]] in config.toml."


def sources(session: Session, given: Namespace) -> None:
    if given.verb == "list":
        if given.name:
            raise BadInput("`kith sources list` takes no name.")
        session.show(session.call("sources", limit=given.limit), _in_words)
        return
    names = _sign_in(session, given.name) if given.verb == "sign-in" else [given.name]
    standing = [each for name in names for each in json.loads(session.call("sources.refresh", name=name))]
    session.show(json.dumps(standing[: given.limit], ensure_ascii=False), _in_words)
    if failing := [each for each in standing if each["failure"]]:
        raise KithError(f"{counted(len(failing), 'source')} could not be read.")


def warn(standing: list[Json]) -> None:
    """On standard error, so that what is missing is never taken for a free day."""
    for each in standing:
        name = f"{each['kind']} {quoted(each['name'])}"
        if each["failure"]:
            kept = f"This is how it was on {short_time(each['last_success'])}." if each["last_success"] else ""
            words = (f"The {name} cannot be read.", each["failure"], kept or "Its events are missing.")
            print(printable(f"Warning: {' '.join(words)}"), file=sys.stderr)
        for warning in each["warnings"]:
            print(printable(f"Warning: In the {name}: {warning}"), file=sys.stderr)


def _in_words(standing: list[Json]) -> list[str]:
    def holds(each: Json) -> str:
        if each["count"] is None:
            return "-"
        return counted(each["count"], "event") if each["kind"] == "calendar" else f"{each['count']:,} unread"

    rows = [
        (each["name"], each["kind"], each["status"], short_time(each["last_success"]), holds(each), each["where"])
        for each in standing
    ]
    notes = [
        f"{each['name']}: {note}"
        for each in standing
        for note in filter(None, (f"{each['failure']} {each['remedy']}".strip(), *each["warnings"]))
    ]
    listed = table(("NAME", "KIND", "STATUS", "LAST READ", "HOLDS", "WHERE"), rows, empty=NONE)
    return [*listed, "", *notes] if notes else listed


def _sign_in(session: Session, name: str | None) -> list[str]:
    """In this process, so that Ctrl+C ends it. Gives the ids of the sources that share the sign-in."""
    import asyncio

    from app.base.settings import load_settings
    from app.sources.microsoft import tokens, vault
    from app.sources.source import sources_in

    listed = sources_in(load_settings(session.home.config), session.home.config.parent).values()
    microsoft = [each for each in listed if each.way == "microsoft"]
    accounts = {each.secret for each in microsoft if not name or name.lower() in (each.id, each.name().lower())}
    if not accounts:
        remedy = 'Add [[calendars]] with source = "microsoft" and your client_id to config.toml.'
        raise BadInput(f"There is no Microsoft source{f' named {quoted(name)}' if name else ''}.", remedy)
    if len(accounts) > 1:
        raise BadInput("There are several Microsoft accounts.", "Name one: kith sources sign-in NAME")
    sharing = [each for each in microsoft if each.secret in accounts]

    async def sign_in() -> None:
        code = await tokens.ask_for_code(sharing)
        print(f"Open {code.page} and enter the code {code.code}", file=sys.stderr, flush=True)
        granted = await tokens.wait_for_user(sharing, code)
        await vault.save(sharing[0].secret, granted.cache)
        print(f"Signed in as {granted.user}.", file=sys.stderr)

    asyncio.run(sign_in())
    return [each.id for each in sharing]
