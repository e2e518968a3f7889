"""`kith pulse`."""

import json
from argparse import Namespace

from app.base.errors import KithError
from app.base.text import quoted
from app.cli.session import Json, Session, text_of
from app.cli.table import short_time, table
from app.routines.pulses.wording import TALKING, standing


def list_(session: Session, given: Namespace) -> None:
    def in_words(pulses: list[Json]) -> list[str]:
        rows = [(each["name"], each["title"], _next(each), _remark(each)) for each in pulses]
        where = f"Each pulse is a file {session.home.pulses / 'ID' / 'PULSE.md'}."
        return [*table(("ID", "TITLE", "NEXT", "SCHEDULE"), rows, empty="None is shown."), "", where]

    session.show(session.call("pulse.list", limit=given.limit), in_words)


def run(session: Session, given: Namespace) -> None:
    result = session.call("pulse.run", name=" ".join(given.name))
    pulse = json.loads(result)
    title, state, reason = quoted(pulse["title"]), pulse["state"], pulse["reason"]
    if state == "failed":
        raise KithError(f"{title} failed: {reason}.", "`kith inbox` has the details.")
    if state == "waiting" and reason != TALKING:
        raise KithError(f"{title} is waiting: {reason}.", "A running Kith tries it again by itself.")
    said = {
        "succeeded": pulse["last_result"] or "It has run. `kith inbox` has its result.",
        "waiting": f"{title} runs when the conversation is free, and its result will come as a message.",
        "awaits approval": f"{title} waits for your approval. `kith approvals list` shows what for.",
    }
    session.show(result, lambda _: said.get(state, f"{title}: {reason}."))


def enable(session: Session, given: Namespace) -> None:
    session.show(session.call("pulse.switch", name=" ".join(given.name), on=True), _switched)


def disable(session: Session, given: Namespace) -> None:
    session.show(session.call("pulse.switch", name=" ".join(given.name), on=False), _switched)


def add(session: Session, given: Namespace) -> None:
    result = session.call("pulse.add", title=given.title, schedule=given.schedule, job=text_of(given.text), da=given.da)
    session.show(result, lambda pulse: [_switched(pulse), f"Its folder is {pulse['folder']}."])


def _switched(pulse: Json) -> str:
    if pulse["error"]:
        return f"{quoted(pulse['title'])} cannot run. {pulse['error']}"
    if not pulse["enabled"]:
        return f"{quoted(pulse['title'])} is off."
    coming = f" Next: {short_time(pulse['next_fire'])}." * bool(pulse["next_fire"])
    lacking = " It needs a model, and none is connected." * pulse["needs_model"]
    return f"{quoted(pulse['title'])} is on: {pulse['schedule']}.{coming}{lacking}"


def _next(pulse: Json) -> str:
    return "error" if pulse["error"] else short_time(pulse["next_fire"]) if pulse["enabled"] else "off"


def _remark(pulse: Json) -> str:
    lacking = "Needs a model" * (pulse["needs_model"] and pulse["enabled"])
    facts = (pulse["schedule"], lacking or standing(pulse["state"], pulse["reason"]))
    return str(pulse["error"] or ". ".join(filter(None, facts)))
