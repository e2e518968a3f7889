"""What a sentence asks about people, by its words alone."""

import re
from typing import Literal, NamedTuple

from app.base.text import one_line
from app.when.grammar.spelling import words

LONGEST_SENTENCE = 200
MOST_WORDS_IN_A_NAME = 4
Verb = Literal["keep", "stop", "contact", "last", "due", "vip", "no vip"]

_POLITE = re.compile(r"^(?:(?:hey|ok|okay|so|oh|fyi|btw|please|(?:can|could|will|would) you)[ ,]+)+", re.IGNORECASE)
_WISH = (
    r"(?:(?:remind me to|help me(?: to)?|make sure I|let's|I(?: want| need| have|'d like| would like) to|I should) )?"
)
_IN_TOUCH = r"in (?:touch|contact) with"
_TOGETHER = (
    r"(?:an? )?(?:\w+ )?(?:lunch|dinner|breakfast|brunch|supper|coffee|tea|drinks?|beers?|walk|chat|talk|call|meeting"
    r"|catch[ -]?up) with"
)
_DID = (
    r"(?:(?:video[ -]?)?called|phoned|rang|rung|texted|messaged|e-?mailed|facetimed|skyped|whatsapped|contacted|visited"
    r"|saw|seen|met(?: up)?(?: with)?|(?:wrote|written|replied|reached out|got back) to|heard from|(?:ran|bumped) into"
    r"|(?:talked|spoke|spoken|chatted) (?:to|with)|(?:caught up|hung out) with|checked in (?:on|with)"
    rf"|(?:got|was|been) {_IN_TOUCH}|got off the phone with|(?:had|got|grabbed|went for) {_TOGETHER})"
)
_DO = (
    r"(?:call|phone|ring|text|message|e-?mail|contact|visit|see|meet(?: up)?(?: with)?|write to|hear from"
    rf"|(?:talk|speak|chat) (?:to|with)|catch up with|(?:get )?{_IN_TOUCH}|have (?:contact with|{_TOGETHER}))"
)
_FORMS: tuple[tuple[Verb, str], ...] = (
    ("keep", rf"{_WISH}(?:keep|stay)(?: me)? {_IN_TOUCH} (?P<rest>.+)"),
    ("keep", rf"(?P<first>.+?),? {_WISH}(?:keep|stay) {_IN_TOUCH} (?P<rest>.+)"),
    (
        "stop",
        r"(?:stop|quit|cancel|(?:I )?(?:don't|do not|no longer)(?: (?:need|want) to)?|no need to)"
        rf"(?: remind(?:ing)? me to)? (?:keep|stay|get)(?:t?ing)? {_IN_TOUCH} (?P<rest>.+?)(?: any ?more)?",
    ),
    (
        "contact",
        rf"(?:(?P<first>.+?),? (?=I\b))?(?:I(?:'ve| have)? )?(?:(?:just|finally|already) )?{_DID} (?P<rest>.+)",
    ),
    ("contact", r"(?:I )?(?:just )?gave (?P<name>.+?) a (?:call|ring)(?: (?P<rest>.+))?"),
    (
        "contact",
        r"(?P<name>.+?) (?:just )?(?:called|phoned|rang|visited|came (?:over|by|round))(?: me)?(?: (?P<rest>.+))?",
    ),
    (
        "contact",
        r"(?P<name>.+?) and I (?:just )?(?:talked|spoke|met(?: up)?|caught up|had (?:lunch|dinner|coffee))"
        r"(?: (?P<rest>.+))?",
    ),
    ("last", rf"when (?:did|was|have) (?:I|we) last (?:{_DO}|{_DID}) (?P<name>.+)"),
    ("last", rf"when did (?:I|we) {_DO} (?P<name>.+) last"),
    ("last", rf"when(?: was|'s| is) the last time (?:that )?(?:I|we) {_DID} (?P<name>.+)"),
    ("last", rf"how long(?: has it been| is it|'s it been)? since (?:I|we)(?:'ve)? (?:last )?{_DID} (?P<name>.+)"),
    ("last", r"(?:when (?:was|is) )?(?:my )?last contact with (?P<name>.+)"),
    (
        "due",
        rf"whom? (?:(?:should|do|must|am) I (?:(?:need|have|due|overdue) to )?"
        rf"(?:(?:keep|stay|get)(?:t?ing)? {_IN_TOUCH}|catch up with|reach out to)"
        r"|have(?:n't I| I not) (?:talked|spoken) to(?: in a while| lately)?)|who(?: is|'s) overdue",
    ),
    ("no vip", r"(?P<name>.+?) (?:is no longer|is not|isn't) an? VIP(?: any ?more)?"),
    ("no vip", r"(?:remove|take) (?P<name>.+?) (?:from|off) (?:my |the )?VIP(?:s| list)"),
    ("vip", r"(?:make|mark) (?P<name>.+?)(?: as)?(?: an?)? VIP"),
    ("vip", r"(?P<name>.+?) is an? VIP"),
    ("vip", r"add (?P<name>.+?) (?:as an? VIP|to (?:my |the )?VIP(?:s| list))"),
)
_PATTERNS = tuple((verb, re.compile(form, re.IGNORECASE)) for verb, form in _FORMS)
_NO_NAME = words(
    "me you him her them us it that this someone somebody everyone everybody anyone people who what how why when where"
    " i we he she they myself reality every each more less often about on in at by for to if is are not"
)


class Said(NamedTuple):
    verb: Verb
    ways: list[tuple[str, str]]
    """Each way to cut it into who and when, the shortest name first."""


def said_in(text: str) -> list[Said]:
    if len(text) > LONGEST_SENTENCE:
        return []
    plain = re.sub(
        r"(?i),? (?:please|thanks)$", "", _POLITE.sub("", one_line(text).replace("\u2019", "'")).rstrip(" .!?")
    )
    found = [(verb, match.groupdict("")) for verb, pattern in _PATTERNS if (match := pattern.fullmatch(plain))]
    # "Pat called?" tells of nothing.
    return [Said(verb, _ways(parts)) for verb, parts in found if verb != "contact" or "?" not in text]


def names_in(who: str) -> list[str]:
    """Gives Pat and Ann for "pat and my sister Ann". Empty where any of it can be no name."""
    names = []
    for part in re.split(r"(?i),? (?:and|&) |, ", who):
        name = re.sub(r"^(?:[Mm]y|[Oo]ur) (?:[a-z ]+ (?=[A-Z]))?", "", part)
        each = name.split()
        if not 0 < len(each) <= MOST_WORDS_IN_A_NAME or not _NO_NAME.isdisjoint(map(str.lower, each)):
            return []
        if not all(word[0].isalnum() for word in each) or name.endswith("'s"):
            return []
        names.append(" ".join(map(str.capitalize, each)) if name.islower() and "@" not in name else name)
    return names


def _ways(parts: dict[str, str]) -> list[tuple[str, str]]:
    rest = parts.get("rest", "")
    if "name" in parts:
        return [(parts["name"], rest)]
    if parts.get("first"):
        return [(rest, parts["first"])]
    each = rest.split()
    return [(" ".join(each[:cut]).rstrip(",:"), " ".join(each[cut:])) for cut in range(1, len(each) + 1)]
