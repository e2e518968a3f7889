"""How often to be in touch, and when that falls due. Pure functions."""

import re
from datetime import datetime, time, timedelta

from app.base.errors import BadInput
from app.base.sections.desktop import Notify
from app.base.text import counted, one_line, quoted
from app.base.zones import instant, wall
from app.delivery.holding import quiet_until
from app.when.lengths import Length
from app.when.reading import Context

MAX_YEARS = 5
MONTHLY = Length(months=1)
_UNITS = {
    "day": Length(days=1),
    "week": Length(days=7),
    "wk": Length(days=7),
    "fortnight": Length(days=14),
    "month": MONTHLY,
    "quarter": Length(months=3),
    "year": Length(months=12),
}
_COUNTED = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
NUMBERS = {word: number for number, word in enumerate(_COUNTED.split(), 1)}
NUMBERS |= {"a": 1, "an": 1, "other": 2, "second": 2, "couple": 2, "third": 3, "few": 3, "thirty": 30}
_TIMES = {"once": 1, "twice": 2}
_IN_ONE_WORD = {"daily": "day", "annually": "year", "biweekly": "fortnight", "bi-weekly": "fortnight"}
_NUMBER = rf"[0-9]{{1,6}}|{'|'.join(NUMBERS)}"
_CADENCE = re.compile(
    r"(?:(?:about|around|roughly|at least) )?"
    rf"(?:(?P<times>once|twice|(?:{_NUMBER}) times) )?(?:(?:every|each|per|in) )?(?:a )??"
    rf"(?:(?P<number>{_NUMBER})(?:nd|rd|th)?(?: of)? ?)?(?P<unit>{'|'.join(_UNITS)})(?:s|ly)?(?: or so)?"
)


def cadence_in(text: str) -> Length | None:
    """None unless all of the text is one. Raises `BadInput` for one that is out of bounds."""
    said = one_line(text, width=100).lower().rstrip(".")
    if not (found := _CADENCE.fullmatch(_IN_ONE_WORD.get(said, said))):
        return None
    length = _UNITS[found["unit"]].times(_number(found["number"] or "1"))
    times = _TIMES.get(found["times"]) or _number((found["times"] or "1").split()[0])
    if times > 1:
        months, left = divmod(length.months, times)
        length = Length(days=length.roughly().days // times) if left or not months else Length(months=months)
    if not (times and timedelta() < length.roughly() <= timedelta(days=366 * MAX_YEARS)):
        raise BadInput(f"A cadence can be from a day to {MAX_YEARS} years.", 'Try "every two weeks".')
    return length


def checked_cadence(text: str) -> Length:
    if not (length := cadence_in(text)):
        raise BadInput(f"{quoted(text)} does not say how often.", 'Try "every two weeks" or "monthly".')
    return length


def in_words(length: Length) -> str:
    if length.months:
        number, unit = (length.months, "month") if length.months % 12 else (length.months // 12, "year")
    else:
        number, unit = (length.days, "day") if length.days % 7 else (length.days // 7, "week")
    return f"every {unit if number == 1 else counted(number, unit)}"


def due_after(last: datetime, length: Length, context: Context) -> datetime:
    """In the morning of the day on which it has been that long."""
    day = length.after(wall(last, context.zone).date())
    return instant(datetime.combine(day, context.habits.morning), context.zone)


def daytime_from(at: datetime, context: Context, settings: Notify) -> datetime:
    """The first moment between morning and night that is outside quiet hours. With no such time, they alone count."""
    morning, night, zone, tried = context.habits.morning, context.habits.night, context.zone, at
    for _ in range(3):
        here = wall(tried, zone)
        if not morning <= here.time() < (night if night > morning else time.max):
            tried = instant(datetime.combine(here.date() + timedelta(days=here.time() >= morning), morning), zone)
        if not (end := quiet_until(settings, tried, zone)):
            return tried
        tried = end
    return quiet_until(settings, at, zone) or at


def ago(at: datetime, context: Context) -> str:
    days = (wall(context.now, context.zone).date() - wall(at, context.zone).date()).days
    if days < 2:
        return "yesterday" if days == 1 else "today"
    size, unit = (
        (1, "day") if days < 14 else (7, "week") if days < 61 else (30, "month") if days < 730 else (365, "year")
    )
    return f"{counted(days // size, unit)} ago"


def _number(word: str) -> int:
    return int(word) if word.isdigit() else NUMBERS[word]
