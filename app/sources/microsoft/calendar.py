"""The user's main Microsoft calendar. Graph works out the instances itself."""

from dataclasses import replace
from datetime import UTC, datetime, time, timedelta, tzinfo

from app.base.children.apart import in_thread
from app.base.errors import KithError
from app.base.text import one_line, quoted
from app.base.zones import instant, zone_from_key
from app.sources.attempt import Attempt, Cursor
from app.sources.calendar.guests import Invited, company_of, seen_by
from app.sources.calendar.links import join_link
from app.sources.calendar.rows import MAX_TEXT, UNTITLED, Read, Row, View, few
from app.sources.digest import digest
from app.sources.items import Part
from app.sources.microsoft.graph import Graph, Json

PAGE = 250
_FIELDS = (
    "id,iCalUId,subject,start,end,isAllDay,isCancelled,showAs,responseStatus,location,bodyPreview,"
    "onlineMeeting,onlineMeetingUrl,attendees,organizer,isOrganizer"
)
_ANSWERS = {"organizer": "organiser", "tentativelyAccepted": "tentative"}
# Graph keeps an all-day event between midnights in UTC, whatever the user's zone.
_MARGIN = timedelta(days=1)


async def pull_graph_calendar(attempt: Attempt, view: View, cursor: Cursor) -> tuple[Cursor, Read | None]:
    since, until = (
        f"{at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" for at in (view.span[0] - _MARGIN, view.span[1] + _MARGIN)
    )
    query = {"startDateTime": since, "endDateTime": until, "$select": _FIELDS, "$top": PAGE}
    rows: dict[str, Row] = {}
    warnings: list[str] = []
    graph = Graph(attempt)
    owner = attempt.cursor.get("owner") if attempt.cursor.get("view") == cursor.get("view") else None
    async for page in graph.pages("me/calendarView", query):
        if owner is None and any(each.get("attendees") for each in page):
            owner = await _owner(graph)
        rows |= await in_thread(_rows, page, replace(view, addresses=view.addresses | {owner or ""}), warnings)
    cursor = cursor | {"rows": digest(*sorted(rows.values()), warnings), "owner": owner}
    return cursor, None if cursor == attempt.cursor else Read(list(rows.values()), "", len(rows), few(warnings))


async def _owner(graph: Graph) -> str:
    """The calendar is of use without it."""
    try:
        calendar = await graph.get("me/calendar", {"$select": "owner"})
    except KithError:
        return ""
    return str((calendar.get("owner") or {}).get("address") or "").lower()


def _rows(page: list[Json], view: View, warnings: list[str]) -> dict[str, Row]:
    zone, rows = zone_from_key(view.zone), {}
    since, until = (each.timestamp() for each in view.span)
    for event in page:
        if event.get("isCancelled") or (event.get("responseStatus") or {}).get("response") == "declined":
            continue
        try:
            row = _row(event, zone, view.addresses)
        except (KeyError, TypeError, ValueError, OverflowError):
            warnings.append(f"{quoted(event.get('subject') or UNTITLED)} was left out: its times cannot be read.")
        else:
            if row.starts < until and (row.ends > since or row.starts >= since):
                rows[row.key] = row
    return rows


def _row(event: Json, zone: tzinfo, own: frozenset[str]) -> Row:
    start, end = (datetime.fromisoformat(event[name]["dateTime"]).replace(tzinfo=UTC) for name in ("start", "end"))
    day = None
    if event.get("isAllDay"):
        # The nearest midnight, for one that was saved in its organiser's zone.
        day, last = ((at + timedelta(hours=12)).date() for at in (start, end))
        start, end = (instant(datetime.combine(each, time()), zone) for each in (day, max(last, day + timedelta(1))))
    location = (event.get("location") or {}).get("displayName") or ""
    conference = (event.get("onlineMeeting") or {}).get("joinUrl") or event.get("onlineMeetingUrl") or ""
    guests, part = _guests(event, own)
    return Row(
        key=digest(event.get("iCalUId") or event["id"]),
        starts=int(start.timestamp()),
        ends=int(max(start, end).timestamp()),
        day=day.isoformat() if day else None,
        title=one_line(event.get("subject") or "", width=MAX_TEXT) or UNTITLED,
        location=one_line(location, width=MAX_TEXT),
        link=join_link(conference=conference, location=location, notes=event.get("bodyPreview") or ""),
        free=event.get("showAs") in ("free", "workingElsewhere"),
        guests=guests,
        part=part,
    )


def _guests(event: Json, own: frozenset[str]) -> tuple[str, Part]:
    """Graph gives the user's own answer beside the list, and on an invitation not in it."""
    organiser = _invited(event.get("organizer") or {})._replace(answer="organiser")
    company = company_of([organiser, *map(_invited, event.get("attendees") or ())])
    listed = {each.address for each in company.people}
    answer = _answer(event.get("responseStatus"))
    mine = event.get("isOrganizer") or answer == "organiser"
    own = own | {organiser.address.lower()} if mine else own
    if own.isdisjoint(listed) and len(asked := listed - {organiser.address.lower()}) == 1:
        own |= asked
    guests, part = seen_by(company, own)
    if part == "crowd" or not listed:
        return guests, part
    if own.isdisjoint(listed) and not mine:
        return guests, "unknown"
    return guests, "joined" if mine or answer in ("accepted", "tentative") else "invited"


def _invited(attendee: Json) -> Invited:
    who = attendee.get("emailAddress") or {}
    kind = "resource" if attendee.get("type") == "resource" else "individual"
    return Invited(who.get("address") or "", who.get("name") or "", kind, _answer(attendee.get("status")))


def _answer(status: Json | None) -> str:
    said = (status or {}).get("response") or ""
    return _ANSWERS.get(said, said)
