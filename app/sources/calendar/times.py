"""The times and lengths in an entry. What cannot be read raises `ValueError`, with words for the user."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple

from app.base.text import quoted
from app.sources.calendar.document import Document, Written
from app.sources.calendar.zones import zone_meant

_LENGTH = re.compile(r"\+?P(?:(\d+)W)?(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?")
_MOMENT = re.compile(r"(\d{8}|\d{4}-\d\d-\d\d)(?:Z|(T[\d:.]{4,15}(?:Z|[+-][\d:]{2,5})?))?")


class Moment(NamedTuple):
    wall: datetime
    zone: tzinfo | None
    """None for a date, and for a time that is the same on every wall."""
    is_date: bool = False

    def instant(self, otherwise: tzinfo) -> datetime:
        return self.wall.replace(tzinfo=self.zone or otherwise).astimezone(UTC)

    def on_the_wall(self, zone: tzinfo) -> datetime:
        if self.zone is None or self.zone is zone:
            return self.wall
        return self.instant(zone).astimezone(zone).replace(tzinfo=None)


class Length(NamedTuple):
    days: int = 0
    """On the wall, so that one is 23 hours when the clocks go forward."""
    elapsed: timedelta = timedelta()


@dataclass(slots=True)
class Times:
    """Reads those of one document."""

    document: Document
    unknown_zones: set[str] = field(default_factory=set)

    @property
    def own_zone(self) -> tzinfo | None:
        """The one that Google names for the whole calendar."""
        return zone_meant(self.document.zone) if self.document.zone else None

    def moment(self, written: Written) -> Moment:
        try:
            if not (found := _MOMENT.fullmatch(written.value)):
                raise ValueError
            at = datetime.fromisoformat(found[1] + (found[2] or ""))
        except ValueError:
            raise ValueError(f"{quoted(written.value)} is not a date") from None
        if not found[2]:
            return Moment(at, None, is_date=True)
        return Moment(at.replace(tzinfo=None, microsecond=0), at.tzinfo or self._zone(written.zone))

    def listed(self, lines: list[Written]) -> list[tuple[Moment, Moment | Length | None]]:
        """Each time of these lines, with its end if it is a period."""
        found: list[tuple[Moment, Moment | Length | None]] = []
        for line in lines:
            for value in filter(None, line.value.split(",")):
                start, _, end = value.partition("/")
                ending = length(end) if "P" in end else self.moment(Written(end, line.zone)) if end else None
                found.append((self.moment(Written(start, line.zone)), ending))
        return found

    def _zone(self, name: str) -> tzinfo | None:
        if not name:
            return None
        if not (zone := zone_meant(name, self.document.zones.get(name, ""))):
            self.unknown_zones.add(name)
        return zone


def length(text: str) -> Length:
    if text.startswith("-"):
        return Length()
    if not (found := _LENGTH.fullmatch(text)):
        raise ValueError(f"{quoted(text)} is not a length of time")
    weeks, days, hours, minutes, seconds = (int(each or 0) for each in found.groups())
    return Length(7 * weeks + days, timedelta(hours=hours, minutes=minutes, seconds=seconds))
