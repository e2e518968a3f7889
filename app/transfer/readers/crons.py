"""Another scheduler's cron line as lines that fire at the same times in Kith."""

import re

from app.base.errors import BadInput
from app.when.cron import cron_fields

MAX_LENGTH = 1000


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
    minute, hour, day, month, weekday = fields
    if day == "*" or weekday == "*" or not (day.startswith("*") or weekday.startswith("*")):
        return (" ".join(fields),)
    # Both libraries fire on either field's days. Cron does so only if neither begins with a star.
    return f"{minute} {hour} {day} {month} *", f"{minute} {hour} * {month} {weekday}"
