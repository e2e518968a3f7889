"""Bringing one calendar up to date. Only a calendar that has changed costs a child process."""

from collections.abc import Awaitable, Callable
from dataclasses import asdict
from datetime import UTC, datetime, timedelta

from app import VERSION
from app.base.children.apart import in_thread
from app.base.errors import KithError
from app.base.sections.sources import Calendar
from app.sources.address import Address, address_in
from app.sources.attempt import Attempt, Cursor
from app.sources.calendar.again import read_again
from app.sources.calendar.rows import Read, Span, View
from app.sources.digest import digest
from app.sources.errors import NotACalendar

KEPT_BEFORE = timedelta(days=7)
KEPT_AHEAD = timedelta(days=93)
RENEWED_BELOW = timedelta(days=63)

Packed = Callable[[], Awaitable[bytes | None]]
Pulled = tuple[Cursor, Read | None]
"""With no reading if nothing has changed."""


def covered(cursor: Cursor) -> Span | None:
    """The stretch of time whose instances are stored."""
    return Span(*(datetime.fromtimestamp(each, UTC) for each in cursor["span"])) if "span" in cursor else None


def span_to_keep(cursor: Cursor, now: datetime) -> Span:
    span = covered(cursor)
    if span and span.since <= now - timedelta(days=1) and span.until >= now + RENEWED_BELOW:
        return span
    return Span(now.replace(microsecond=0) - KEPT_BEFORE, now.replace(microsecond=0) + KEPT_AHEAD)


def seen_through(view: View) -> Cursor:
    span = [int(each.timestamp()) for each in view.span]
    return {"span": span, "view": digest(VERSION, span, view.zone, sorted(view.addresses))}


async def pull_calendar(attempt: Attempt, view: View, packed: Packed) -> Pulled:
    if attempt.source.way == "microsoft":
        from app.sources.microsoft.calendar import pull_graph_calendar

        return await pull_graph_calendar(attempt, view, seen_through(view))
    cursor, read = await (_files if attempt.source.way == "file" else _web)(attempt, view, packed)
    if read is None and attempt.cursor.get("view") != seen_through(view)["view"]:
        read = await attempt.readers.read(read_again, await packed(), view)
    return cursor | seen_through(view), read


async def _files(attempt: Attempt, view: View, packed: Packed) -> Pulled:
    from app.sources.calendar.files import read_files, stamps_in

    stamps = await in_thread(stamps_in, path := attempt.source.where)
    cursor = {"files": digest(sorted(stamps.items()))}
    if cursor["files"] == attempt.cursor.get("files"):
        return cursor, None
    return cursor, await attempt.readers.read(read_files, await packed(), path, stamps, view)


async def _web(attempt: Attempt, view: View, packed: Packed) -> Pulled:
    """An address does not say whether it is a feed or CalDAV, so the likelier is tried first and the answer kept."""
    source = attempt.source
    assert isinstance(source.entry, Calendar)
    written = await attempt.needed(name, "address") if (name := source.address_secret) else source.entry.source
    if not (address := address_in(written)):
        raise KithError(f"The secret {name} is not a web address.", "Set it to one that starts with https://.")
    if user := source.entry.user or address.user:
        address = Address(address.url, address.host, user, address.password or await attempt.needed(source.secret))
    known = attempt.cursor if attempt.cursor.get("address") == (mark := digest(address.url)) else {}
    if "feed" in known or "caldav" in known:
        ways = [_feed if "feed" in known else _caldav]
    else:
        ways = [_caldav, _feed] if user and not address.url.endswith(".ics") else [_feed, _caldav]
    try:
        cursor, read = await ways[0](attempt, address, known, view, packed)
    except NotACalendar as first:
        try:
            if len(ways) == 1:
                raise
            cursor, read = await ways[1](attempt, address, known, view, packed)
        except NotACalendar:
            raise first from None
    return cursor | {"address": mark}, read


async def _feed(attempt: Attempt, address: Address, known: Cursor, view: View, packed: Packed) -> Pulled:
    from app.sources.calendar.feed import if_unchanged, read_feed
    from app.sources.web import Server, login_of

    server = Server(address.url, attempt.deadline(), login := login_of(address))
    if "feed" in known and (marks := await in_thread(if_unchanged, server, known["feed"])):
        return {"feed": marks}, None
    seconds = attempt.source.entry.timeout_seconds
    marks, read = await attempt.readers.read(read_feed, await packed(), address.url, login, view, seconds)
    return {"feed": marks}, read


async def _caldav(attempt: Attempt, address: Address, known: Cursor, view: View, packed: Packed) -> Pulled:
    from app.sources.calendar.caldav import Found, look, read_caldav
    from app.sources.web import Server, login_of

    server = Server(address.url, attempt.deadline(), login := login_of(address))
    found, listed = await in_thread(look, server, Found(**known["caldav"]) if "caldav" in known else None)
    cursor = {"caldav": asdict(found), "stamps": digest(listed)}
    if cursor["stamps"] == known.get("stamps"):
        return cursor, None
    seconds = attempt.source.entry.timeout_seconds
    return cursor, await attempt.readers.read(
        read_caldav, await packed(), address.url, login, found, listed, view, seconds
    )
