"""What happens to all that fell due while the machine was off or asleep."""

from datetime import timedelta

import pytest

from app.base.errors import KithError
from tests.support.virtual import cron, every, once


@pytest.fixture(params=["off_until", "asleep_until"])
def away_until(request, kith):
    return getattr(kith, request.param)


async def test_a_reminder_missed_overnight_arrives_once_with_its_time(kith, away_until):
    await kith.add("lock the door", once("2027-03-01T23:00"))
    await away_until("2027-03-02T08:00")
    await kith.off_until("09:00")

    [message] = await kith.inbox()
    assert (message.missed, kith.on_the_wall(message.due_at)) == (True, "2027-03-01T23:00")
    [shown], [said] = kith.screen.heard, kith.voice.heard
    assert shown.body.startswith("Missed. It was due yesterday")
    assert said.spoken.startswith("Missed reminder")


@pytest.mark.parametrize(("late", "missed"), [(60, False), (61, True)])
async def test_missed_means_over_a_minute_late(kith, away_until, late, missed):
    await kith.add("tea", once("2027-03-01T09:00"))
    await away_until(timedelta(hours=1, seconds=late))

    assert [message.missed for message in await kith.inbox()] == [missed]


@pytest.mark.parametrize(("schedule", "due"), [(cron("0 9 * * *"), "09:00"), (every(1), "12:00")])
async def test_a_repeating_task_fires_once_after_a_year(kith, away_until, schedule, due):
    task = await kith.add("water the plants", schedule)
    await away_until("2028-03-01T12:00")

    [message] = await kith.inbox()
    assert (message.missed, kith.on_the_wall(message.due_at)) == (True, f"2028-03-01T{due}")
    assert await kith.next_fire(task) > "2028-03-01T12:00"


async def test_a_friday_job_woken_on_sunday_is_logged_as_skipped(kith, away_until):
    task = await kith.add("send the report", cron("0 17 * * 5"), max_lateness_seconds=3600)
    await away_until("2027-03-07T10:00")

    assert await kith.inbox() == []
    skipped, _added = await kith.engine.tasks.log(task.id)
    assert (skipped.kind, "past its limit" in skipped.reason) == ("skipped", True)
    assert await kith.next_fire(task) == "2027-03-12T17:00"


async def test_a_job_within_its_lateness_limit_still_fires(kith, away_until):
    await kith.add("send the report", cron("0 17 * * 5"), max_lateness_seconds=3600)
    await away_until("2027-03-05T18:00")

    assert kith.screen.titles == ["send the report"]


async def test_three_missed_reminders_appear_one_by_one(kith, away_until):
    for hour in (10, 11, 12):
        await kith.add(f"at {hour}", once(f"2027-03-01T{hour}:00"))
    await away_until("20:00")

    assert kith.screen.titles == ["at 10", "at 11", "at 12"]


async def test_four_make_one_pop_up_and_one_spoken_line(kith, away_until):
    for hour in (10, 11, 12, 13):
        await kith.add(f"at {hour}", once(f"2027-03-01T{hour}:00"))
    await away_until("20:00")

    [shown], [said] = kith.screen.heard, kith.voice.heard
    assert shown.title == "While you were away: 4 reminders"
    assert shown.body.splitlines() == ["• at 10", "• at 11", "• at 12", "• at 13"]
    assert said.spoken == "While you were away, you missed 4 reminders."
    assert [(message.missed, message.state) for message in await kith.inbox()] == [(True, "open")] * 4


async def test_missed_snoozed_and_undelivered_reminders_share_the_one_pop_up(kith, away_until):
    await kith.add("snoozed", once("2027-03-01T09:00"))
    await kith.add("undelivered", once("2027-03-01T09:01"))
    await kith.add("missed", once("2027-03-01T10:00"))
    await kith.add("also missed", once("2027-03-01T11:00"))
    await kith.until("09:00")
    await kith.press("Snooze")
    kith.screen.error = KithError("No service.")
    await kith.until("09:01")
    kith.screen.error = None
    await away_until("20:00")

    assert kith.screen.titles == ["snoozed", "While you were away: 4 reminders"]


async def test_the_digest_goes_when_all_in_it_are_answered(kith):
    *first, last = [await kith.add(f"at {hour}", once(f"2027-03-01T{hour}:00")) for hour in (10, 11, 12, 13)]
    await kith.asleep_until("20:00")
    for task in first:
        await kith.engine.answers.done(task.id)
    await kith.engine.settled()
    assert len(kith.screen.showing) == 1

    await kith.engine.answers.skip(last.id)
    await kith.engine.settled()
    assert kith.screen.showing == {}


async def test_an_occurrence_that_was_brought_forward_is_not_lost_in_an_absence(kith, away_until):
    task = await kith.add("walk", cron("0 18 * * *"))
    await kith.engine.answers.move_once(task.id, kith.at("16:00"))
    await away_until("20:00")

    assert [kith.on_the_wall(message.due_at) for message in await kith.inbox()] == ["2027-03-01T16:00"]


async def test_an_undelivered_reminder_is_not_shown_beside_its_own_next_occurrence(kith, away_until):
    await kith.add("pills", cron("0 9 * * *"))
    kith.screen.error = KithError("No service.")
    await kith.until("09:00")
    kith.screen.error = None
    await away_until("2027-03-02T12:00")

    assert kith.screen.titles == ["pills"]
    assert [message.state for message in await kith.inbox()] == ["open", "expired"]
