"""When a contact was. The grammar of reminders reads every time as one to come, and this reads it as one gone by."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from app.base.errors import BadInput
from app.base.text import one_line
from app.base.zones import instant, wall
from app.people.cadence import cadence_in
from app.when.reading import Context
from app.when.wording import MONTH_NAMES, WEEKDAY_NAMES

NOON = time(12)
EARLIEST = date(1971, 1, 1)
_NOW = re.compile(r"|(?:just )?now|(?:earlier )?today|earlier|tonight|this (?:morning|afternoon|evening|week)")
_MINUTES_AGO = re.compile(r"(?:a (?:few|couple of) |half an |an? |\d\d? )(?:minutes?|mins?|hours?|moment) ago")
_CLOCK = re.compile(r"(?:^| )at \d\d?(?:[:.]\d\d)? ?(?:[ap]m)?$|(?<=day) (?:morning|afternoon|evening|night)$")
_DAYS_BACK = {"yesterday": 1, "last night": 1, "the day before yesterday": 2, "the other day": 3, "last week": 7}
_DAYS_BACK |= {"last month": 30}
_WEEKEND = re.compile(r"(?:last|this|(?:at|on|over) the) weekend")
_DATE = re.compile(
    r"(?:the )?(?:(\d\d?)(?:st|nd|rd|th)? (?:of )?([a-z]{3,})|([a-z]{3,}) (\d\d?)(?:st|nd|rd|th)?),? ?(\d{4})?"
)


def past_moment(text: str, context: Context) -> datetime | None:
    """Now for today, and noon for an earlier day. None unless all of the text is such a time."""
    said, today = _CLOCK.sub("", one_line(text, width=100).lower()), wall(context.now, context.zone).date()
    if _NOW.fullmatch(said) or _MINUTES_AGO.fullmatch(said):
        return context.now
    with suppress(ValueError, OverflowError, BadInput):
        if (day := _day("saturday" if _WEEKEND.fullmatch(said) else said, today)) and EARLIEST < day <= today:
            return context.now if day == today else instant(datetime.combine(day, NOON), context.zone)
    return None


def _day(said: str, today: date) -> date | None:
    if said in _DAYS_BACK:
        return today - timedelta(days=_DAYS_BACK[said])
    if said.endswith(" ago"):
        length = cadence_in(said.removesuffix(" ago"))
        return length.times(-1).after(today) if length else None
    named = re.sub("^(?:on )?(?:last )?", "", said)
    if (weekday := _place(named, WEEKDAY_NAMES)) is not None:
        return today - timedelta(days=(today.weekday() - weekday) % 7 or 7 * ("last" in said))
    if (found := _DATE.fullmatch(named)) and (month := _place(found[2] or found[3], MONTH_NAMES)) is not None:
        day = (month + 1, int(found[1] or found[4]))
        return date(int(found[5] or today.year - (day > (today.month, today.day))), *day)
    return date.fromisoformat(named) if re.fullmatch(r"\d{4}-\d\d-\d\d", named) else None


def _place(word: str, names: tuple[str, ...] | list[str]) -> int | None:
    return next((place for place, name in enumerate(names) if len(word) > 2 and name.lower().startswith(word)), None)
