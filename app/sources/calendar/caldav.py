"""CalDAV: finding the calendars from any address of a server, and fetching the entries that have changed."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import unquote, urljoin, urlsplit
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.sax.saxutils import escape

from app.base.errors import KithError
from app.base.network import Deadline
from app.base.text import one_line
from app.sources.calendar.rows import Read, View
from app.sources.digest import digest
from app.sources.errors import NotACalendar
from app.sources.web import Login, Server, unexpected

AT_ONCE = 200
MAX_CALENDARS = 100
MAX_ENTRIES = 50_000
_SPACES = {"d": "DAV:", "c": "urn:ietf:params:xml:ns:caldav", "s": "http://calendarserver.org/ns/"}
_DECLARED = " ".join(f'xmlns:{prefix}="{space}"' for prefix, space in _SPACES.items())
_ABOUT = "d:resourcetype d:displayname d:sync-token s:getctag c:supported-calendar-component-set"
_WAY_ON = "d:resourcetype d:current-user-principal c:calendar-home-set c:calendar-user-address-set"


@dataclass(frozen=True, slots=True)
class Collection:
    url: str
    title: str
    stamp: str
    """Changes whenever an entry does."""


@dataclass(frozen=True, slots=True)
class Found:
    """It is stored, so it never holds the address that the user gave."""

    home: str | None
    """What holds the user's calendars: "" if that address does, and None if it is one calendar."""
    addresses: list[str]


def look(server: Server, found: Found | None) -> tuple[Found, list[Collection]]:
    """Raises `NotACalendar` if the server speaks no CalDAV."""
    # The account may have moved since it was found.
    with suppress(NotACalendar):
        if found:
            return found, _collections(server, found)
    found = _discover(server)
    return found, _collections(server, found)


def _discover(server: Server) -> Found:
    for start in (server.url, urljoin(server.url, "/.well-known/caldav")):
        try:
            url, own = _about(server, start)
        except NotACalendar:
            if urlsplit(server.url).path.strip("/"):
                raise
            continue
        single, principal = _is_calendar(own), _link(url, own, "d:current-user-principal")
        try:
            base, user = _about(server, principal) if principal else (url, own)
        except NotACalendar:
            base, user = url, own
        listed = user.findall(".//c:calendar-user-address-set/d:href", _SPACES)
        addresses = [unquote(each.text)[7:] for each in listed if each.text and each.text.lower().startswith("mailto:")]
        if single:
            return Found(None, addresses)
        if home := _link(base, user, "c:calendar-home-set"):
            return Found("" if home == server.url else home, addresses)
    raise NotACalendar(f"{server.host} offers no calendar at that address.", "Check the address and the user.")


def _collections(server: Server, found: Found) -> list[Collection]:
    """One request, unless the server gives its calendars neither a ctag nor a sync token."""
    listed = []
    for url, about in _propfind(server, found.home or server.url, _ABOUT, depth=0 if found.home is None else 1):
        kinds = [each.get("name") for each in about.iterfind(".//c:comp", _SPACES)]
        if _is_calendar(about) and (not kinds or "VEVENT" in kinds):
            stamp = _text(about, "s:getctag") + _text(about, "d:sync-token") or digest(
                sorted(_etags(server, url).items())
            )
            listed.append(Collection(url, one_line(_text(about, "d:displayname"), width=64), stamp))
    if not listed:
        raise KithError(f"{server.host} has no calendar for that user.", "Make one there, or check the address.")
    if len(listed) > MAX_CALENDARS:
        raise KithError(f"There are more than {MAX_CALENDARS} calendars.", "Give the address of the one that you want.")
    return sorted(listed, key=lambda each: each.url)


def read_caldav(
    packed: bytes | None,
    url: str,
    login: Login | None,
    found: Found,
    listed: list[Collection],
    view: View,
    seconds: int,
) -> Read:
    """Runs in a child process."""
    from app.sources.calendar.reading import Copy

    server, copy = Server(url, Deadline(seconds), login), Copy.unpacked(packed)
    etags: dict[str, str] = {}
    for collection in listed:
        etags |= (own := _etags(server, collection.url))
        if len(etags) > MAX_ENTRIES:
            raise KithError(f"It has more than the limit of {MAX_ENTRIES:,} entries.")
        changed = [path for path, etag in own.items() if not etag or copy.stamps.get(_name(path)) != etag]
        for start in range(0, len(changed), AT_ONCE):
            wanted = {_name(path): own[path] for path in changed[start : start + AT_ONCE]}
            for name, text in _entries(server, collection.url, changed[start : start + AT_ONCE]):
                try:
                    copy.put(name, text.encode(), called="An entry")
                except NotACalendar as error:
                    copy.problems[name] = error.title
                copy.stamps[name] = wanted.get(name, "")
    copy.keep_only(map(_name, etags))
    copy.title, copy.addresses = listed[0].title if len(listed) == 1 else server.host, found.addresses
    return copy.read(view)


def _name(path: str) -> str:
    """A path may hold a token."""
    return digest(unquote(path))


def _etags(server: Server, url: str) -> dict[str, str]:
    return {
        urlsplit(each).path: _text(about, "d:getetag")
        for each, about in _propfind(server, url, "d:getetag d:resourcetype", depth=1)
        if about.find(".//d:collection", _SPACES) is None
    }


def _entries(server: Server, url: str, paths: list[str]) -> Iterator[tuple[str, str]]:
    wanted = "".join(f"<d:href>{escape(path)}</d:href>" for path in paths)
    body = f"<c:calendar-multiget {_DECLARED}><d:prop><c:calendar-data/></d:prop>{wanted}</c:calendar-multiget>"
    for each, about in _ask(server, "REPORT", url, body, depth=1):
        yield _name(urlsplit(each).path), _text(about, "c:calendar-data")


def _about(server: Server, url: str) -> tuple[str, Element]:
    return next(iter(_propfind(server, url, _WAY_ON, depth=0)), (url, Element("nothing")))


def _propfind(server: Server, url: str, names: str, *, depth: int) -> list[tuple[str, Element]]:
    wanted = "".join(f"<{name}/>" for name in names.split())
    return _ask(server, "PROPFIND", url, f"<d:propfind {_DECLARED}><d:prop>{wanted}</d:prop></d:propfind>", depth=depth)


def _ask(server: Server, method: str, url: str, body: str, *, depth: int) -> list[tuple[str, Element]]:
    headers = {"Depth": str(depth), "Content-Type": "application/xml; charset=utf-8"}
    response = server.ask(method, url, headers, f'<?xml version="1.0" encoding="utf-8"?>{body}'.encode())
    if response.status != 207:
        raise unexpected(response)
    # Servers pass on the control characters in an entry, which XML forbids.
    text = response.body.translate(None, bytes(set(range(32)) - {9, 10, 13}))
    try:
        if b"<!DOCTYPE" in text[: text.find(b"multistatus")]:
            raise ParseError
        answers = fromstring(text).findall("d:response", _SPACES)
    except ParseError:
        raise KithError(f"The answer of {server.host} is not CalDAV.", "Check the address.") from None
    return [(urljoin(response.url, each.findtext("d:href", "", _SPACES).strip()), each) for each in answers]


def _is_calendar(about: Element) -> bool:
    return about.find(".//d:resourcetype/c:calendar", _SPACES) is not None


def _text(about: Element, name: str) -> str:
    return about.findtext(f".//{name}", "", _SPACES).strip()


def _link(base: str, about: Element, name: str) -> str | None:
    return urljoin(base, path) if (path := _text(about, f"{name}/d:href")) else None
