"""The limits in the manual are the ones in force."""

import asyncio
import re
from datetime import timedelta
from pathlib import Path

import pytest

from app.base.children import apart
from app.base.errors import KithError
from app.base.sections import sources as settings
from app.base.text import MEGABYTE
from app.sources import readers, web
from app.sources.calendar import caldav, files, reading, rows, series
from app.sources.mail import headers, imap, listing
from app.sources.microsoft import graph
from tests.support.calendars import calendar, event, set_up, with_file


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
        readers.AT_A_TIME,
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


async def test_many_changed_calendars_are_read_three_at_a_time(kith, children, monkeypatch):
    running, at_once, run, full = [], [], apart.run_process, asyncio.Event()

    async def counted(command, **options):
        running.append(command)
        at_once.append(len(running))
        if len(running) == readers.AT_A_TIME:
            full.set()
        await full.wait()
        try:
            return await run(command, **options)
        finally:
            running.pop()

    monkeypatch.setattr(apart, "run_process", counted)
    paths = [kith.home.data / f"team{number}.ics" for number in range(8)]
    for path in paths:
        path.write_text(calendar(event(path.stem, "20270301T100000")), encoding="utf-8", newline="")
    sources = await set_up(kith, calendars=[{"source": str(path)} for path in paths])

    assert max(at_once) == readers.AT_A_TIME
    assert len(await sources.events(now := kith.clock.now(), now + timedelta(days=1))) == len(paths)


async def test_the_wait_for_a_reader_is_not_counted_against_a_calendar(monkeypatch):
    queue, release, loop = readers.Readers(), asyncio.Event(), asyncio.get_running_loop()
    monkeypatch.setattr(readers, "in_child", lambda job: job())

    async def last_in_line():
        async with readers.time_limit(60):
            return await queue.read(release.wait)

    reads = [asyncio.create_task(queue.read(release.wait)) for _ in range(readers.AT_A_TIME)]
    reads.append(asyncio.create_task(last_in_line()))
    await asyncio.sleep(0)
    monkeypatch.setattr(loop, "time", lambda time=loop.time: time() + 120)
    release.set()

    assert all(await asyncio.gather(*reads))
