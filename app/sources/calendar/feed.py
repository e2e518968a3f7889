"""A calendar that is one file on the web."""

import re
from dataclasses import dataclass
from hashlib import sha256
from itertools import pairwise
from zlib import crc32

from app.sources.web import Server, unexpected

_EVENT = re.compile(rb"BEGIN:VEVENT|END:VCALENDAR")
_STAMP = re.compile(rb"DTSTAMP[:;][^\n]*")


@dataclass(frozen=True, slots=True)
class Fetched:
    marks: dict[str, str]
    """What tells the next time whether it has changed."""
    body: bytes | None
    """None if it has not."""


def fetch_feed(server: Server, marks: dict[str, str]) -> Fetched:
    conditions = {"If-None-Match": marks.get("etag"), "If-Modified-Since": marks.get("modified")}
    headers = {"Accept": "text/calendar, */*;q=0.5"} | {name: value for name, value in conditions.items() if value}
    response = server.ask("GET", server.url, headers)
    if response.status == 304 and marks:
        return Fetched(marks, None)
    if response.status != 200:
        raise unexpected(response)
    contents, modified = _contents(response.body), response.headers.get("Last-Modified", "")
    # A date is exact to the second, so it would hide another change within the second in which it was read.
    settled = modified if modified != response.headers.get("Date") else ""
    new = {"etag": response.headers.get("ETag", ""), "modified": settled, "contents": contents}
    return Fetched(new, None if contents == marks.get("contents") else response.body)


def _contents(body: bytes) -> str:
    """Google answers no conditional request, stamps each event with the time of asking, and shuffles them."""
    cuts = [0, *(found.start() for found in _EVENT.finditer(body)), len(body)]
    parts = sorted(crc32(_STAMP.sub(b"", body[start:end])) for start, end in pairwise(cuts))
    return sha256(str(parts).encode()).hexdigest()
