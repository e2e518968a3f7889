"""The limits in the manual are the ones in force."""

import re
from pathlib import Path

import pytest

from app.base.errors import KithError
from app.base.sections import sources as settings
from app.base.text import MEGABYTE
from app.sources import web
from app.sources.calendar import caldav, files, reading, rows, series
from app.sources.mail import headers, imap, listing
from app.sources.microsoft import graph
from tests.support.calendars import event, with_file


def test_the_manual_states_the_limits_in_force():
    page = (Path(__file__).parents[2] / "docs" / "accounts.md").read_text("utf-8")
    table = page.partition("## Limits")[2].partition("\n## ")[0]
    assert (web.MAX_BYTES, headers.MAX_TEXT) == (files.MAX_BYTES, rows.MAX_TEXT)
    assert [int(each.replace(",", "")) for each in re.findall(r"\| ([\d,]+)", table)] == [
        settings.Account().timeout_seconds,
        files.MAX_BYTES // MEGABYTE,
        imap.MAX_BYTES // MEGABYTE,
        files.MAX_FILES,
        files.MAX_DEPTH,
        caldav.MAX_CALENDARS,
        caldav.MAX_ENTRIES,
        reading.MAX_INSTANCES,
        series.MAX_A_DAY,
        rows.MAX_WARNINGS,
        rows.MAX_TEXT,
        listing.KEPT,
        graph.MAX_PAGES,
        settings.MAX_ADDRESSES,
    ]


async def test_too_large_a_file_and_too_long_a_range_are_refused(kith, children, monkeypatch):
    path = await with_file(kith, event("Daily", "20270301T100000", "RRULE:FREQ=DAILY"))
    monkeypatch.setattr(reading, "MAX_INSTANCES", 200)
    with pytest.raises(KithError, match=r"“work” cannot be listed.*Ask for fewer days"):
        await kith.engine.agenda.days(days=400)

    with path.open("ab") as file:
        file.truncate(files.MAX_BYTES + 1)
    [standing] = await kith.engine.sources.try_again()
    assert standing.failure == "work.ics is larger than the limit of 32 MB."
