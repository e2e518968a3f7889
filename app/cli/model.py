"""`kith model`."""

import asyncio
import json
import sys
from argparse import Namespace
from getpass import getpass

from app.base import keychain
from app.base.errors import BadInput, KithError
from app.base.settings import load_settings
from app.base.text import MEGABYTE
from app.cli.prompts import confirmed, tell, typed
from app.cli.session import Json, Session, standard_input
from app.cli.table import table
from app.llm.errors import BadKey, NoPrice
from app.llm.kinds import KINDS, Kind
from app.llm.route import route_of
from app.llm.wording import abilities_in_words, amount_from, dollars, price_in_words

MOST_LISTED = 25
TIERS = {"smart": "conversation", "fast": "small jobs"}


def show(session: Session, _given: Namespace) -> None:
    session.show(session.call("model.show"), _standing)


def disconnect(session: Session, _given: Namespace) -> None:
    session.show(session.call("model.disconnect"), lambda _: "Kith uses no model now. Reminders work as before.")


def list_(session: Session, given: Namespace) -> None:
    def in_words(found: list[Json]) -> list[str]:
        rows = [(each["model"], _price(each)) for each in found]
        return table(("MODEL", "A MILLION TOKENS"), rows, empty="The server has no model.")

    session.show(json.dumps(json.loads(session.call("model.list"))[: given.limit], ensure_ascii=False), in_words)


def test(session: Session, _given: Namespace) -> None:
    session.show(session.call("model.test"), _tested)


def connect(session: Session, given: Namespace) -> None:
    if given.kind or given.url:
        kind = KINDS[given.kind or "other"]
        if kind.name == "other" and not given.url:
            raise BadInput("Another server needs its address.", "Give it with --url.")
        values: Json = {"provider": kind.protocol, "base_url": given.url or kind.address}
        values |= {tier: getattr(given, tier) for tier in TIERS if getattr(given, tier) is not None}
        if given.price:
            values["prices"] = [(model, amount_from(sent), amount_from(back)) for model, sent, back in given.price]
        result = _call(session, "model.connect", values, _key() if given.ask_key else None)
    elif given.smart or given.fast or given.price or given.ask_key:
        raise BadInput("Name the kind of server first.", f"It is one of: {', '.join(KINDS)}.")
    else:
        try:
            result = guided(session)
        except EOFError:
            raise BadInput("The input ended, so nothing was changed.", "A script can name the KIND.") from None
    session.show(result, lambda tested: [*_tested(tested), *_connected(session)])


def is_set_up(session: Session) -> bool:
    return route_of(load_settings(session.home.config).model) is not None


def offer(session: Session, question: str) -> None:
    """For the interview, which goes on whatever comes of it."""
    while not is_set_up(session) and confirmed(question):
        try:
            tell(*_tested(json.loads(guided(session))), *_connected(session))
        except EOFError:
            return
        except KithError as error:
            tell(str(error))
            question = "Try again? `kith model connect` does it at any time."


def guided(session: Session) -> str:
    kind, key = _ask_kind(), None
    tell(*filter(None, [kind.help if not kind.offered_key else ""]))
    values: Json = {"provider": kind.protocol, "base_url": ""}
    while not (kind.hosted or values["base_url"]):
        values["base_url"] = typed("Its address: ", default=kind.address)
    if kind.offered_key and not confirmed(f"Use the key in the variable {kind.offered_key}?", usually=True):
        raise KithError("Nothing was changed.", f"To use another key, unset {kind.offered_key} first.")
    try:
        offered = _models(session, values, key)
    except BadKey as error:
        tell(error.title)
        offered = _models(session, values, key := _key(whole_input=False))
    if not kind.hosted:
        values |= _ask_models(offered)
    tell("Testing…")
    while True:
        try:
            return _here(session, "model.connect", values, key)
        except NoPrice as error:
            tell(error.title, "What do a million tokens cost, in US dollars? 0 if it is free.")
            values["prices"] = [*values.get("prices", ()), (error.model, _amount("In: "), _amount("Out: "))]


def _models(session: Session, values: Json, key: str | None) -> list[Json]:
    return list(json.loads(_here(session, "model.list", values, key)))


def _call(session: Session, name: str, values: Json, key: str | None) -> str:
    return _here(session, name, values, key) if key else session.call(name, values=values)


def _here(session: Session, name: str, values: Json, key: str | None) -> str:
    """In this process, so that a key never travels to the engine, and an error keeps its kind."""
    from app.api.local import call_here

    return asyncio.run(call_here(session.home, name, {"values": values, "key": key}, words=False))


def _ask_kind() -> Kind:
    kinds = list(KINDS.values())
    tell("Where should the model run?")
    for number, kind in enumerate(kinds, 1):
        tell(f"  {number}. {kind.label}: {kind.detail}" + f" ({kind.offered_key} is set)" * bool(kind.offered_key))
    while True:
        text = typed().casefold()
        for number, kind in enumerate(kinds, 1):
            if text in (str(number), kind.name, kind.label.casefold()):
                return kind
        tell(f"Type a number from 1 to {len(kinds)}.")


def _ask_models(offered: list[Json]) -> Json:
    names = [each["model"] for each in offered]
    if len(names) == 1:
        return {"smart": names[0], "fast": ""}
    tell(*(f"  {number}. {each['model']} ({_price(each)})" for number, each in enumerate(offered[:MOST_LISTED], 1)))
    if len(names) > MOST_LISTED:
        tell(f"  and {len(names) - MOST_LISTED} more, whose names you can type")
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    smart = typed("For conversation: ", default=names[0] if 0 < len(names) <= MOST_LISTED else "")
    fast = typed("For small jobs: ", default=(smart := numbered.get(smart, smart)))
    return {"smart": smart, "fast": numbered.get(fast, fast)}


def _amount(prompt: str) -> float:
    while True:
        try:
            return amount_from(typed(prompt))
        except BadInput as error:
            tell(str(error))


def _key(*, whole_input: bool = True) -> str:
    if sys.stdin and sys.stdin.isatty():
        return keychain.as_pasted(getpass("The key (it will not show): "))
    return keychain.as_pasted(standard_input(limit=MEGABYTE) if whole_input else typed("The key: "))


def _price(offered: Json) -> str:
    return price_in_words(offered["input_price"], offered["output_price"])


def _tested(tested: list[Json]) -> list[str]:
    return [abilities_in_words(each["model"], each["context"], each["tools"]) for each in tested]


def _connected(session: Session) -> list[str]:
    route = route_of(settings := load_settings(session.home.config).model)
    if route and route.hosted:
        return [
            f"Connected. What you say to it leaves this machine. The daily budget is {dollars(settings.daily_budget)}."
        ]
    return ["Connected. It runs on this machine, and costs nothing."]


def _standing(standing: Json) -> list[str]:
    if standing["provider"] == "none":
        keys = [kind for kind in KINDS.values() if kind.offered_key]
        offers = (f"{each.offered_key} is set, and unused. To use it: kith model connect {each.name}" for each in keys)
        return ["No model is connected. Reminders work without one; `kith model connect` adds one.", *offers]
    rows = [(use, standing[tier]["model"] or "(the server's)", _price(standing[tier])) for tier, use in TIERS.items()]
    where = "hosted" if standing["hosted"] else "on this machine"
    listed = table(("FOR", "MODEL", "A MILLION TOKENS"), rows, empty="")
    return [f"{standing['server']} ({where})", *listed, *filter(None, [standing["problem"]])]
