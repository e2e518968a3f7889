"""The zone that a calendar means by a name."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache

from app.base.errors import BadInput
from app.base.zones import zone_named

_OFFSET = re.compile(r"\(?(?:UTC|GMT) ?([+-])([01]?\d)(?:[:.]?([0-5]\d))?\)?", re.IGNORECASE)


@cache
def zone_meant(name: str, definition: str = "") -> tzinfo | None:
    """A known name outranks the file's definition, which holds only the rules of the day when it was written."""
    return _iana(name) or _windows(name) or _defined(definition) or _offset(name) or _at_the_end(name)


def _iana(name: str) -> tzinfo | None:
    # GMT+1 is an hour east to those who write it, and an hour west to the zone database.
    with suppress(BadInput):
        return None if _OFFSET.fullmatch(name) else zone_named(name)
    return None


def _windows(name: str) -> tzinfo | None:
    from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

    plain = re.sub(r" \d$", "", name).lower()
    return next((_iana(iana) for windows, iana in WINDOWS_TO_OLSON.items() if windows.lower() == plain), None)


def _defined(definition: str) -> tzinfo | None:
    from icalendar import Timezone

    # A clock that changed more often than yearly would take for ever to follow.
    if not definition or re.search(r"(?i)FREQ=(?!YEARLY)|BY(?:HOUR|MINUTE|SECOND)=\d+,", definition):
        return None
    try:
        zone: tzinfo = Timezone.from_ical(definition).to_tz(lookup_tzid=False)  # type: ignore[attr-defined]
        datetime(2000, 1, 1, tzinfo=zone).astimezone(UTC)
    except Exception:
        # icalendar and dateutil each raise several kinds for a definition that is incomplete.
        return None
    return zone


def _at_the_end(name: str) -> tzinfo | None:
    """As in /mozilla.org/20050126_1/Europe/Berlin, or Outlook's (UTC+01:00) Amsterdam, Berlin, Bern."""
    from zoneinfo import available_timezones

    if "/" in name:
        steps = name.split("/")
        return next(filter(None, (_iana("/".join(steps[-count:])) for count in (3, 2, 1))), None)
    cities = [f"/{city.strip().replace(' ', '_')}" for city in name.rpartition(")")[2].split(",")]
    known = sorted(available_timezones())
    return next((_iana(each) for city in cities for each in known if each.endswith(city)), None)


def _offset(name: str) -> tzinfo | None:
    if not (found := _OFFSET.fullmatch(name)):
        return UTC if name.upper() == "Z" else None
    return timezone(int(f"{found[1]}1") * timedelta(hours=int(found[2]), minutes=int(found[3] or 0)))
