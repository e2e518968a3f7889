"""Asking about the reminders that there are. It is Monday 1 March 2027, 08:00."""

from datetime import timedelta

import pytest


def once(at):
    return {"type": "once", "at": f"2027-03-{at}"}


def daily(hours):
    return {"type": "recurring", "cron": f"0 {hours} * * *"}


async def coming(kith):
    return {task.description: kith.on_the_wall(task.next_fire)[8:] for task in await kith.engine.tasks.active()}


@pytest.fixture
async def busy(kith):
    await kith.add("review PRs", once("01T10:00"))
    await kith.add("call the dentist", once("02T14:30"))
    await kith.add("call the bank", once("04T11:00"))
    await kith.until(timedelta(minutes=30))
    return kith


async def test_the_reminders_are_listed_in_order(busy):
    await busy.add("take my pills", daily(21))

    assert (await busy.ask("What reminders do I have?")).splitlines() == [
        "You have 4 reminders:",
        "• review PRs (today at 10:00)",
        "• take my pills (every day at 21:00; next today at 21:00)",
        "• call the dentist (tomorrow at 14:30)",
        "• call the bank (Thursday 4 March at 11:00)",
    ]


async def test_a_day_can_be_asked_about(busy):
    assert await busy.ask("what reminders do I have tomorrow?") == "• call the dentist (tomorrow at 14:30)"
    assert (await busy.ask("what reminders do I have on Friday?")).startswith("Nothing is scheduled")


async def test_a_long_list_is_cut_and_says_so(kith):
    await kith.engine.tasks.add([{"description": f"chore {n}", "schedule": once("02T09:00")} for n in range(25)])

    lines = (await kith.ask("list my reminders")).splitlines()

    assert (lines[0], len(lines), lines[-1]) == ("You have 25 reminders:", 22, "and 5 more")


async def test_a_reminder_is_cancelled_by_some_of_its_words(busy):
    assert await busy.ask("cancel the PR review reminder") == "Cancelled “review PRs”."
    assert "review PRs" not in await coming(busy)


async def test_words_that_match_nothing_change_nothing(busy):
    assert "nothing was changed" in await busy.ask("cancel the yoga reminder")
    assert len(await coming(busy)) == 3


async def test_a_preview_says_what_would_be_cancelled(busy):
    plan = await busy.engine.conversation.preview("cancel the dentist reminder")

    assert plan.text == "Cancel “call the dentist” (tomorrow at 14:30)"
    assert len(await coming(busy)) == 3


@pytest.mark.parametrize("answer", ["2", "the second one", "last", "the bank, please", "the one on Thursday", "11am"])
async def test_where_several_match_it_asks_which(busy, answer):
    assert (await busy.ask("cancel the call reminder")).splitlines() == [
        "Which one do you mean?",
        "1. call the dentist (tomorrow at 14:30)",
        "2. call the bank (Thursday 4 March at 11:00)",
    ]

    assert await busy.ask(answer) == "Cancelled “call the bank”."


async def test_a_window_gets_the_question_and_its_options_apart(busy):
    conversation, sentence = busy.engine.conversation, "cancel the call reminder"

    for said in (await conversation.preview(sentence), await conversation.ask(sentence)):
        assert said.prompt == "Which one do you mean?"
        assert said.options == ("call the dentist (tomorrow at 14:30)", "call the bank (Thursday 4 March at 11:00)")
    assert (await conversation.ask("2")).options == ()


async def test_a_number_that_was_not_offered_leaves_the_question_open(busy):
    await busy.ask("cancel the call reminder")

    assert "still open" in await busy.ask("7")
    assert await busy.ask("1") == "Cancelled “call the dentist”."


async def test_a_new_reminder_is_not_taken_for_a_choice(busy):
    await busy.ask("cancel the call reminder")

    assert (await busy.ask("remind me at 5pm to call the bank")).startswith("Saved")
    assert len(await busy.engine.tasks.active()) == 4


async def test_it_means_the_reminder_that_was_just_saved(busy):
    await busy.ask("remind me at 5pm to stretch")
    await busy.until(timedelta(minutes=1))
    await busy.ask("remind me at 6pm to cook")

    assert await busy.ask("move it to 7pm") == "Moved “cook” to today at 19:00."
    assert await busy.ask("cancel that") == "Cancelled “cook”."


async def test_moving_to_a_day_keeps_the_time(busy):
    await busy.ask("move the dentist to Friday")

    assert (await coming(busy))["call the dentist"] == "05T14:30"


async def test_a_move_asks_which_and_then_when(busy):
    await busy.ask("reschedule the call")
    assert await busy.ask("1") == "To when should I move “call the dentist”?"
    await busy.ask("Wednesday at 4pm")

    assert (await coming(busy))["call the dentist"] == "03T16:00"


async def test_a_time_that_cannot_be_used_for_a_move_is_asked_about_again(busy):
    await busy.ask("reschedule the dentist")

    assert (await busy.engine.conversation.ask("February 30")).asks
    await busy.ask("Wednesday")

    assert (await coming(busy))["call the dentist"] == "03T14:30"


async def test_moving_a_repeat_moves_only_its_next_ring(kith):
    await kith.add("gym", daily(18))

    await kith.ask("move the gym to 8pm")
    await kith.until("2027-03-02T23:00")

    rings = [kith.on_the_wall(message.sent_at) for message in await kith.inbox()]
    assert rings == ["2027-03-02T18:00", "2027-03-01T20:00"]


async def test_snooze_means_what_has_just_rung(busy):
    await busy.until("2027-03-02T14:31")

    assert await busy.ask("snooze 20 minutes") == "Snoozed “call the dentist” until today at 14:51."
    await busy.until("14:51")

    assert busy.screen.titles == ["review PRs", "call the dentist", "call the dentist"]


async def test_snooze_with_nothing_ringing_changes_nothing(busy):
    assert await busy.ask("snooze 20 minutes") == "No reminder is waiting, so nothing was changed."


async def test_took_my_pills_answers_the_ring_and_is_remembered(kith):
    await kith.add("take my pills", daily(9))
    await kith.until("09:05")
    assert (await kith.ask("did I take my pills?")).startswith("Not yet")

    await kith.ask("took my pills")
    await kith.until("12:00")

    assert (await kith.ask("did I take my pills?")).startswith("Yes: “take my pills” was done today at 09:05.")
    assert kith.screen.showing == {}
    await kith.until("08:00")
    assert (await kith.ask("did I take my pills?")).startswith("Not today")


async def test_taking_them_early_cancels_that_ring_and_saying_it_twice_not_the_next(kith):
    await kith.add("take my pills", daily("9,21"))

    assert "It will not ring today at 09:00." in await kith.ask("I took my pills")
    assert "It still rings today at 21:00." in await kith.ask("I took my pills")
    await kith.until("22:00")

    assert [kith.on_the_wall(message.due_at) for message in await kith.inbox()] == ["2027-03-01T21:00"]
    assert (await kith.ask("did I take my pills?")).startswith("Not yet")


async def test_a_one_off_that_was_done_days_ago_is_still_known(busy):
    await busy.ask("I called the dentist")
    await busy.until("2027-03-03T12:00")

    assert (await busy.ask("did I call the dentist?")).startswith("Yes: “call the dentist” was done Monday 1 March")


async def test_a_similar_reminder_is_never_taken_for_the_one_that_was_named(busy):
    await busy.ask("cancel the dentist reminder")

    assert "nothing was changed" in await busy.ask("cancel the call the dentist reminder")
    assert "call the bank" in await coming(busy)


async def test_skipping_leaves_the_rest_of_a_repeat(kith):
    await kith.add("gym", daily(18))

    await kith.ask("skip the gym reminder")

    assert await coming(kith) == {"gym": "02T18:00"}


@pytest.mark.parametrize(
    "sentence", ["cancel my 2:30 reminder", "cancel tomorrow's reminder", "cancel the call reminder tomorrow"]
)
async def test_a_reminder_can_be_named_by_its_time(busy, sentence):
    assert await busy.ask(sentence) == "Cancelled “call the dentist”."


@pytest.mark.parametrize("sentence", ["cancel the dentist reminder on Friday", "cancel all my reminders"])
async def test_what_is_in_doubt_is_not_cancelled(busy, sentence):
    assert "nothing was changed" in await busy.ask(sentence)
    assert len(await coming(busy)) == 3


async def test_cancelling_one_day_of_a_repeat_leaves_the_rest(kith):
    await kith.add("gym", daily(18))

    await kith.ask("cancel the gym reminder today")

    assert await coming(kith) == {"gym": "02T18:00"}


async def test_skipping_tonight_never_skips_this_morning(kith):
    await kith.add("take my pills", daily("9,21"))

    assert "Only the next" in await kith.ask("skip my pills tonight")
    await kith.until("09:01")
    await kith.ask("done")
    await kith.ask("skip my pills tonight")

    assert await coming(kith) == {"take my pills": "02T09:00"}


async def test_a_question_about_yesterday_is_not_answered_with_today(kith):
    await kith.add("take my pills", daily(9))
    await kith.until("2027-03-02T09:05")
    await kith.ask("took my pills")

    reply = await kith.ask("did I take my pills yesterday?")

    assert reply == "“take my pills” rang:\n• yesterday at 09:00: not marked done"


async def test_a_snooze_owns_up_to_the_time_that_it_assumed(busy):
    await busy.until("10:01")

    assert await busy.ask("snooze until tomorrow") == (
        "Snoozed “review PRs” until tomorrow at 09:00. (No time given: 09:00.)"
    )


@pytest.mark.parametrize("sentence", ["when is the dentist?", "do I have a dentist reminder?"])
async def test_a_question_about_one_reminder_gets_only_that_one(busy, sentence):
    assert await busy.ask(sentence) == "• call the dentist (tomorrow at 14:30)"
    assert await busy.ask(sentence.replace("dentist", "vet")) == "No reminder matches “vet”."


@pytest.mark.parametrize(
    ("sentence", "at"),
    [
        ("move the dentist an hour earlier", "02T13:30"),
        ("bring the dentist forward by 30 minutes", "02T14:00"),
        ("move the dentist an hour later", "02T15:30"),
        ("move the dentist 2 days later", "04T14:30"),
    ],
)
async def test_earlier_and_later_count_from_the_reminders_own_time(busy, sentence, at):
    await busy.ask(sentence)

    assert (await coming(busy))["call the dentist"] == at


async def test_a_reminder_is_not_moved_into_the_past(busy):
    assert "is in the past" in await busy.ask("move the dentist 3 days earlier")
    assert (await coming(busy))["call the dentist"] == "02T14:30"


async def test_again_snoozes_what_has_rung(busy):
    await busy.until("10:01")

    assert await busy.ask("remind me again in 5 minutes") == "Snoozed “review PRs” until today at 10:06."


@pytest.mark.parametrize(
    ("now", "sentence"),
    [
        ("09:00", "remind me again in 5 minutes"),
        ("10:01", "remind me again about the oven in 5 minutes"),
        ("10:01", "remind me in 5 minutes to review PRs again"),
    ],
)
async def test_again_is_a_new_reminder_where_no_such_thing_has_rung(busy, now, sentence):
    await busy.until(now)

    assert (await busy.ask(sentence)).startswith("Saved")


async def test_undo_names_the_last_change_and_takes_it_back_once(busy):
    await busy.ask("cancel the dentist reminder")

    assert (await busy.engine.conversation.preview("undo")).text == "Undo cancelling “call the dentist”"
    assert await busy.ask("undo") == "Undid cancelling “call the dentist”."
    assert (await coming(busy))["call the dentist"] == "02T14:30"
    assert "nothing to undo" in await busy.ask("undo")


@pytest.mark.parametrize(("minutes", "reply"), [(6, "no longer be undone"), (11, "nothing to undo")])
async def test_undo_leaves_what_has_rung_since_or_is_long_ago(kith, minutes, reply):
    await kith.ask("remind me every 5 minutes to stir")
    await kith.until(timedelta(minutes=minutes))

    assert reply in await kith.ask("undo that")
    assert "stir" in await coming(kith)
