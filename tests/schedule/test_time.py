"""Clock changes, zones and travel, on the real engine."""

from datetime import timedelta

import pytest

from app.base.errors import BadInput
from tests.support.virtual import VirtualKith, cron, every, once


async def test_weekdays_at_nine_skip_the_weekend_and_its_clock_change(tmp_path):
    async with VirtualKith(tmp_path, now="2026-10-23T08:00") as kith:
        await kith.add("stand-up", cron("0 9 * * 1-5"))
        await kith.until("2026-10-26T23:00")

        assert await kith.rings() == ["2026-10-23T09:00+02:00", "2026-10-26T09:00+01:00"]


async def test_a_reminder_set_across_a_clock_change_rings_at_its_time(tmp_path):
    async with VirtualKith(tmp_path, now="2027-03-27T12:00") as kith:
        await kith.remind("tomorrow at 9am to call Ada")
        await kith.until("2027-03-29T00:00")

        assert await kith.rings() == ["2027-03-28T09:00+02:00"]


async def test_a_time_with_no_zone_is_local(tmp_path):
    async with VirtualKith(tmp_path, zone="Pacific/Auckland") as kith:
        await kith.remind("at 13:00 to eat")
        await kith.add("eat again", once("2027-03-02T13:00"))
        await kith.until(timedelta(days=3))

        assert await kith.rings() == ["2027-03-01T13:00+13:00", "2027-03-02T13:00+13:00"]


async def test_in_two_minutes_is_two_minutes_far_from_greenwich(tmp_path):
    async with VirtualKith(tmp_path, now="2027-03-01T10:18", zone="Asia/Shanghai") as kith:
        await kith.remind("in 2 minutes to stir")
        await kith.until(timedelta(days=1))

        assert await kith.rings() == ["2027-03-01T10:20+08:00"]


@pytest.mark.parametrize(
    ("schedule", "cause"),
    [
        (once("2028-02-30T09:00"), "day is out of range"),
        (cron("0 9 30 2 *"), "never fires"),
        (once("2027-02-28T09:00"), "in the past"),
        ({"type": "recurring", "every_seconds": 59}, "once a minute"),
        (cron("0 9 * * *", tz="Mars/Olympus"), "no time zone"),
        (cron("0 9 * * *", until="2027-02-01"), "no fire left"),
    ],
)
async def test_a_time_that_cannot_come_is_refused(kith, schedule, cause):
    with pytest.raises(BadInput, match=cause):
        await kith.add("never", schedule)
    assert await kith.engine.tasks.active() == []


@pytest.mark.parametrize(
    ("zone", "line", "rings"),
    [
        ("Europe/Berlin", "30 2 * * *", "2027-03-27T02:30+01:00 2027-03-28T03:00+02:00 2027-03-29T02:30+02:00"),
        ("Europe/Berlin", "30 2 * * *", "2027-10-30T02:30+02:00 2027-10-31T02:30+02:00 2027-11-01T02:30+01:00"),
        ("Australia/Lord_Howe", "15 2 * * *", "2027-10-02T02:15+10:30 2027-10-03T02:30+11:00 2027-10-04T02:15+11:00"),
        ("Australia/Lord_Howe", "45 1 * * *", "2027-04-03T01:45+11:00 2027-04-04T01:45+11:00 2027-04-05T01:45+10:30"),
        ("America/Santiago", "0 0 * * *", "2027-09-04T00:00-04:00 2027-09-05T01:00-03:00 2027-09-06T00:00-03:00"),
        ("America/Santiago", "30 23 * * *", "2027-04-02T23:30-03:00 2027-04-03T23:30-03:00 2027-04-04T23:30-04:00"),
    ],
)
@pytest.mark.parametrize("form", ["cron", "rrule"])
async def test_a_daily_task_rings_once_on_the_day_of_a_clock_change(tmp_path, zone, line, rings, form):
    minute, hour, *_ = line.split()
    rule = line if form == "cron" else f"FREQ=DAILY;BYHOUR={hour};BYMINUTE={minute}"
    async with VirtualKith(tmp_path, now=rings[:16], zone=zone) as kith:
        await kith.asleep_until(timedelta(hours=-2))
        await kith.add("daily", {"type": "recurring", form: rule})
        await kith.until(timedelta(days=2, hours=12))

        assert await kith.rings() == rings.split()


async def test_an_interval_keeps_its_length_through_a_clock_change(tmp_path):
    async with VirtualKith(tmp_path, now="2027-10-31T00:30") as kith:
        await kith.add("turn the roast", every(120))
        await kith.until(timedelta(hours=5))

        assert await kith.rings() == ["2027-10-31T02:30+02:00", "2027-10-31T03:30+01:00"]


async def test_cron_joins_day_and_weekday_with_or_and_takes_seven_for_sunday(kith):
    await kith.add("either", cron("0 9 10 * 7"))
    await kith.until("2027-03-15T00:00")

    assert [at[:10] for at in await kith.rings()] == ["2027-03-07", "2027-03-10", "2027-03-14"]


async def test_a_task_years_away_rings_on_the_minute(kith):
    await kith.add("renew the passport", once("2037-07-01T09:00"))
    await kith.off_until("2031-01-01T00:00")
    await kith.asleep_until("2037-06-29T00:00")
    await kith.until("2037-07-02T00:00")

    assert await kith.rings() == ["2037-07-01T09:00+02:00"]


@pytest.mark.parametrize("back", [timedelta(hours=1), timedelta(hours=5), timedelta(days=3)])
async def test_setting_the_clock_back_repeats_nothing(kith, back):
    await kith.add("once", once("2027-03-01T09:00"))
    daily = await kith.add("daily", cron("0 9 * * *", start="2027-03-01"))
    await kith.until("09:30")
    await kith.asleep_until(-back)

    assert await kith.next_fire(daily) == "2027-03-02T09:00"
    await kith.until("2027-03-02T10:00")
    assert kith.screen.titles == ["once", "daily", "daily"]


async def test_a_clock_that_was_a_year_ahead_does_not_silence_a_task_for_a_year(kith):
    await kith.add("daily", cron("0 9 * * *"))
    await kith.asleep_until("2028-03-01T08:00")
    await kith.asleep_until("2027-03-01T08:05")
    await kith.until("2027-03-02T10:00")

    assert (await kith.rings())[1:] == ["2027-03-01T09:00+01:00", "2027-03-02T09:00+01:00"]


async def test_a_ring_that_a_wrong_clock_used_up_does_not_hide_those_missed_before_it(kith):
    await kith.add("daily", cron("0 9 * * *"))
    await kith.asleep_until("2027-03-03T12:00")
    await kith.asleep_until("2027-03-01T08:05")
    await kith.asleep_until("2027-03-03T12:00")

    assert [kith.on_the_wall(each.due_at) for each in await kith.inbox()] == ["2027-03-02T09:00", "2027-03-03T09:00"]


async def test_a_moved_occurrence_survives_the_clock_being_set_back(kith):
    task = await kith.add("daily", cron("0 12 * * *", start="2027-03-01"))
    await kith.engine.answers.move_once(task.id, kith.at("10:00"))
    await kith.asleep_until(timedelta(hours=-5))
    await kith.until("23:00")

    assert await kith.rings() == ["2027-03-01T10:00+01:00"]


async def test_nine_o_clock_travels_with_the_user_unless_a_zone_was_named(kith):
    await kith.remind("tomorrow at 9am to unpack")
    await kith.add("pills", cron("0 9 * * *"))
    await kith.add("call Berlin", cron("0 9 * * *", tz="Europe/Berlin"))
    await kith.remind("in 3 hours to stretch")
    await kith.travel_to("America/New_York")
    await kith.until("2027-03-02T10:00")

    assert sorted((kith.on_the_wall(each.sent_at)[8:], each.text) for each in await kith.inbox()) == [
        ("01T03:00", "call Berlin"),
        ("01T05:00", "stretch"),
        ("01T09:00", "pills"),
        ("02T03:00", "call Berlin"),
        ("02T09:00", "pills"),
        ("02T09:00", "unpack"),
    ]


@pytest.mark.parametrize("line", ["0 9 * * *", "0 9,10 * * *"])
async def test_going_west_does_not_repeat_a_dose(kith, line):
    task = await kith.add("pills", cron(line))
    await kith.until("11:00")
    await kith.travel_to("America/New_York")

    assert await kith.next_fire(task) == "2027-03-02T09:00"


@pytest.mark.parametrize("line", ["0 9 * * *", "0 9,10 * * *"])
async def test_going_east_does_not_lose_a_dose(kith, line):
    await kith.add("pills", cron(line))
    await kith.travel_to("Asia/Tokyo")

    assert [(message.text, message.missed) for message in await kith.inbox()] == [("pills", True)]


async def test_a_frequent_task_does_not_fall_silent_going_west(kith):
    task = await kith.add("drink", cron("*/30 * * * *"))
    await kith.travel_to("America/New_York")

    assert await kith.next_fire(task) == "2027-03-01T02:30"


async def test_a_fire_that_waited_for_the_end_of_a_gap_is_not_lost_by_travel(tmp_path):
    async with VirtualKith(tmp_path, now="2027-03-27T20:00") as kith:
        task = await kith.add("night dose", cron("30 2 * * *"))
        await kith.travel_to("America/New_York")

        assert await kith.next_fire(task) == "2027-03-28T02:30"


async def test_a_repeat_ends_at_its_until_and_at_its_count(kith):
    until = await kith.add("until", cron("0 9 * * *", until="2027-03-03"))
    count = await kith.add("count", every(600, count=2))
    await kith.until(timedelta(days=7))

    ended = {task.id: (task.status, task.fire_count) for task in await kith.engine.tasks.history()}
    assert ended == {until.id: ("completed", 3), count.id: ("completed", 2)}
