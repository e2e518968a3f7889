"""Who else is in a meeting: its guest list without the user, rooms and robots. Pure functions."""

import json
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from app.base.text import one_line
from app.sources.items import Part

MAX_GUESTS = 8
"""More than so many beside the user are a crowd, of whom nothing is kept."""
MAX_NAME = 100
LISTS_TO_TELL = 3
ADDRESS = re.compile(r"[\w.!#$%&'+/=?^`{|}~-]{1,64}@(?:[\w-]{1,63}\.){1,8}[\w-]{1,63}")
_NOBODY = re.compile(
    r"(?:.*[._+-])?(?:no-?reply|do-?not-?reply|notifications?|calendar|invites?|bookings?|notetaker|room\d*)"
    r"(?:[._+-].*)?@.*|.*@(?:.*\.)?(?:calendar\.google|imip\.me|calendly|zoomcrc|webex)\.com"
)
_LIST = re.compile(
    r"(?:.*[._-])?(?:all|everyone|everybody|staff|team|list|group|announce|members|dl)(?:[._-].*)?@.*"
    r"|.*@(?:lists?\..*|googlegroups\.com|groups\.io)"
)
_TURNS_TEXT_AROUND = re.compile("[\u202a-\u202e\u2066-\u2069]")


class Invited(NamedTuple):
    address: str
    name: str
    kind: str = "individual"
    """Or group, room or resource."""
    answer: str = ""
    """Such as accepted or declined. `organiser` for the one who asked."""


class Company(NamedTuple):
    """The people of one entry, with the user still among them."""

    people: tuple[Invited, ...] = ()
    crowd: bool = False


def company_of(invited: Iterable[Invited]) -> Company:
    """Of two lines with one address the first counts, so the organiser comes first."""
    people: dict[str, Invited] = {}
    for each in invited:
        address = each.address.strip().lower()
        if each.kind in ("room", "resource") or each.answer == "declined" or _NOBODY.fullmatch(address[:320]):
            continue
        # Nobody knows how many are behind a list.
        if each.kind == "group" or _LIST.fullmatch(address[:320]):
            return Company(crowd=True)
        if ADDRESS.fullmatch(address):
            first = people.get(address, each)
            people[address] = first._replace(address=address, name=_name(first.name) or _name(each.name))
        if len(people) > MAX_GUESTS + 1:
            return Company(crowd=True)
    return Company(tuple(people.values()))


def users_addresses(companies: Iterable[Company], known: Collection[str]) -> frozenset[str]:
    """Those under which this calendar lists the user. Failing any that is known, the only one that is on every list."""
    lists = [{each.address for each in company.people} for company in companies]
    if listed := frozenset(address for each in lists for address in each if address in known):
        return listed
    shared = [each for each in lists if len(each) > 1]
    everywhere = set.intersection(*shared) if len(shared) >= LISTS_TO_TELL else set()
    return frozenset(everywhere if len(everywhere) == 1 else ())


def seen_by(company: Company, own: Collection[str]) -> tuple[str, Part]:
    """The other guests as they are stored, and the user's part."""
    others = [(each.address, each.name) for each in company.people if each.address not in own]
    if company.crowd or len(others) > MAX_GUESTS:
        return "", "crowd"
    return json.dumps(others, ensure_ascii=False) if others else "", _part(company.people, own)


def _part(people: Collection[Invited], own: Collection[str]) -> Part:
    if answers := {each.answer for each in people if each.address in own}:
        return "joined" if answers & {"organiser", "accepted", "tentative"} else "invited"
    # An entry with no organiser is one that the calendar's owner wrote.
    if all(each.answer != "organiser" for each in people) and (own or len(people) <= 1):
        return "joined"
    return "absent" if own else "unknown"


def _name(written: str) -> str:
    name = one_line(_TURNS_TEXT_AROUND.sub("", written), width=MAX_NAME).strip("\"' ")
    return "" if "@" in name else name
