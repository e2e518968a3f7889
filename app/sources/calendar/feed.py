"""A calendar that is one file on the web."""

import re
from zlib import crc32

from app.base.network import Deadline
from app.sources.calendar.rows import Read, View
from app.sources.web import Login, Response, Server, unexpected

Marks = dict[str, str]
"""What tells the next time whether it has changed."""
LONGEST_LINE = 2**16
_ACCEPT = {"Accept": "text/calendar, */*;q=0.5"}
_STAMP = re.compile(rb"\nDTSTAMP[:;][^\n]*")


class Contents:
    """A checksum of a feed as it streams by.

    Google answers no conditional request, stamps each event with the time of asking, and shuffles them.
    """

    def __init__(self) -> None:
        self._sum = self._running = 0
        self._rest = b""

    def add(self, part: bytes) -> None:
        part = self._rest + part
        cut = max(part.rfind(b"\n"), 0)
        cut = cut if len(part) - cut < LONGEST_LINE else len(part)
        lines, self._rest = _STAMP.sub(b"", part[:cut]), part[cut:]
        first, *others = lines.replace(b"\nEND:VCALENDAR", b"\nBEGIN:VEVENT").split(b"\nBEGIN:VEVENT")
        self._running = crc32(first, self._running)
        for event in others:
            # Squared, or two events could trade their differences unnoticed.
            self._sum, self._running = self._sum + self._running**2, crc32(event)

    def __str__(self) -> str:
        return f"{self._sum:x} {self._running:x} {crc32(self._rest):x}"


def if_unchanged(server: Server, marks: Marks) -> Marks | None:
    """Keeps none of the feed, which would stay in the engine's memory. One that has changed is fetched again."""
    conditions = {"If-None-Match": marks["etag"], "If-Modified-Since": marks["modified"]}
    headers, contents = _ACCEPT | {name: value for name, value in conditions.items() if value}, Contents()
    response = server.ask("GET", server.url, headers, sink=contents.add)
    if response.status == 304:
        return marks
    found = _marks(response, contents)
    return found if found["contents"] == marks["contents"] else None


def read_feed(packed: bytes | None, url: str, login: Login | None, view: View, seconds: int) -> tuple[Marks, Read]:
    """Runs in a child process."""
    from app.sources.calendar.reading import Copy

    server, contents, copy = Server(url, Deadline(seconds), login), Contents(), Copy.unpacked(packed)
    response = server.ask("GET", url, _ACCEPT)
    contents.add(response.body)
    marks = _marks(response, contents)
    copy.put("", response.body, called=f"What {server.host} sent", hiding=url.partition("://")[2])
    copy.keep_only([""])
    return marks, copy.read(view)


def _marks(response: Response, contents: Contents) -> Marks:
    if response.status != 200:
        raise unexpected(response)
    modified = response.headers.get("Last-Modified", "")
    # A date is exact to the second, so it would hide another change within the second in which it was read.
    settled = modified if modified != response.headers.get("Date") else ""
    return {"etag": response.headers.get("ETag", ""), "modified": settled, "contents": str(contents)}
