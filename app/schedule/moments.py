"""Dates and times as scripts write them: ISO 8601."""

import re
from datetime import date, datetime, time, tzinfo

from app.base.errors import BadInput
from app.base.text import one_line
from app.base.zones import instant
from app.when.limits import FIRST_YEAR, LAST_YEAR

_DAY = re.compile(r"\d{4}-\d\d-\d\d|\d{8}")


def day_or_moment(value: object) -> date | datetime:
    """To the millisecond. Raises `ValueError`, as a validator must."""
    text = value.strip().upper() if isinstance(value, str) else ""
    try:
        read = date.fromisoformat(text) if _DAY.fullmatch(text) else datetime.fromisoformat(text)
    except ValueError as error:
        cause = "write it like 2027-03-01T09:00" if "isoformat" in str(error) else error
        raise ValueError(f"{one_line(repr(value), width=40)} is not a time: {cause}.") from None
    if not FIRST_YEAR <= read.year <= LAST_YEAR:
        raise ValueError(f"The year must be from {FIRST_YEAR} to {LAST_YEAR}.")
    return read.replace(microsecond=read.microsecond // 1000 * 1000) if isinstance(read, datetime) else read


def on_day(value: date | datetime, at: time) -> datetime:
    return value if isinstance(value, datetime) else datetime.combine(value, at)


def moment_from(text: str, zone: tzinfo) -> datetime:
    try:
        return instant(on_day(day_or_moment(text), time.min), zone)
    except ValueError as error:
        raise BadInput(str(error)) from None
