"""Telling which of several tasks a reply or a time points at."""

import re
from collections.abc import Sequence
from datetime import timedelta

from app.base.zones import wall
from app.schedule.board import Line
from app.when.matching import best_matches
from app.when.read import read_days, read_time
from app.when.reading import Context

MOST_TIMED = 100
"""Each one takes a reading of the words, and the preview must keep up with the keys."""
PART_OF_DAY_REACH = timedelta(hours=3)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_PLACE = re.compile(rf"(?:number |#)?(?:([1-9])(?:st|nd|rd|th)?|({'|'.join(_ORDINALS)}|last))")
_PADDING = re.compile(r"^(?:i mean |the (?:one )?)+|(?: one| reminder|,? please|[.!])+$")
_THIS_TIME = re.compile(
    r"1|(?:just |only |skip )*(?:this(?: time| once)?|once|today|tonight|(?:for )?now|skip)(?: only)?"
)
_FOR_GOOD = re.compile(r"2|for good|for ?ever|permanently|always|all(?: of them)?|(?:whole )?series")
_CANCEL_IT = re.compile(r"^(?:cancel|stop|end|delete)(?: it)? ")


def is_for_good(reply: str) -> bool | None:
    """None unless it plainly answers "this time, or for good?", which "yes" does not."""
    reply = _PADDING.sub("", _CANCEL_IT.sub("", " ".join(reply.lower().split())))
    return True if _FOR_GOOD.fullmatch(reply) else False if _THIS_TIME.fullmatch(reply) else None


def picked(reply: str, offered: Sequence[Line | None], context: Context) -> list[Line]:
    """Those that the reply leaves, going by number, words, day or time. A task that has gone is None."""
    reply, present = _PADDING.sub("", " ".join(reply.lower().split())), [line for line in offered if line]
    if found := _PLACE.fullmatch(reply):
        place = int(found[1]) - 1 if found[1] else -1 if found[2] == "last" else _ORDINALS.index(found[2])
        return [line for line in offered[place:][:1] if line]
    named = best_matches(reply, [line.task.description for line in present])
    return [present[place] for place in named] or due_then(reply, present, context)


def due_then(words: str, lines: Sequence[Line], context: Context) -> list[Line]:
    """Those that are due on the day, or at the time, that the words name."""
    words = re.sub(r"['\u2019]s\b", "", words)
    reach = timedelta() if any(map(str.isdigit, words)) else PART_OF_DAY_REACH
    days = read_days(words, context)

    def is_due(line: Line) -> bool:
        if line.at is None:
            return False
        if named := read_time(words, context, like=line.at).next:
            return abs(named[0] - line.at) <= reach
        return days is not None and days[0] <= wall(line.at, context.zone).date() <= days[1]

    return list(filter(is_due, lines[:MOST_TIMED]))


def is_a_time(reply: str, context: Context) -> bool:
    """Also one that cannot be used, such as the 30th of February, which is then asked about again."""
    timed = read_time(reply, context)
    return timed.schedule is not None or timed.spans == ((0, len(reply.rstrip(" .!"))),)
