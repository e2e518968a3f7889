"""Adding, listing, editing, undoing, pausing and purging."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from app.base.errors import BadInput, NotFound
from app.when.schedule import Once
from tests.support.virtual import cron, every, once, script

NINE = once("2027-03-01T09:00")
DAILY = cron("0 9 * * *")


def descriptions(tasks):
    return [task.description for task in tasks]


async def test_a_task_keeps_all_its_fields_across_a_restart(kith):
    schedule = cron(["0 9 * * 1", "0 10 * * 2"], tz="Asia/Tokyo", until="2028-01-01", count=9)
    task = await kith.add(
        "Zoë's “report” 🎉",
        schedule | {"except": ["2027-03-08", "2027-03-09T10:00"]},
        action={"message": "It is time", "channel": "desktop"},
        tags=["work", "büro"],
        priority="high",
        deadline="2027-04-01",
        max_lateness_seconds=5,
    )
    await kith.off_until(timedelta(minutes=1))

    assert await kith.engine.tasks.active() == [task]


async def test_lists_run_soonest_first_and_history_latest_first(kith):
    await kith.add("whenever", {"type": "manual"})
    for hour in (13, 10, 12, 11):
        await kith.add(str(hour), once(f"2027-03-01T{hour}:00"), tags=["even"] if hour % 2 == 0 else [])
    await kith.until("11:30")
    tasks = kith.engine.tasks

    assert descriptions(await tasks.active()) == ["12", "13", "whenever"]
    assert descriptions(await tasks.history()) == ["11", "10"]
    assert descriptions(await tasks.active(limit=1)) == ["12"]
    assert descriptions(await tasks.history(tag="even")) == ["10"]
    assert await tasks.active(tag="eve") == []
    assert "Back up the database" in descriptions(await tasks.active(built_in=True))


async def test_one_bad_task_keeps_the_whole_call_out(kith):
    forms = [{"description": "good", "schedule": NINE}, {"description": "bad", "schedule": cron("61 * * * *")}]
    with pytest.raises(BadInput, match=r"Task 2 of 2.*minute"):
        await kith.engine.tasks.add(forms)

    assert await kith.engine.tasks.active() == []


async def test_tasks_that_share_a_schedule_keep_their_own_fields(kith):
    statuses = {"first": "active", "held": "paused", "third": "active"}
    await kith.engine.tasks.add([{"description": n, "schedule": DAILY, "status": s} for n, s in statuses.items()])
    await kith.travel_to("Europe/London")
    await kith.until("09:00")

    assert await kith.rings() == ["2027-03-01T09:00+00:00"] * 2
    assert kith.screen.titles == ["first", "third"]


async def test_a_known_key_returns_the_same_task_even_after_its_time(kith):
    first = await kith.add("pay", NINE, idempotency_key="rent")
    await kith.until("12:00")
    again = await kith.add("pay", NINE, idempotency_key="rent")

    assert again.id == first.id
    assert len(await kith.inbox()) == 1


async def test_an_id_cannot_be_used_twice(kith):
    await kith.add("first", NINE, id="mine")
    with pytest.raises(BadInput, match="already a task"):
        await kith.add("second", NINE, id="mine")


async def test_a_moment_that_slipped_by_while_typing_still_rings(kith):
    await kith.add("now", once("2027-03-01T07:59:30"))

    assert [message.missed for message in await kith.inbox()] == [False]


async def test_a_reminder_that_says_remind_me_creates_no_task(kith):
    await kith.add("remind me in 5 minutes to remind me every day at 9", NINE)
    await kith.until(timedelta(days=2))

    assert await kith.engine.tasks.active() == []
    assert len(await kith.inbox()) == 1


async def test_the_urgent_come_first_and_the_unimportant_are_not_spoken(kith):
    for priority in ("low", "medium", "high"):
        await kith.add(priority, NINE, priority=priority)
    await kith.until("09:00")

    assert kith.screen.titles == ["high", "medium", "low"]
    assert kith.voice.titles == ["high", "medium"]


async def test_running_a_task_now_leaves_its_schedule(kith):
    task = await kith.add("walk", DAILY)
    await kith.engine.runner.run_now(task.id)
    ran = await kith.engine.runner.run_now(task.id)

    assert (ran.fire_count, ran.next_fire, len(await kith.inbox())) == (2, task.next_fire, 2)


async def test_cancelling_stops_a_task_and_its_snoozed_reminder(kith):
    task = await kith.add("walk", DAILY)
    await kith.until("09:00")
    await kith.press("Snooze")
    await kith.engine.tasks.cancel(task.id)
    await kith.until(timedelta(days=3))

    assert kith.screen.titles == ["walk"]
    assert [task.status for task in await kith.engine.tasks.history()] == ["cancelled"]


async def test_an_unknown_task_and_kiths_own_cannot_be_cancelled(kith):
    with pytest.raises(NotFound, match="no task 'nope'"):
        await kith.engine.tasks.cancel("nope")
    with pytest.raises(BadInput, match="own upkeep"):
        await kith.engine.tasks.cancel("backup")


async def test_a_held_one_off_is_still_owed_and_a_held_repeat_is_not(kith):
    held = [await kith.add("once", NINE), await kith.add("daily", DAILY)]
    for task in held:
        await kith.engine.tasks.hold(task.id)
    await kith.until("12:00")
    assert await kith.inbox() == []

    for task in held:
        await kith.engine.tasks.resume(task.id)
    assert [(message.text, message.missed) for message in await kith.inbox()] == [("once", True)]


async def test_an_edit_begun_before_a_ring_does_not_bring_the_ring_back(kith):
    task = await kith.add("walk", DAILY)
    await kith.until("09:30")
    edited = (await kith.engine.tasks.edit(replace(task, description=" run "), reschedule=False)).task

    assert (edited.description, edited.fire_count, len(await kith.inbox())) == ("run", 1, 1)


async def test_moving_a_reminder_that_has_rung_rings_it_at_the_new_time(kith):
    task = await kith.add("walk", NINE)
    await kith.until("09:30")
    await kith.engine.tasks.edit(replace(task, schedule=Once(datetime(2027, 3, 1, 15))), reschedule=True)
    await kith.until("23:00")

    assert await kith.rings() == ["2027-03-01T09:00+01:00", "2027-03-01T15:00+01:00"]
    assert [message.state for message in await kith.inbox()] == ["open", "acknowledged"]


@pytest.mark.parametrize("schedule", [NINE, DAILY])
@pytest.mark.parametrize("verb", ["tasks.cancel", "tasks.hold", "answers.done", "answers.skip", "answers.snooze"])
async def test_after_undo_it_rings_as_if_nothing_had_happened(kith, schedule, verb):
    task = await kith.add("walk", schedule)
    service, method = verb.split(".")
    await kith.engine.tasks.undo(await getattr(getattr(kith.engine, service), method)(task.id))
    await kith.until("12:00")

    assert await kith.rings() == ["2027-03-01T09:00+01:00"]


async def test_undoing_done_makes_a_must_do_nag_again(kith):
    task = await kith.add("insulin", NINE, must_do=True)
    await kith.until("09:01")
    await kith.engine.tasks.undo(await kith.engine.answers.done(task.id))
    await kith.until("09:05")

    assert len(kith.screen.heard) == 2


async def test_undoing_a_new_reminder_leaves_no_trace(kith):
    await kith.engine.tasks.undo(await kith.engine.tasks.remind("remind me every day at 9am to walk"))

    assert await kith.engine.tasks.active() == await kith.engine.tasks.history() == []


async def test_undo_is_refused_once_the_task_has_fired(kith):
    task = await kith.add("walk", DAILY)
    change = await kith.engine.answers.snooze(task.id)
    await kith.until("12:00")

    with pytest.raises(BadInput, match="no longer"):
        await kith.engine.tasks.undo(change)


async def test_purge_takes_old_ended_tasks_and_all_their_records(kith):
    old, nagging = await kith.add("old", NINE), await kith.add("nagging", NINE, must_do=True)
    await kith.add("active", once("2028-01-01T09:00"))
    await kith.until("09:00")
    await kith.engine.answers.done(old.id)
    await kith.asleep_until("2027-04-15T08:00")
    await kith.engine.tasks.cancel((await kith.add("recent", DAILY)).id)

    assert descriptions(await kith.engine.tasks.purge(older_than=timedelta(days=30))) == ["old"]
    assert descriptions(await kith.engine.tasks.history()) == ["recent", "nagging"]
    with closing(sqlite3.connect(kith.home.database)) as database:
        stored = "\n".join(database.iterdump())
    assert (old.id in stored, nagging.id in stored) == (False, True)


async def test_the_journal_holds_none_of_the_users_words(kith):
    await kith.add("secret plan", NINE)
    await kith.add("secret script", NINE, action=script("echo secret >&2; exit 1"))
    await kith.until("09:00")

    with closing(sqlite3.connect(kith.home.database)) as database:
        journal = str(database.execute("SELECT * FROM journal").fetchall())
    assert ("failed" in journal, "secret" in journal) == (True, False)


async def test_a_pause_mutes_and_skips_but_the_users_own_reminders_appear(kith):
    await kith.add("mine", NINE)
    polite = await kith.add("polite", every(60), respects_pause=True)
    await kith.engine.pause.begin("90 minutes")
    await kith.off_until("08:30")
    await kith.until("10:00")

    assert (kith.screen.titles, kith.voice.titles) == (["mine", "polite"], ["polite"])
    assert await kith.log(polite) == ["added", "skipped", "fired"]


async def test_a_pause_with_no_end_lasts_until_resume(kith):
    await kith.add("polite", DAILY, respects_pause=True)
    await kith.engine.pause.begin()
    await kith.until(timedelta(days=20))
    await kith.engine.pause.end()
    assert await kith.inbox() == []

    await kith.until("09:00")
    assert kith.voice.titles == ["polite"]


async def test_one_unreadable_task_is_set_aside_and_stops_no_other(kith):
    broken = await kith.add("broken", DAILY)
    await kith.add("sound", NINE)
    with closing(sqlite3.connect(kith.home.database)) as database, database:
        gone = '{"type": "recurring", "cron": "0 9 * * *", "tz": "Gone/Away"}'
        database.execute("UPDATE tasks SET schedule = ? WHERE id = ?", (gone, broken.id))
    await kith.until(timedelta(days=3))

    told, rung = kith.screen.titles
    assert (told.startswith("“broken” is paused"), rung) == (True, "sound")
