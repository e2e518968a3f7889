"""Time zones: finding them, and turning a time on the wall into an instant."""

import os
import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from app.base.errors import BadInput


def zone_named(name: str) -> tzinfo:
    """The IANA zone of that name, in any letter case. `str()` of the result is its name."""
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        if spelled := _spellings().get(name.strip().lower().replace(" ", "_")):
            return ZoneInfo(spelled)
    raise BadInput(f"There is no time zone named {name[:60]!r}.", "Use a name such as Europe/Berlin or UTC.")


@cache
def _spellings() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


def machine_zone() -> tzinfo:
    """The zone that `TZ` or else the system names at this moment."""
    named = os.environ.get("TZ", "").removeprefix(":")
    if named and not named.startswith("/"):
        return zone_from_key(named)
    if sys.platform == "win32":
        import tzlocal

        return tzlocal.reload_localzone()
    return _zone_in_file(Path(named or "/etc/localtime"))


def _zone_in_file(path: Path) -> tzinfo:
    """Goes by the file alone, as the C library does. tzlocal raises when a stale /etc/timezone disagrees with it."""
    _, linked, name = path.resolve().as_posix().rpartition("/zoneinfo/")
    with suppress(BadInput):
        if linked:
            return zone_named(name.removeprefix("posix/"))
    # A copy has no name. Its last line is the rule now in force, which tells it from another zone just as well.
    with suppress(OSError, ValueError, IndexError, BadInput):
        return zone_from_key(path.read_bytes().splitlines()[-1].decode("ascii"))
    return zone_named("UTC")


@cache
def zone_from_key(key: str) -> tzinfo:
    """A zone by its IANA name or by a POSIX rule such as `CET-1CEST,M3.5.0,M10.5.0/3`, as `TZ` may hold either."""
    try:
        return zone_named(key)
    except BadInput as unknown:
        try:
            return _posix_zone(key)
        except ValueError:
            raise unknown from None


def _posix_zone(rule: str) -> tzinfo:
    # zoneinfo reads a POSIX rule only as the footer of a zone file, so it gets a file with nothing else in it.
    import io
    import struct

    block = struct.pack(">4sc15x6l", b"TZif", b"2", 0, 0, 0, 0, 1, 1) + struct.pack(">lbb", 0, 0, 0) + b"\0"
    return ZoneInfo.from_file(io.BytesIO(block + block + f"\n{rule}\n".encode()), key=rule)


def instant(moment: datetime, zone: tzinfo) -> datetime:
    """The instant, in UTC, that `moment` names. One without an offset is a time on the wall in `zone`.

    A wall time that a clock change repeats is its first occurrence. One that it skips is the end of the gap.
    """
    if moment.tzinfo is not None:
        return moment.astimezone(UTC)
    first = moment.replace(tzinfo=zone, fold=0).astimezone(UTC)
    second = moment.replace(tzinfo=zone, fold=1).astimezone(UTC)
    return first if first <= second else _end_of_gap(second, first, zone)


def _end_of_gap(before: datetime, after: datetime, zone: tzinfo) -> datetime:
    before, after = before.replace(microsecond=0), after.replace(microsecond=0)
    offset_before = before.astimezone(zone).utcoffset()
    while (seconds := (after - before) // timedelta(seconds=1)) > 1:
        middle = before + timedelta(seconds=seconds // 2)
        if middle.astimezone(zone).utcoffset() == offset_before:
            before = middle
        else:
            after = middle
    return after


def wall(moment: datetime, zone: tzinfo) -> datetime:
    """What a clock on the wall in `zone` shows at `moment`. One without an offset is that already."""
    return moment if moment.tzinfo is None else moment.astimezone(zone).replace(tzinfo=None, fold=0)


def iso(moment: datetime, zone: tzinfo) -> str:
    """ISO 8601 with the zone's offset, and with milliseconds where there are any."""
    return moment.astimezone(zone).isoformat(timespec="milliseconds" if moment.microsecond >= 1000 else "seconds")
