"""Tasks that hang on the user's day: anchors, waking and windows. It is Monday 1 March 2027, 08:00."""

from datetime import timedelta

import pytest

from app.base.events import Changed
from tests.support.virtual import once


def anchor(name, offset=0, **fields):
    return {"type": "anchor", "anchor": name, "offset_minutes": offset, **fields}


def window(start, end):
    return {"type": "window", "start": start, "end": end}


async def times(kith):
    return [at[8:16] for at in await kith.rings()]


async def active_at(kith, when):
    await kith.until(when)
    kith.engine.triggers.active()
    await kith.until(timedelta())


async def set_day(kith, **values):
    lines = "".join(f'{name} = "{value}"\n' for name, value in values.items())
    kith.home.config.write_text(f"[day]\n{lines}")
    kith.engine.settings.refresh()
    await kith.until(timedelta())


@pytest.mark.parametrize(
    ("schedule", "fire"),
    [
        (anchor("wake", 30), "2027-03-01T08:30"),
        (anchor("bedtime", -45), "2027-03-01T21:15"),
        (anchor("work_start"), "2027-03-01T09:00"),
        (anchor("End of work", 5, weekdays=["Thursday"]), "2027-03-04T17:05"),
        ({"kind": "relative_to_anchor", "anchor_key": "wake.confirmed"}, "2027-03-02T08:00"),
        ({"type": "during_window", "window_key": "evening"}, "2027-03-01T17:00"),
        ({"type": "window", "window": "2pm-4pm", "days": "weekends"}, "2027-03-06T14:00"),
    ],
)
async def test_it_fires_at_the_time_in_the_settings(kith, schedule, fire):
    assert await kith.next_fire(await kith.add("stretch", schedule)) == fire


async def test_work_has_no_start_at_the_weekend_and_keeps_its_hour_when_clocks_change(kith):
    await kith.asleep_until("2027-03-25T12:00")
    await kith.add("plan", anchor("work_start"))
    await kith.until("2027-03-29T12:00")

    assert await kith.rings() == ["2027-03-26T09:00+01:00", "2027-03-29T09:00+02:00"]


async def test_fridays_bedtime_may_be_on_saturday(kith):
    await set_day(kith, bedtime="01:00")
    task = await kith.add("lock up", anchor("bedtime", weekdays="fri"))

    assert await kith.next_fire(task) == "2027-03-06T01:00"


async def test_waking_is_the_first_activity_and_else_the_time_in_the_settings(kith):
    await kith.until("12:00")
    await kith.add("pills", anchor("wake", 15))
    await active_at(kith, "06:30")
    await active_at(kith, "06:40")
    await kith.until("06:50")
    await kith.off_until("07:00")
    await active_at(kith, "07:10")
    await kith.until("2027-03-03T12:00")

    assert await times(kith) == ["02T06:45", "03T08:15"]


async def test_an_answer_is_activity_and_what_was_for_before_waking_comes_at_once(kith):
    chore = await kith.add("bins", once("2027-03-01T20:00"))
    await kith.add("lamp", anchor("wake", -30))
    await kith.until("2027-03-02T06:10")
    await kith.engine.answers.done(chore.id)
    await kith.until("12:00")

    assert await times(kith) == ["01T20:00", "02T06:10"]


async def test_a_night_owl_is_not_wished_good_morning(kith):
    await kith.add("good morning", anchor("wake"))
    for late in ("2027-03-02T01:00", "03:00", "04:30"):
        await active_at(kith, late)
    await kith.until("12:00")

    assert await times(kith) == ["02T08:00"]


async def test_a_lie_in_misses_nothing_but_a_day_away_does(kith):
    await kith.add("pills", anchor("wake"))
    await kith.off_until("2027-03-02T10:00")
    await kith.off_until("2027-03-05T19:00")

    assert [message.missed for message in await kith.inbox()] == [True, False]


@pytest.mark.parametrize(
    ("at", "new", "rings"),
    [
        ("09:30", "11:00", ["01T09:00", "02T11:00"]),
        ("08:30", "11:00", ["01T11:00", "02T11:00"]),
        ("08:30", "08:15", ["01T08:30", "02T08:15"]),
    ],
)
async def test_a_change_of_the_settings_neither_doubles_nor_loses_a_day(kith, at, new, rings):
    task = await kith.add("plan", anchor("work_start"))
    await kith.until(at)
    await set_day(kith, work_start=new)
    await kith.engine.tasks.hold(task.id)
    await kith.engine.tasks.resume(task.id)
    await kith.until("2027-03-02T23:00")

    assert await times(kith) == rings


async def test_what_was_done_ahead_stays_done_when_the_settings_change(kith):
    task = await kith.add("plan", anchor("work_start"))
    await kith.engine.answers.done(task.id)
    await set_day(kith, work_start="10:00")

    assert await kith.next_fire(task) == "2027-03-02T10:00"


async def test_snoozing_ahead_moves_one_day_and_an_anchor_travels(kith):
    task = await kith.add("plan", anchor("work_start"))
    await kith.engine.answers.snooze(task.id, "20 minutes")
    await kith.until("12:00")
    await kith.travel_to("Asia/Tokyo")
    await kith.until("2027-03-02T12:00")

    assert await kith.rings() == ["2027-03-01T17:20+09:00", "2027-03-02T09:00+09:00"]


async def test_a_window_fires_once_as_soon_as_it_can_and_never_after_it_has_closed(kith):
    task = await kith.add("walk", window("07:00", "10:00"))
    await kith.until("12:00")
    await kith.off_until("2027-03-02T09:15")
    await kith.off_until("2027-03-03T10:00")

    assert await times(kith) == ["01T08:00", "02T09:15"]
    assert not any(message.missed for message in await kith.inbox())
    assert (await kith.engine.tasks.log(task.id))[0].reason == "its window had closed"


async def test_in_a_window_a_gate_is_asked_again_and_logged_once(kith):
    first = await kith.add("shop", {"type": "manual"})
    task = await kith.add("cook", window("23:00", "01:00"), gates=[{"kind": "task_done", "task": first.id}])
    await kith.until("2027-03-02T00:12")
    await kith.engine.answers.done(first.id)
    await kith.until("12:00")

    assert await times(kith) == ["02T00:15"]
    assert await kith.log(task) == ["added", "held", "fired"]


async def test_messages_of_one_anchor_share_a_pop_up_and_a_spoken_line(kith):
    await kith.add("check the board", anchor("work_start"))
    await kith.add("fill the bottle", anchor("work_start"))
    await kith.add("standup", anchor("work_start"), action={"type": "script", "command": "echo Standup is at ten"})
    await kith.add("take the pills", anchor("work_start"), must_do=True)
    await kith.until("09:01")

    assert kith.screen.titles == ["take the pills", "As work starts"]
    assert kith.voice.heard[-1].spoken == "check the board. fill the bottle. Standup is at ten."
    assert len(await kith.inbox()) == 4


async def test_activity_writes_nothing_while_all_tasks_are_plain(kith):
    await kith.add("stretch", once("2027-03-09T09:00"))
    await kith.engine.settled()
    changes = []
    kith.engine.events.subscribe(Changed, changes.append)
    await active_at(kith, "08:01")

    assert changes == []
