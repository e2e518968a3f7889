"""Done, snooze and skip, and reminders that must be done."""

from dataclasses import replace
from datetime import timedelta

import pytest

from app.base.errors import BadInput
from tests.support.virtual import cron, every, once

NINE = once("2027-03-01T09:00")


async def test_a_plain_reminder_stays_open_and_does_not_repeat(kith):
    await kith.add("stretch", NINE)
    await kith.until(timedelta(days=3))

    [shown] = kith.screen.heard
    assert ([button.label for button in shown.buttons], shown.stays) == (["Done", "Snooze"], True)
    assert [message.state for message in await kith.inbox()] == ["open"]


async def test_done_records_when_and_takes_the_pop_up_away(kith):
    task = await kith.add("stretch", NINE)
    await kith.until("09:07")
    await kith.press("Done")

    [message] = await kith.inbox()
    assert (message.state, kith.on_the_wall(message.closed_at)) == ("completed", "2027-03-01T09:07")
    assert kith.screen.showing == {}
    assert await kith.log(task) == ["added", "fired", "done"]


async def test_a_snoozed_reminder_returns_once_even_across_a_restart(kith):
    await kith.add("stretch", NINE)
    await kith.until("09:01")
    await kith.press("Snooze")
    await kith.off_until("09:05")
    await kith.until("09:10:59")
    assert kith.screen.showing == {}

    await kith.until("09:11")
    assert kith.screen.titles == ["stretch"] * 2
    await kith.off_until("10:00")
    await kith.until(timedelta(days=2))
    assert kith.screen.titles == ["stretch"] * 2
    assert [message.state for message in await kith.inbox()] == ["open"]


async def test_a_snooze_takes_a_length_in_words(kith):
    task = await kith.add("stretch", NINE)
    await kith.until("09:01")
    change = await kith.engine.answers.snooze(task.id, "20 minutes")

    assert kith.on_the_wall(change.until) == "2027-03-01T09:21"


async def test_snoozing_ahead_moves_one_ring_and_leaves_the_rest(kith):
    task = await kith.add("walk", cron("0 9 * * *"))
    await kith.engine.answers.snooze(task.id)
    await kith.until("2027-03-02T12:00")

    assert await kith.rings() == ["2027-03-01T09:10+01:00", "2027-03-02T09:00+01:00"]


async def test_a_ring_that_was_brought_forward_is_neither_repeated_nor_announced_again(kith):
    task = await kith.add("walk", cron("0 18 * * *"))
    await kith.engine.answers.move_once(task.id, kith.at("16:00"))
    agenda = [kith.on_the_wall(item.at) for item in await kith.engine.agenda.days(days=2)]
    await kith.until("17:00")

    assert agenda == ["2027-03-01T16:00", "2027-03-02T18:00"]
    assert await kith.next_fire(task) == "2027-03-02T18:00"


async def test_a_ring_can_be_moved_away_and_back(kith):
    task = await kith.add("walk", cron("0 18 * * *"))
    await kith.engine.answers.move_once(task.id, kith.at("16:00"))
    await kith.engine.answers.move_once(task.id, kith.at("18:00"))
    await kith.until("23:00")

    assert await kith.rings() == ["2027-03-01T18:00+01:00"]


async def test_a_second_press_on_an_old_pop_up_changes_nothing(kith):
    task = await kith.add("pills", cron("0 9 * * *"))
    await kith.until("09:00")
    done, snooze = kith.screen.heard[0].buttons
    for button in (done, done, snooze):
        button.press()
        await kith.engine.settled()

    assert await kith.log(task) == ["added", "fired", "done"]
    assert await kith.next_fire(task) == "2027-03-02T09:00"


async def test_an_unanswered_occurrence_is_recorded_as_missed_when_the_next_comes(kith):
    task = await kith.add("pills", cron("0 9 * * *"))
    await kith.until("2027-03-02T09:30")

    today, yesterday = await kith.inbox()
    assert (yesterday.state, kith.on_the_wall(yesterday.closed_at)) == ("expired", "2027-03-02T09:00")
    assert list(kith.screen.showing) == [today.id]
    assert "missed" in await kith.log(task)


@pytest.mark.parametrize("verb", ["done", "skip", "did"])
async def test_doing_it_early_cancels_that_ring_only(kith, verb):
    task = await kith.add("pills", cron("0 9 * * *"))
    await getattr(kith.engine.answers, verb)(task.id)
    await kith.engine.tasks.hold(task.id)
    await kith.engine.tasks.resume(task.id)

    assert await kith.next_fire(task) == "2027-03-02T09:00"
    await kith.until("2027-03-02T12:00")
    assert await kith.rings() == ["2027-03-02T09:00+01:00"]


async def test_took_my_pills_and_did_i_work_with_no_model(kith):
    task = await kith.add("take my pills", cron("0 9 * * *"))
    await kith.until("09:20")
    before = await kith.ask("did I take my pills?")
    await kith.ask("took my pills")
    await kith.until("11:00")
    after = await kith.ask("did I take my pills?")

    assert before.startswith("No")
    assert (after.startswith("Yes"), "9:20" in after) == (True, True)
    assert await kith.next_fire(task) == "2027-03-02T09:00"


async def test_saying_it_twice_never_cancels_the_next_dose(kith):
    task = await kith.add("pills", cron("0 9,21 * * *"))
    await kith.until("09:05")
    await kith.engine.answers.did(task.id)
    await kith.until("10:00")
    await kith.engine.answers.did(task.id)

    assert await kith.next_fire(task) == "2027-03-01T21:00"


async def test_doing_it_just_before_the_next_dose_is_about_that_dose(kith):
    task = await kith.add("pills", cron("0 9,21 * * *"))
    await kith.until("20:30")
    await kith.engine.answers.did(task.id)

    assert [message.state for message in await kith.inbox()] == ["expired"]
    assert await kith.next_fire(task) == "2027-03-02T09:00"


@pytest.mark.parametrize(
    ("schedule", "next_fire"),
    [
        (every(3 * 24 * 60), "2027-03-08T14:00"),
        ({"type": "recurring", "rrule": "FREQ=DAILY;INTERVAL=3;BYHOUR=9"}, "2027-03-08T09:00"),
    ],
)
async def test_a_repeat_may_count_from_its_last_completion(kith, schedule, next_fire):
    task = await kith.add("water the plants", schedule | {"from_completion": True})
    await kith.until("2027-03-05T14:00")
    await kith.press("Done")

    assert await kith.next_fire(task) == next_fire


async def test_there_is_nothing_to_answer_on_a_task_that_is_over(kith):
    task = await kith.add("stretch", NINE)
    await kith.engine.answers.done(task.id)

    with pytest.raises(BadInput, match="completed"):
        await kith.engine.answers.done(task.id)


@pytest.mark.parametrize(("label", "state"), [("Done", "completed"), ("Skip", "skipped")])
async def test_a_must_do_repeats_every_five_minutes_until_it_is_answered(kith, label, state):
    await kith.add("insulin", NINE, must_do=True)
    await kith.until("09:14:59")
    assert len(kith.screen.heard) == len(kith.voice.heard) == 3
    assert all(shown.must_do and shown.stays for shown in kith.screen.heard)

    await kith.press(label)
    await kith.until(timedelta(days=1))
    assert len(kith.screen.heard) == 3
    assert [message.state for message in await kith.inbox()] == [state]


@pytest.mark.parametrize("sentence", ["make sure I take my pills at 9am", "nag me at 9am to take my pills"])
async def test_a_sentence_can_ask_for_nagging(kith, sentence):
    await kith.ask(sentence)
    await kith.until("09:05")

    assert len(kith.screen.heard) == 2


async def test_a_must_do_never_expires_and_ignores_the_lateness_limit(kith):
    await kith.add("insulin", cron("0 9 * * *"), must_do=True, max_lateness_seconds=60)
    await kith.asleep_until("20:00")
    await kith.asleep_until("2027-03-02T20:00")

    assert [message.state for message in await kith.inbox()] == ["open", "open"]
    assert len(kith.screen.showing) == 2


async def test_a_must_do_is_never_folded_into_a_digest(kith):
    await kith.add("insulin", NINE, must_do=True)
    for hour in (10, 11, 12, 13):
        await kith.add(f"at {hour}", once(f"2027-03-01T{hour}:00"))
    await kith.off_until("20:00")

    assert kith.screen.titles == ["insulin", "While you were away: 4 reminders"]


async def test_a_must_do_is_back_on_screen_as_soon_as_kith_is(kith):
    await kith.add("insulin", NINE, must_do=True)
    await kith.until("09:01")
    await kith.off_until("09:02")

    assert kith.screen.titles == ["insulin"] * 2


async def test_a_must_do_keeps_nagging_after_the_clock_is_set_back(kith):
    await kith.add("insulin", NINE, must_do=True)
    await kith.until("09:01")
    await kith.asleep_until(timedelta(hours=-1))
    await kith.until(timedelta(minutes=5))

    assert len(kith.screen.heard) == 3


async def test_a_snoozed_must_do_is_quiet_and_then_nags_again(kith):
    await kith.add("insulin", NINE, must_do=True)
    await kith.until("09:00")
    await kith.press("Snooze")
    await kith.until("09:09")
    assert len(kith.screen.heard) == 1

    await kith.until("09:15")
    assert len(kith.screen.heard) == 3


async def test_the_tick_in_the_editor_applies_to_a_reminder_that_has_rung(kith):
    task = await kith.add("insulin", NINE)
    await kith.until("09:00")
    await kith.engine.tasks.edit(replace(task, must_do=True), reschedule=False)
    await kith.until("09:05")
    assert len(kith.screen.heard) == 2

    await kith.engine.tasks.edit(task, reschedule=False)
    await kith.until("12:00")
    assert len(kith.screen.heard) == 2


async def test_moving_one_dose_past_the_next_is_refused_and_a_long_snooze_says_what_it_leaves_out(kith):
    task = await kith.remind("every day at 8pm to take my pills")

    assert "rings again tomorrow at 20:00" in await kith.ask("move my pills to Thursday at 9pm")
    with pytest.raises(BadInput, match="rings again before that"):
        await kith.engine.answers.move_once(task.id, kith.at("2027-03-04T21:00"))
    assert await kith.engine.tasks.get(task.id) == task

    warning = "left out too, from tomorrow at 20:00 on"
    assert warning in (await kith.engine.conversation.preview("snooze my pills for 2 days")).text
    assert warning in await kith.ask("snooze my pills for 2 days")


async def test_a_corrected_dose_is_corrected_on_screen_and_in_every_later_ring(kith):
    await kith.ask("make sure I take 10 mg at 9am")
    await kith.until("09:01")
    [task] = await kith.engine.tasks.history()
    change = await kith.engine.tasks.edit(replace(task, description="take 5 mg"), reschedule=False)
    await kith.engine.settled()
    assert [each.title for each in kith.screen.showing.values()] == ["take 5 mg"]

    await kith.until("09:05")
    assert (kith.voice.titles, (await kith.inbox())[0].text) == (["take 10 mg", "take 5 mg"], "take 5 mg")
    await kith.engine.tasks.undo(change)
    assert (await kith.inbox())[0].text == "take 10 mg"


async def test_a_done_that_was_pressed_by_mistake_can_be_taken_back(kith):
    await kith.ask("make sure I take my pills every day at 9am")
    for _ in range(2):
        await kith.until("09:00")
        await kith.press("Done")
    change = await kith.engine.answers.reopen((await kith.inbox())[0].id)

    assert kith.on_the_wall(change.task.last_done) == "2027-03-01T09:00"
    assert (await kith.ask("did I take my pills?")).startswith("Not yet")
    await kith.until("09:05")
    assert len(kith.screen.showing) == 1
