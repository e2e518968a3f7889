"""Another scheduler's cron line as lines that fire at the same times in Kith."""

import re

from app.base.errors import BadInput
from app.when.cron import cron_fields

MAX_LENGTH = 1000
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_SCALES = ((0, 59, ()), (0, 23, ()), (1, 31, ()), (1, 12, _MONTHS), (0, 6, _WEEKDAYS))


def cron_lines(line: str, *, seconds_first: bool) -> tuple[str, ...]:
    """OpenClaw's library puts the seconds first, and that of Hermes and nanobot after the day of the week."""
    if len(line) > MAX_LENGTH:
        raise BadInput(f"Its cron line is over {MAX_LENGTH:,} characters long.")
    fields = cron_fields(line)
    if len(fields) == 7 and fields.pop() != "*":
        raise BadInput(f"Its cron line {line[:60]!r} names years, which a cron line cannot here.", "Add it as a rule.")
    if len(fields) == 6 and not re.fullmatch("0+", fields.pop(0 if seconds_first else 5)):
        cause = f"Its cron line {line[:60]!r} fires at seconds other than 0, and Kith's fire on the minute."
        raise BadInput(cause, f"Add it again as {' '.join(fields)!r} if that will do.")
    if len(fields) != 5:
        return (line,)
    fields = [_forwards(field, *scale) for field, scale in zip(fields, _SCALES, strict=True)]
    fields[4] = re.sub(r"\bL(\d)\b", r"\1L", fields[4], flags=re.IGNORECASE)
    minute, hour, day, month, weekday = fields
    if re.search("[#Ll]", weekday) and day != "*" and not seconds_first:
        raise BadInput(f"Its cron line {line[:60]!r} wants a date that is also the nth weekday.", "Add it as a rule.")
    if day == "*" or weekday == "*" or not (day.startswith("*") or weekday.startswith("*")):
        return (" ".join(fields),)
    # Both libraries fire on either field's days. Cron does so only if neither begins with a star.
    return f"{minute} {hour} {day} {month} *", f"{minute} {hour} * {month} {weekday}"


def _forwards(field: str, low: int, high: int, names: tuple[str, ...]) -> str:
    """A range that runs past the end, such as sat-sun or 22-2, becomes two."""
    numbers = {str(each): each for each in range(low, high + 1)} | {name: low + at for at, name in enumerate(names)}

    def split(part: str) -> str:
        first, last = (numbers.get(end.lower().lstrip("0") or end) for end in part.partition("-")[::2])
        return f"{first}-{high},{low}-{last}" if first is not None and last is not None and first > last else part

    return ",".join(map(split, field.split(",")))
