"""When a pulse runs: by the short forms of its file, or by any sentence that Kith reads as a time."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from app.base.errors import BadInput
from app.base.text import quoted
from app.when import limits
from app.when.fires import checked
from app.when.reading import Context
from app.when.schedule import Manual, Once, Recurring, Schedule
from app.when.summary import summary
from app.when.wording import WEEKDAY_NAMES

_SECONDS = {"m": 60, "h": 3600, "d": 86400}
_DAYS = {spelling.lower(): (at + 1) % 7 for at, day in enumerate(WEEKDAY_NAMES) for spelling in (day, day[:3])}
_EVERY = re.compile(r"every ?(\d{1,9}) ?(m|mins?|minutes?|h|hrs?|hours?|d|days?)")
# Taken by the 24-hour clock, where a sentence's "daily 3:00" would be a guess at the afternoon.
_CLOCK = re.compile(rf"(?:daily|weekly ({'|'.join(_DAYS)})) ([01]?\d|2[0-3]):([0-5]\d)")
_AT = re.compile(r"(?:at )?(\d{4}-\d\d-\d\d)[ t](\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?(z|[+-]\d\d:?\d\d)?")
_FORMS = "Write it like “daily 9:00”, “weekly mon 10:00”, “every 30m”, “every weekday at 8am” or “manual”."
_QUESTION = re.compile(r" (?:Try “|When should|What time|How often|Which ).*")


def schedule_of(text: str, context: Context) -> Schedule:
    """An interval, like "in two hours", counts from the context's now. A date that has passed is no fault."""
    try:
        return _short_form(" ".join(text.lower().split()), context) or _sentence(text, context)
    except BadInput as error:
        cause = _QUESTION.sub("", error.title)
        raise BadInput(f"The schedule {quoted(text)} cannot be used. {cause}".strip(), _FORMS) from None


def in_words(schedule: Schedule, context: Context) -> str:
    """When an interval began to count is told by its next time."""
    if isinstance(schedule, Recurring) and schedule.every_seconds and not schedule.count:
        schedule = replace(schedule, start=None)
    return "only by hand" if schedule == Manual() else summary(schedule, now=context.now, zone=context.zone)


def _short_form(text: str, context: Context) -> Schedule | None:
    if text == "manual":
        return Manual()
    if found := _EVERY.fullmatch(text):
        seconds = int(found[1]) * _SECONDS[found[2][0]]
        if not limits.MIN_INTERVAL_SECONDS <= seconds <= limits.MAX_INTERVAL_SECONDS:
            raise BadInput("An interval can be from a minute to ten years.")
        return Recurring(every_seconds=seconds, start=context.now + timedelta(seconds=seconds))
    if found := _CLOCK.fullmatch(text):
        line = f"{int(found[3])} {int(found[2])} * * {_DAYS.get(found[1], '*')}"
        return checked(Recurring(cron=(line,)), now=context.now, zone=context.zone)
    if found := _AT.fullmatch(text):
        try:
            at = datetime.fromisoformat(f"{found[1]}T{found[2]:0>2}{found[3]}{found[4] or ''}".upper())
        except ValueError:
            raise BadInput("There is no such date and time.") from None
        if not limits.FIRST_YEAR < at.year <= limits.LAST_YEAR:
            raise BadInput(f"The year can be from {limits.FIRST_YEAR + 1} to {limits.LAST_YEAR}.")
        return Once(at)
    return None


def _sentence(text: str, context: Context) -> Schedule:
    from app.when.read import read_time

    reading = read_time(text, context)
    if reading.schedule is None:
        raise BadInput(reading.summary)
    return reading.schedule
