"""Whom a reminder or the title of an event puts the user in touch with. Naming someone is not enough."""

import re
from collections.abc import Iterator

from app.people.graph import Graph, Node
from app.when.grammar.spelling import words
from app.when.wording import WEEKDAY_NAMES

LONGEST_TEXT = 300
MOST_WORDS = 5
TOGETHER = (
    r"(?:lunch|dinner|breakfast|brunch|supper|coffee|tea|drinks?|beers?|walk|run|chat|talk|call|meeting|catch[ -]?up"
    r"|sync|1[:-]1|one[ -](?:to|on)[ -]one)"
)
_REACHING = re.compile(
    r"(?:(?:video[ -]?)?call|phone|ring|text|message|e-?mail|facetime|skype|whatsapp|contact|visit"
    r"|(?:go (?:and )?)?see|meet(?: up)?(?: with)?"
    r"|(?:write|reply|get back|reach out) to|(?:talk|speak|chat) (?:to|with)|check in (?:on|with)"
    rf"|(?:catch up|follow up|(?:get|keep|stay) in touch) with|give(?= .* a (?:call|ring)\b)"
    rf"|(?:have |grab |get )?(?:an? )?{TOGETHER}(?: with| w/| ?[:-])?) (?:my )?(.+)",
    re.IGNORECASE,
)
_WITH = re.compile(rf".*?\b(?:with |w/ ?)(?:my )?(.+)|(.+?(?:/|<>).+)|(.+?)[ :-]+{TOGETHER}", re.IGNORECASE)
_ONLY_ABOUT_IT = re.compile(r"\W*(?:prep\w*|plan|book|arrange|schedule|cancel\w*|reschedule|hold)\b", re.IGNORECASE)
_TOKEN = re.compile(r"<>|[,&+/]|[^\W_](?:[\w'\u2019.-]*\w)?|\S")
_JOINS = frozenset({",", "&", "+", "/", "<>", "and"})
_NO_SURNAME = words("at in on about re for to and back today tomorrow tonight") | set(map(str.lower, WEEKDAY_NAMES))


def in_reminder(text: str, graph: Graph) -> list[Node]:
    found = _REACHING.fullmatch(" ".join(text[:LONGEST_TEXT].split()))
    return list(dict.fromkeys(_leading(found[1], graph))) if found else []


def in_title(title: str, graph: Graph) -> list[Node]:
    if _ONLY_ABOUT_IT.match(title):
        return []
    found = _WITH.fullmatch(title[:LONGEST_TEXT])
    beside = _leading(found[1] or found[2] or found[3], graph) if found else ()
    return list(dict.fromkeys([*in_reminder(title, graph), *beside]))


def _leading(text: str, graph: Graph) -> Iterator[Node]:
    """The known people in the list that the text starts with, as in "Pat, Jo and Sam at Luigi's"."""
    tokens = _TOKEN.findall(re.sub(r"(?i)\b(mrs?|ms|dr|prof)\.", r"\1", text))
    while tokens:
        taken = 1
        for size in range(min(MOST_WORDS, len(tokens)), 0, -1):
            name, following = " ".join(tokens[:size]), "".join(tokens[size : size + 1])
            if tokens[size - 1][0].isalnum() and (found := graph.meant(name)):
                another = size == 1 and following.istitle() and following.lower() not in _NO_SURNAME
                yield from found if len(found) == 1 and not another else ()
                taken = size
                break
        while tokens[taken:] and tokens[taken].istitle() and tokens[taken].lower() not in _NO_SURNAME:
            taken += 1
        if "".join(tokens[taken : taken + 1]).lower() not in _JOINS:
            return
        tokens = tokens[taken + 1 :]
