"""Cron lines: what is wrong with one, and when it fires."""

from collections import deque
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from typing import TYPE_CHECKING

from app.base.errors import BadInput
from app.base.zones import instant, wall

if TYPE_CHECKING:
    from cronsim import CronSim

NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_FIELDS = {
    "minute": "0 to 59",
    "hour": "0 to 23",
    "day-of-month": "1 to 31, or L for the last",
    "month": "1 to 12, or JAN to DEC",
    "day-of-week": "0 to 7, or SUN to SAT",
}
_FORM = "Give five fields: minute, hour, day of month, month and day of week, as in 0 9 * * 1-5."
_LONGEST_CLOCK_CHANGE = timedelta(hours=3)


def cron_fields(line: str) -> list[str]:
    return NICKNAMES.get(line.strip().lower(), line).replace("?", "*").split()


def cron_walls(line: str, after: datetime) -> "CronSim":
    """The times on the wall that the line names after `after`, which has no offset."""
    from cronsim import CronSim, CronSimError

    fields = cron_fields(line)
    if len(fields) == 6:
        raise BadInput(f"The cron line {line[:60]!r} has six fields, and nothing repeats by the second.", _FORM)
    if len(fields) != 5:
        raise BadInput(f"The cron line {line[:60]!r} does not have five fields.", _FORM)
    try:
        return CronSim(" ".join(fields), after)
    except (CronSimError, ValueError):
        raise _fault(line, fields, after) from None


def _fault(line: str, fields: list[str], after: datetime) -> BadInput:
    from cronsim import CronSim, CronSimError

    for index, (name, allowed) in enumerate(_FIELDS.items()):
        try:
            CronSim(" ".join(field if at == index else "*" for at, field in enumerate(fields)), after)
        except (CronSimError, ValueError):
            cause = f"The {name} field of the cron line {line[:60]!r} cannot be {fields[index][:20]!r}."
            return BadInput(cause, f"Use {allowed}.")
    cause = f"The cron line {line[:60]!r} never fires: its day-of-month does not exist in its month."
    return BadInput(cause, "Choose a day that the month has, or L for its last.")


def cron_fires(line: str, after: datetime, zone: tzinfo) -> Iterator[datetime]:
    """Instants in order, from about `after` on."""
    # cronsim is given no zone: with one it steps by whole hours, and misses times after Lord Howe's half-hour change.
    shown = min(wall(after, zone), wall(after + _LONGEST_CLOCK_CHANGE, zone) - _LONGEST_CLOCK_CHANGE)
    walls = cron_walls(line, shown)
    if any(field.startswith("*") for field in cron_fields(line)[:2]):
        return _whenever_shown(walls, zone)
    return (instant(moment, zone) for moment in walls)


def _whenever_shown(walls: Iterator[datetime], zone: tzinfo) -> Iterator[datetime]:
    """As in Debian's cron, a wildcard job follows the clock: twice through a repeated hour, never in a skipped one."""
    repeats: deque[datetime] = deque()
    for moment in walls:
        first = moment.replace(tzinfo=zone).astimezone(UTC)
        second = moment.replace(tzinfo=zone, fold=1).astimezone(UTC)
        if second < first:
            continue
        while repeats and repeats[0] < first:
            yield repeats.popleft()
        yield first
        if second > first:
            repeats.append(second)
    yield from repeats
