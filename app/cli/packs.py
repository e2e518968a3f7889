"""`kith pack`, and the interview's offer."""

import json
from argparse import Namespace
from contextlib import suppress

from app.cli.session import Json, Session, text_of
from app.cli.table import short_time, table

HINT = "`kith pack list NAME` shows a pack's items, and `kith pack preview NAME` what they would say now."


def list_(session: Session, given: Namespace) -> None:
    def in_words(packs: list[Json]) -> list[str]:
        if given.name:
            return [f"{packs[0]['title']}: {packs[0]['about']}", "", *_items(packs[0]["items"][: given.limit])]
        rows = [(each["id"], _how_much(each), f"{each['about']} {each['note']}") for each in packs]
        return [*table(("PACK", "ON", "WHAT"), rows, empty="No pack was asked for."), "", HINT]

    session.show(session.call("pack.list", name=" ".join(given.name) or None, limit=given.limit), in_words)


def preview(session: Session, given: Namespace) -> None:
    def in_words(samples: list[Json]) -> list[str]:
        lines = []
        for each in samples:
            said = each["text"] or f"Nothing to say: {each['silence']}. {each['remedy']}".strip()
            lines += [f"{each['title']}, {each['when']}:", *(f"  {line}" for line in said.splitlines()), ""]
        return lines[:-1]

    session.show(session.call("pack.preview", name=" ".join(given.name)), in_words)


def enable(session: Session, given: Namespace) -> None:
    session.show(session.call("pack.enable", name=" ".join(given.name)), _switched)


def disable(session: Session, given: Namespace) -> None:
    session.show(session.call("pack.disable", name=" ".join(given.name)), _switched)


def retime(session: Session, given: Namespace) -> None:
    session.show(
        session.call("pack.retime", name=given.name, text=text_of(given.text)), lambda pack: _items(pack["items"])
    )


def offer(session: Session, *, asks: bool) -> None:
    """For the end of the interview. The quick one only points the way, so that it stays quick."""
    from app.cli.prompts import tell, typed

    packs = json.loads(session.call("pack.list"))
    if any(each["enabled"] for each in packs):
        return
    if not asks:
        tell("Would you like a spoken morning brief, or habits with streaks? `kith pack list` shows the routines.")
        return
    tell("", "Would you like any of these routines? Type their numbers, or Enter for none.")
    tell(
        *(f"  {place}. {each['title']}: {each['about']} {each['note']}".rstrip() for place, each in enumerate(packs, 1))
    )
    numbered = {str(place): each for place, each in enumerate(packs, 1)}
    with suppress(EOFError):
        while not (picked := dict.fromkeys(typed().replace(",", " ").split())).keys() <= numbered.keys():
            tell(f"Type numbers from 1 to {len(packs)}, such as: 1 2")
        for place in picked:
            session.call("pack.enable", name=numbered[place]["id"])
            tell(f"{numbered[place]['title']} is on. To undo: kith pack disable {numbered[place]['id']}")


def _switched(pack: Json) -> list[str]:
    on = [each for each in pack["items"] if each["enabled"]]
    if not on:
        return [f"{pack['title']} is off."]
    share = "" if len(on) == len(pack["items"]) else f", with {len(on)} of its {len(pack['items'])} items"
    silent = ["", "An item that needs something stays silent until that is set up."] * any(
        each["missing"] for each in on
    )
    return [f"{pack['title']} is on{share}.", "", *_items(on), *silent]


def _items(items: list[Json]) -> list[str]:
    rows = [
        (each["id"], "on" if each["enabled"] else "off", each["when"], short_time(each["next_fire"]), _remark(each))
        for each in items
    ]
    return table(("ITEM", "ON", "WHEN", "NEXT", "NOTE"), rows, empty="No item was asked for.")


def _remark(item: Json) -> str:
    if item["note"]:
        return str(item["note"])
    if item["enabled"] and item["best_streak"]:
        return f"{item['streak']:,} in a row, and the best is {item['best_streak']:,}."
    return (
        f"Last time it was silent: {item['last_silence']}."
        if item["enabled"] and item["last_silence"]
        else item["about"]
    )


def _how_much(pack: Json) -> str:
    on, total = sum(each["enabled"] for each in pack["items"]), len(pack["items"])
    return "off" if not on else "on" if on == total else f"{on} of {total}"
