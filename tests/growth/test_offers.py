"""A habit leads to one offer."""

from datetime import time

import pytest

from app.base.errors import BadInput, NotFound
from app.schedule import habits
from tests.support.living import DAY, changes, rate
from tests.support.virtual import cron, every

OFFER = "You move “run” from 07:00 to 07:30 most days. Shall I change it?"


async def mornings(kith, task, days, snoozes=("at 07:30",)):
    for day in range(days):
        await kith.until("07:01")
        await kith.engine.answers.snooze(task.id, snoozes[day % len(snoozes)])
        await kith.until("07:59")
        await kith.engine.answers.done(task.id)


@pytest.fixture
async def run(kith):
    """Moved on five mornings. It is now Saturday the 6th."""
    await mornings(kith, task := await kith.remind("every day at 7am to run"), 5, ("at 07:30", "at 07:32", "at 07:25"))
    return task


async def offered(kith):
    return [each for each in await kith.inbox() if each.text.startswith("You move")]


async def test_one_press_moves_the_reminder_and_another_moves_it_back(kith, growth, run):
    await kith.until("2027-03-07T08:59")
    assert await offered(kith) == []
    await kith.until("09:00")
    assert (kith.screen.heard[-1].title, kith.voice.heard[-1].title) == (OFFER, "run")
    assert "Sam usually moves “run” to 07:30." in [each.belief for each in await growth.opinions.held()]

    await kith.press("Change it")

    assert (await kith.next_fire(run), kith.screen.heard[-1].title) == ("2027-03-08T07:30", "“run” now rings at 07:30.")
    assert (await kith.engine.tasks.get(run.id)).schedule.cron == ("30 7 * * *",)
    assert (await growth.offers.waiting(), (await offered(kith))[0].state) == ([], "completed")
    assert "moves" not in str(await growth.opinions.held())

    await kith.press("Undo")

    assert await kith.next_fire(run) == "2027-03-08T07:00"
    await mornings(kith, run, 8)
    assert len(await offered(kith)) == 1


async def test_a_declined_offer_is_not_repeated(kith, growth, run):
    await kith.until("2027-03-07T09:00")
    [offer] = await growth.offers.waiting()
    await kith.press("Leave it")
    await mornings(kith, run, 8)

    assert (len(await offered(kith)), await growth.offers.waiting()) == (1, [])
    with pytest.raises(NotFound):
        await growth.offers.accept(offer.id)


async def test_it_waits_for_quiet_hours_and_is_skipped_in_a_pause(kith, run):
    await kith.engine.settings.change({"notify.quiet_hours": "22:00-11:00"})
    await kith.engine.pause.begin("until Tuesday")
    await kith.until("2027-03-14T10:59")
    assert await offered(kith) == []

    await kith.until("11:00")

    assert kith.screen.heard[-1].title == OFFER


async def test_on_the_day_of_a_change_it_rings_exactly_once(kith, growth, run):
    await kith.until("2027-03-08T07:10")
    accepted = await growth.offers.accept((await growth.offers.waiting())[0].id)
    await kith.until("2027-03-09T07:10")
    await growth.log.undo(accepted.id)
    await kith.until("2027-03-10T12:00")

    assert (await kith.rings())[-3:] == ["2027-03-08T07:00+01:00", "2027-03-09T07:30+01:00", "2027-03-10T07:00+01:00"]


async def test_an_offer_lapses_when_the_reminder_changes(kith, growth, run):
    await kith.until("2027-03-07T09:00")
    [offer] = await growth.offers.waiting()
    await kith.engine.tasks.cancel(run.id)

    assert await growth.offers.waiting() == []
    with pytest.raises(BadInput, match="no longer rings at 07:00"):
        await growth.offers.accept(offer.id)
    await rate(kith, 5)
    await kith.asleep_until(7 * DAY)
    assert [each.evidence for each in await changes(kith, "opinion_pruned")] == ["That reminder has ended."]


async def test_scattered_snoozes_and_skips_are_noticed_and_lead_to_no_offer(kith, growth):
    run, floss = await kith.remind("every day at 7am to run"), await kith.remind("every day at 6am to floss")
    for snooze in ("10 minutes", "2 hours", "5 hours", "7 hours", "9 hours"):
        await kith.until("07:01")
        await kith.engine.answers.skip(floss.id)
        await kith.engine.answers.snooze(run.id, snooze)
    await kith.until(2 * DAY)

    beliefs = {each.belief for each in await growth.opinions.held()}
    assert {"Sam usually puts off “run”.", "Sam usually skips “floss”."} <= beliefs
    assert await growth.offers.waiting() == []


@pytest.mark.parametrize(
    ("schedule", "movable"),
    [
        (cron("0 7 * * 1-5", until="2027-03-05T07:00", **{"except": ["2027-03-03T07:00"]}), True),
        (cron(["0 7 * * 1", "0 7 1 * *"], tz="Asia/Tokyo", count=5), True),
        ({"type": "recurring", "rrule": "FREQ=DAILY;INTERVAL=2", "start": "2027-03-02T07:00"}, True),
        ({"type": "recurring", "rrule": "FREQ=WEEKLY;BYDAY=TU,TH;BYHOUR=7;BYMINUTE=0"}, True),
        (cron("0 7,19 * * *"), False),
        (every(24 * 60), False),
    ],
)
async def test_only_the_time_of_day_ever_changes(kith, schedule, movable):
    task = await kith.add("run", schedule)

    moved = habits.at_time(task, time(7, 30), kith.clock.now(), kith.clock.zone())

    assert (moved is not None) == movable
