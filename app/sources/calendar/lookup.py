"""The events of any stretch of time."""

import asyncio
from collections.abc import Mapping

from app.base.database import Database
from app.base.errors import KithError
from app.base.text import quoted
from app.sources.calendar import store
from app.sources.calendar.again import read_again
from app.sources.calendar.pull import covered
from app.sources.calendar.rows import Row, Span
from app.sources.items import Event
from app.sources.refresher import Refresher
from app.sources.source import Source
from app.sources.state import State


async def events_during(database: Database, refresher: Refresher, span: Span, *, anywhere: bool) -> list[Event]:
    """With `anywhere`, a calendar whose stored months do not cover the span is worked out anew."""
    known = await refresher.states()
    calendars = [each for each in refresher.sources.values() if each.kind == "calendar" and each.id in known]
    beyond = [each for each in calendars if anywhere and _is_beyond(known[each.id], span)]
    far = await asyncio.gather(*(_worked_out(database, refresher, each, known, span) for each in beyond))
    anew = {source.id: rows for source, rows in zip(beyond, far, strict=True) if rows is not None}
    named = {each.id: (each, each.name(known[each.id].title)) for each in calendars}
    others = [(source_id, row) for source_id, rows in anew.items() for row in rows]
    return await database.read(
        lambda tx: store.in_order([*(each for each in store.during(tx, span) if each[0] not in anew), *others], named)
    )


def _is_beyond(state: State, span: Span) -> bool:
    kept = covered(state.cursor)
    return kept is not None and not (kept.since <= span.since and span.until <= kept.until)


async def _worked_out(
    database: Database, refresher: Refresher, source: Source, known: Mapping[str, State], span: Span
) -> list[Row] | None:
    """None if only the server could tell, and it does not."""
    view, state = refresher.view(source, span), known[source.id]
    if source.way != "microsoft":
        packed = await database.read(lambda tx: store.packed_copy(tx, source.id))
        try:
            return (await refresher.bounded(source, refresher.readers.read(read_again, packed, view))).rows
        except KithError as error:
            title = f"The calendar {quoted(source.name(state.title))} cannot be listed. {error.title}"
            raise KithError(title, "Ask for fewer days.") from None
    from app.sources.microsoft.calendar import pull_graph_calendar

    if state.refused:
        return None
    try:
        _, read = await refresher.bounded(source, pull_graph_calendar(refresher.attempt(source), view, {}))
    except KithError as error:
        await refresher.note_failure(source, error)
        return None
    return read.rows if read else None
