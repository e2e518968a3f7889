"""Calendar files in the running engine, and the agenda."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from app.base.events import Changed
from app.sources.items import Refreshed
from tests.support.calendars import calendar, event, set_up, with_file
from tests.support.virtual import once

pytestmark = pytest.mark.usefixtures("children")
STANDUP = event("Standup", "20270301T100000", "RRULE:FREQ=DAILY", "LOCATION:https://meet.jit.si/team", uid="s")


async def today(kith):
    now = kith.clock.now()
    return await kith.engine.sources.events(now, now + timedelta(hours=14))


def upkeep(tasks):
    return [task.id for task in tasks if task.id.startswith("sources")]


async def test_with_no_source_nothing_is_planned_or_written(kith):
    writes = []
    kith.engine.events.subscribe(Changed, writes.append)
    await kith.engine.sources.start()
    assert (await kith.engine.sources.refresh(), await today(kith)) == (Refreshed(), [])
    await kith.engine.settled()
    assert (writes, upkeep(await kith.engine.tasks.active(built_in=True))) == ([], [])


async def test_a_changed_file_is_read_within_five_minutes_and_an_unchanged_one_costs_no_process(kith, children):
    path, heard = await with_file(kith, STANDUP, "X-WR-CALNAME:Team"), []
    kith.engine.events.subscribe(Refreshed, heard.append)
    [before] = await today(kith)
    assert (before.source, before.link, before.free) == ("work", "https://meet.jit.si/team", False)

    await kith.until(timedelta(minutes=15))
    assert (len(children), heard) == (1, [Refreshed()] * 3)

    path.write_text(calendar("X-WR-CALNAME:Team", STANDUP.replace("SUMMARY:Standup", "SUMMARY:Huddle")))
    await kith.until(timedelta(minutes=5))
    [after] = await today(kith)
    assert (after.id, after.title, after.source, heard[-1]) == (before.id, "Huddle", "Team", Refreshed(calendars=True))


async def test_a_meeting_is_looked_up_afresh_before_it_is_announced(kith):
    path, sources = await with_file(kith, STANDUP), kith.engine.sources
    [meeting] = await today(kith)
    path.write_text(calendar(STANDUP.replace("RRULE", "EXDATE:20270301T100000\r\nRRULE")))
    assert (await sources.event(meeting.id), await sources.event(meeting.id, fresh=True)) == (meeting, None)


async def test_the_agenda_merges_tasks_and_events_of_any_year(kith):
    await with_file(kith, STANDUP, event("Birthday", "19900301", "RRULE:FREQ=YEARLY"))
    await kith.add("Stretch", once("2027-03-01T09:00"))

    async def listed(start):
        return [(item.title, item.source) for item in await kith.engine.agenda.days(start=start, days=1)]

    assert await listed(None) == [("Birthday", "calendar"), ("Stretch", "task"), ("Standup", "calendar")]
    assert await listed("1999-03-01") == [("Birthday", "calendar")]
    assert await listed("2041-07-01") == [("Standup", "calendar")]
    assert "Standup" in await kith.ask("what's on tomorrow?")


async def test_the_stored_months_follow_a_long_sleep_and_a_journey(kith):
    await with_file(kith, STANDUP)
    await kith.asleep_until("2028-01-10T08:00")
    assert [each.start for each in await today(kith)] == [datetime(2028, 1, 10, 9, tzinfo=UTC)]
    await kith.travel_to("America/New_York")
    assert [each.start for each in await today(kith)] == [datetime(2028, 1, 10, 15, tzinfo=UTC)]


async def test_a_half_written_file_keeps_the_last_good_data(kith):
    path = await with_file(kith, STANDUP)
    path.write_text(calendar(STANDUP)[:70])
    await kith.engine.sources.refresh()

    [standing] = await kith.engine.sources.standing()
    assert (standing.status, standing.stale, standing.failure) == ("failing", True, "work.ics is cut off.")
    assert len(await today(kith)) == 1
    assert "cut off" in (await kith.check("sources")).detail


async def test_in_a_folder_a_bad_file_costs_only_itself(kith, tmp_path):
    (folder := tmp_path / "calendars" / "home").mkdir(parents=True)
    (folder / "a.ICS").write_text(calendar(STANDUP))
    (folder / "b.ics").write_text(calendar(event("Lunch", "20270301T120000")))
    (folder / "c.ics").write_bytes(b"\x89PNG")
    (folder / "notes.txt").write_text("Not a calendar")
    sources = await set_up(kith, calendars=[{"source": "../calendars"}])

    assert [each.title for each in await today(kith)] == ["Standup", "Lunch"]
    assert (await sources.standing())[0].warnings == ("c.ics is not a calendar.",)

    (folder / "b.ics").unlink()
    (folder / "c.ics").unlink()
    await sources.refresh()
    assert ([each.title for each in await today(kith)], (await kith.check("sources")).status) == (["Standup"], "ok")


async def test_what_is_declined_follows_the_addresses_in_the_settings(kith):
    path = await with_file(kith, event("Party", "20270301T190000", "ATTENDEE;PARTSTAT=DECLINED:mailto:sam@example.org"))
    assert len(await today(kith)) == 1
    await set_up(kith, calendars=[{"source": str(path), "addresses": ["Sam@example.org"]}])
    assert await today(kith) == []


async def test_removing_the_last_source_removes_its_data_and_its_task(kith):
    await with_file(kith, STANDUP)
    assert upkeep(await kith.engine.tasks.active(built_in=True)) == ["sources"]
    await set_up(kith, calendars=[])

    tables = ("sources", "calendar_events", "calendar_copies")
    with closing(sqlite3.connect(kith.home.database)) as stored:
        assert [stored.execute(f"SELECT count(*) FROM {each}").fetchone()[0] for each in tables] == [0, 0, 0]
    assert upkeep(await kith.engine.tasks.active(built_in=True)) == []
