"""Dates in the user's other languages, by dateparser. It is slow to load, so it is the last resort."""

import re
from typing import NamedTuple

from app.base.zones import wall
from app.when.grammar.said import Clock, Date, Said
from app.when.reading import Context

_LONGEST_TEXT = 300
_LONGEST_DATE_IN_WORDS = 7


class Foreign(NamedTuple):
    said: Said
    start: int
    end: int


def foreign_date(text: str, context: Context) -> Foreign | None:
    """The longest run of words, at the start or the end of the text, that is a date in one of the languages."""
    if not context.habits.languages or len(text) > _LONGEST_TEXT:
        return None
    from dateparser.data import language_order
    from dateparser.date import DateDataParser

    # dateparser would refuse them all for one code that it does not know. Of de-AT it knows de.
    codes = (code if code in language_order else code.partition("-")[0] for code in context.habits.languages)
    if not (languages := [code for code in codes if code in language_order and code != "en"]):
        return None
    now = wall(context.now, context.zone).replace(microsecond=0)
    settings = {"RELATIVE_BASE": now, "PREFER_DATES_FROM": "future", "RETURN_TIME_AS_PERIOD": True}
    spans = [found.span() for found in re.finditer(r"\S+", text)]
    try:
        parser = DateDataParser(languages=languages, settings=settings)
        for size in range(min(len(spans), _LONGEST_DATE_IN_WORDS), 0, -1):
            for start, end in dict.fromkeys(((spans[0][0], spans[size - 1][1]), (spans[-size][0], spans[-1][1]))):
                words = text[start:end]
                if not re.search(r"[^\W\d_]{4}|[^\x00-\x7f]", words):
                    continue
                found = parser.get_date_data(words)
                if at := found.date_obj:
                    said: Said = {"days": (Date(at.month, at.day, at.year),)}
                    if found.period == "time" or at.time() not in (now.time(), at.min.time()):
                        said["clocks"] = (Clock(at.hour, at.minute, "24"),)
                    return Foreign(said, start, end)
    except (ValueError, OverflowError):
        # An unknown language code, or a date beyond the calendar.
        return None
    return None
