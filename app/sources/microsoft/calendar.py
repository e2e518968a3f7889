"""The user's main Microsoft calendar. Graph works out the instances itself."""

from datetime import UTC, datetime, time, timedelta, tzinfo

from app.base.children.apart import in_thread
from app.base.text import one_line, quoted
from app.base.zones import instant, zone_from_key
from app.sources.attempt import Attempt, Cursor
from app.sources.calendar.links import join_link
from app.sources.calendar.rows import MAX_TEXT, UNTITLED, Read, Row, View, few
from app.sources.digest import digest
from app.sources.microsoft.graph import Graph, Json

PAGE = 250
_FIELDS = (
    "id,iCalUId,subject,start,end,isAllDay,isCancelled,showAs,responseStatus,location,bodyPreview,"
    "onlineMeeting,onlineMeetingUrl"
)
# Graph keeps an all-day event between midnights in UTC, whatever the user's zone.
_MARGIN = timedelta(days=1)


async def pull_graph_calendar(attempt: Attempt, view: View, cursor: Cursor) -> tuple[Cursor, Read | None]:
    since, until = (
        f"{at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" for at in (view.span[0] - _MARGIN, view.span[1] + _MARGIN)
    )
    query = {"startDateTime": since, "endDateTime": until, "$select": _FIELDS, "$top": PAGE}
    rows: dict[str, Row] = {}
    warnings: list[str] = []
    async for page in Graph(attempt).pages("me/calendarView", query):
        rows |= await in_thread(_rows, page, view, warnings)
    cursor = cursor | {"rows": digest(*sorted(rows.values()), warnings)}
    return cursor, None if cursor == attempt.cursor else Read(list(rows.values()), "", len(rows), few(warnings))


def _rows(page: list[Json], view: View, warnings: list[str]) -> dict[str, Row]:
    zone, rows = zone_from_key(view.zone), {}
    since, until = (each.timestamp() for each in view.span)
    for event in page:
        if event.get("isCancelled") or (event.get("responseStatus") or {}).get("response") == "declined":
            continue
        try:
            row = _row(event, zone)
        except (KeyError, TypeError, ValueError, OverflowError):
            warnings.append(f"{quoted(event.get('subject') or UNTITLED)} was left out: its times cannot be read.")
        else:
            if row.starts < until and (row.ends > since or row.starts >= since):
                rows[row.key] = row
    return rows


def _row(event: Json, zone: tzinfo) -> Row:
    start, end = (datetime.fromisoformat(event[name]["dateTime"]).replace(tzinfo=UTC) for name in ("start", "end"))
    day = None
    if event.get("isAllDay"):
        # The nearest midnight, for one that was saved in its organiser's zone.
        day, last = ((at + timedelta(hours=12)).date() for at in (start, end))
        start, end = (instant(datetime.combine(each, time()), zone) for each in (day, max(last, day + timedelta(1))))
    location = (event.get("location") or {}).get("displayName") or ""
    conference = (event.get("onlineMeeting") or {}).get("joinUrl") or event.get("onlineMeetingUrl") or ""
    return Row(
        key=digest(event.get("iCalUId") or event["id"]),
        starts=int(start.timestamp()),
        ends=int(max(start, end).timestamp()),
        day=day.isoformat() if day else None,
        title=one_line(event.get("subject") or "", width=MAX_TEXT) or UNTITLED,
        location=one_line(location, width=MAX_TEXT),
        link=join_link(conference=conference, location=location, notes=event.get("bodyPreview") or ""),
        free=event.get("showAs") in ("free", "workingElsewhere"),
    )
