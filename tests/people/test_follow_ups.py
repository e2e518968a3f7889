"""A cadence, and the one follow-up that it raises."""

import sys
from datetime import timedelta

import pytest

from app.base.events import Changed
from app.people.following import JOB
from app.schedule import upkeep
from app.schedule.task import Upkeep
from app.transfer.backup import JOB as BACKUP
from tests.support.people import PAT, due, follow_ups, meeting, profile, with_meetings
from tests.support.virtual import cron


@pytest.fixture
async def pat(kith):
    """Due on 15 March. Daily backups would be most of the work of the weeks that pass."""
    await kith.engine.database.write(lambda tx: upkeep.disarm(tx, Upkeep(BACKUP)))
    await kith.ask("Keep in touch with Pat every two weeks")


async def test_an_overdue_relationship_raises_one_follow_up_however_long_it_waits(kith, pat):
    await kith.until("2027-04-02T12:00")
    await kith.off_until("2027-04-20T12:00")

    assert await follow_ups(kith) == [("2027-03-15T09:00", "open")]
    [person] = await kith.engine.people.due()
    task = await kith.engine.tasks.get(person.follow_up_id)
    assert (task.kind, task.follow.subject.kind, task.follow.subject.id) == (
        "followup",
        "relationship",
        person.relationship_id,
    )


async def test_done_counts_as_contact_and_the_next_follows_a_cadence_later(kith, pat):
    await kith.until("2027-03-17T12:00")
    await kith.press("Done")
    await kith.until("2027-03-31T12:00")

    assert [each.how for each in (await profile(kith, "Pat")).contacts] == ["follow-up"]
    assert await follow_ups(kith) == [("2027-03-15T09:00", "completed"), ("2027-03-31T09:00", "open")]
    assert kith.screen.titles[-1] == "Get in touch with Pat (last contact 17 March)"


@pytest.mark.parametrize("verb", ["done", "skip"])
async def test_an_answer_that_is_undone_leaves_the_same_follow_up_open(kith, pat, verb):
    await kith.until("2027-03-17T12:00")
    change = await getattr(kith.engine.answers, verb)((await kith.inbox())[0].task_id)
    assert await due(kith, "Pat") == "2027-03-31T09:00"
    assert bool((await profile(kith, "Pat")).contacts) == (verb == "done")

    await kith.engine.tasks.undo(change)

    assert (await due(kith, "Pat"), (await profile(kith, "Pat")).contacts) == ("2027-03-15T09:00", [])
    assert await follow_ups(kith) == [("2027-03-15T09:00", "open")]


async def test_saying_so_closes_the_follow_up_and_striking_that_out_raises_it_again(kith, book, pat):
    await kith.until("2027-03-16T12:00")
    assert "The next follow-up is on Tuesday 30 March." in await kith.ask("I called Pat")
    [contact] = (await profile(kith, "Pat")).contacts
    assert await follow_ups(kith) == [("2027-03-15T09:00", "completed")]

    await book.strike(contact.id)

    assert (await follow_ups(kith))[1:] == [("2027-03-16T12:00", "open")]


@pytest.mark.parametrize(
    ("quiet", "wakes", "comes"),
    [
        ("22:00-08:00", "2027-03-16T02:00", "2027-03-16T09:00"),
        ("", "2027-03-15T23:00", "2027-03-16T09:00"),
        ("04:00-13:00", "2027-03-15T08:00", "2027-03-15T13:00"),
        ("08:00-21:00", "2027-03-15T10:00", "2027-03-15T21:00"),
    ],
)
async def test_a_follow_up_never_comes_at_night_or_in_quiet_hours(kith, pat, quiet, wakes, comes):
    await kith.engine.settings.change({"notify.quiet_hours": quiet})
    await kith.asleep_until(wakes)
    await kith.until("2027-03-17T00:00")

    assert await follow_ups(kith) == [(comes, "open")]


async def test_a_pause_holds_the_follow_up_and_does_not_lose_it(kith, pat):
    await kith.engine.pause.begin()
    await kith.until("2027-03-18T11:00")
    await kith.engine.pause.end()

    assert await follow_ups(kith) == [("2027-03-18T11:00", "open")]


async def test_a_longer_cadence_takes_the_follow_up_back_and_stopping_leaves_nothing_armed(kith, pat):
    await kith.until("2027-03-15T12:00")
    await kith.ask("keep in touch with Pat monthly")
    assert await follow_ups(kith) == [("2027-03-15T09:00", "expired")]
    await kith.until("2027-04-01T12:00")
    assert len(kith.screen.showing) == 1

    assert await kith.ask("stop keeping in touch with Pat") == "No more follow-ups for Pat."

    assert (await follow_ups(kith), kith.screen.showing) == ([], {})
    assert await kith.engine.database.read(lambda tx: upkeep.next_run(tx, JOB)) is None


async def test_a_meeting_that_is_about_to_happen_holds_the_follow_up_and_its_end_resets_it(kith, book):
    await book.add("Pat Lee", every="day", handles=("pat@example.org",))
    await with_meetings(kith, meeting("Plans", "20270302T110200", PAT))
    await kith.asleep_until("2027-03-02T11:31")
    assert await due(kith, "Pat") == "2027-03-02T09:00"

    await kith.until("11:32")

    assert (await due(kith, "Pat"), await follow_ups(kith)) == ("2027-03-03T09:00", [])


async def test_a_meeting_while_kith_was_off_counts_before_anything_is_raised(kith, pat):
    await with_meetings(kith, meeting("Lunch with Pat", "20270312T120000"))
    await kith.off_until("2027-03-16T10:00")

    assert (await due(kith, "Pat"), await follow_ups(kith)) == ("2027-03-26T09:00", [])


async def test_merging_two_who_are_overdue_leaves_one_follow_up(kith, book, pat):
    await book.add("Patricia", every="week")
    await kith.until("2027-03-15T12:00")

    await book.merge("Pat", "Patricia")

    assert await follow_ups(kith) == [("2027-03-08T09:00", "expired"), ("2027-03-15T09:00", "open")]


async def test_contact_with_someone_is_contact_with_their_organisation(kith, book):
    await book.add("Acme", kind="organisation", every="month")
    await book.add("Ann", organisation="acme")
    await kith.asleep_until("2027-03-10T10:00")
    await kith.ask("I emailed Ann")

    assert await due(kith, "Acme") == "2027-04-10T09:00"


async def test_a_task_can_wait_for_someone_to_be_overdue_and_be_completed_by_contact(kith, pat):
    person = (await profile(kith, "Pat")).person
    await kith.add(
        "Send photos",
        cron("0 12 * * 3"),
        gates=[{"kind": "contact_overdue", "params": {"person": "Pat"}}],
        completion={"kind": "contact_made"},
        subject={"kind": "relationship", "id": person.relationship_id},
    )
    await kith.until("2027-03-17T12:30")

    await kith.ask("I called Pat")

    sent = [(kith.on_the_wall(each.sent_at), each.state) for each in await kith.inbox() if each.text == "Send photos"]
    assert sent == [("2027-03-17T12:00", "completed")]


async def test_with_nobody_known_nothing_is_loaded(kith, monkeypatch):
    monkeypatch.setitem(sys.modules, "app.people.looking", None)
    monkeypatch.setitem(sys.modules, "app.people.book", None)
    await kith.off_until("09:00")
    await kith.remind("at 10 to call Pat")
    await kith.until("11:00")

    assert "done" in (await kith.ask("I called Pat")).lower()
    assert await kith.engine.people.due() == []


async def test_a_look_that_finds_nothing_writes_nothing(kith, pat):
    changes = []
    kith.engine.events.subscribe(Changed, changes.append)
    await kith.engine.people.start()
    await kith.until(timedelta(minutes=30))

    assert changes == []
