"""From 22:00 to 08:00, unless the settings say otherwise."""

from datetime import datetime

import pytest

from app.base.errors import KithError
from app.base.sections.desktop import Notify
from app.base.zones import zone_named
from app.delivery.holding import quiet_until
from app.schedule.task import Task, Upkeep
from app.when.schedule import Once
from tests.support.virtual import once, script

NIGHT = "2027-03-01T23:00"


async def upkeep_fails_at_night(kith, priority="medium"):
    async def fail(_):
        raise KithError("The disk is full.")

    now = kith.clock.now()
    kith.engine.runner.register("tidy", fail)
    task = Task("tidy", "Tidy", Once(kith.at(NIGHT)), now, now, Upkeep("tidy"), built_in=True, priority=priority)
    await kith.engine.tasks.create(task)
    await kith.until("23:30")


async def test_what_the_user_asked_for_is_shown_and_spoken_at_night(kith):
    await kith.add("lock the door", once(NIGHT))
    await kith.until("23:00")
    await kith.engine.messages.notify("done")
    await kith.engine.messages.say("good night")

    assert kith.screen.titles == ["lock the door", "done"]
    assert kith.voice.titles == ["lock the door", "done", "good night"]


async def test_a_scripts_result_is_shown_and_not_spoken_unless_it_is_urgent(kith):
    await kith.add("sync", once(NIGHT), action=script("echo synced"))
    await kith.until("23:00")
    assert await kith.speech() == ("muted", "It came in quiet hours.")
    await kith.add("watch", once(NIGHT), action=script("echo smoke"), priority="high")
    await kith.until("08:30")

    assert (kith.screen.titles, kith.voice.titles) == (["synced", "smoke"], ["smoke"])


async def test_upkeep_runs_and_its_news_waits_for_the_morning_even_over_a_restart(kith):
    await upkeep_fails_at_night(kith)
    [message] = await kith.inbox()
    assert "The disk is full" in message.text
    assert message.deliveries[0].detail == "It waits until quiet hours end."

    await kith.off_until("03:00")
    await kith.until("07:59")
    assert kith.screen.heard == []
    await kith.until("08:00")
    assert (len(kith.screen.heard), kith.voice.heard) == (1, [])
    assert (await kith.inbox())[0].deliveries[0].status == "delivered"


async def test_urgent_news_does_not_wait(kith):
    await upkeep_fails_at_night(kith, priority="high")

    assert (len(kith.screen.heard), len(kith.voice.heard)) == (1, 1)


async def test_news_that_waits_comes_as_soon_as_quiet_hours_are_switched_off(kith):
    await upkeep_fails_at_night(kith)
    await kith.engine.settings.change({"notify.quiet_hours": ""})
    await kith.engine.settled()

    assert len(kith.screen.heard) == 1


async def test_news_that_was_read_in_the_night_does_not_come_again(kith):
    await upkeep_fails_at_night(kith)
    await kith.engine.messages.acknowledge_notices()
    await kith.until("09:00")

    assert kith.screen.heard == []


@pytest.mark.parametrize(
    ("hours", "now", "end"),
    [
        ("22:00-08:00", "2027-03-01T21:59+01:00", None),
        ("22:00-08:00", "2027-03-01T22:00+01:00", "2027-03-02T08:00+01:00"),
        ("22:00-08:00", "2027-03-02T08:00+01:00", None),
        ("22:00-08:00", "2027-03-27T23:00+01:00", "2027-03-28T08:00+02:00"),
        ("13:00-14:00", "2027-03-01T13:30+01:00", "2027-03-01T14:00+01:00"),
        ("22:00-02:30", "2027-03-28T01:00+01:00", "2027-03-28T03:00+02:00"),
        ("22:00-02:30", "2027-10-31T02:10+01:00", None),
    ],
)
def test_they_end_by_the_clock_on_the_wall(hours, now, end):
    found = quiet_until(Notify(quiet_hours=hours), datetime.fromisoformat(now), zone_named("Europe/Berlin"))

    assert found == (end and datetime.fromisoformat(end))
