"""Talking to Kith with no model. It is Monday 1 March 2027, 08:00."""

from datetime import timedelta

import pytest

from app.base.errors import BadInput


async def coming(kith):
    return {
        task.description: task.next_fire and kith.on_the_wall(task.next_fire)
        for task in await kith.engine.tasks.active()
    }


async def test_a_plain_reminder_is_saved_at_once_and_rings(kith):
    assert await kith.ask("remind me tomorrow at 9am to review PRs") == "Saved “review PRs”: tomorrow at 09:00."

    await kith.until("2027-03-02T09:00")

    assert kith.screen.titles == ["review PRs"]


async def test_the_reply_owns_up_to_what_was_assumed(kith):
    reply = await kith.ask("remind me on Friday to pay the rent")

    assert reply == "Saved “pay the rent”: Friday 5 March at 09:00. (No time given: 09:00.)"


async def test_the_reply_says_that_a_reminder_will_nag(kith):
    assert "It rings until you answer." in await kith.ask("make sure I leave for the airport at 5pm")


async def test_a_preview_changes_nothing_and_an_assumption_can_be_overruled(kith):
    conversation, sentence = kith.engine.conversation, "remind me tomorrow at 5 to feed the cat"
    [assumption] = (await conversation.preview(sentence)).reading.assumed
    assert await coming(kith) == {}

    other = next(option for option in assumption.options if option.value != assumption.chosen)
    reply = await conversation.ask(sentence, {assumption.key: other.value})

    assert reply.text == "Saved “feed the cat”: tomorrow at 05:00."
    assert await coming(kith) == {"feed the cat": "2027-03-02T05:00"}


async def test_a_missing_time_is_asked_for_and_the_answer_outlasts_a_restart(kith):
    question = await kith.engine.conversation.ask("remind me to call mum")
    assert (question.asks, question.change) == (True, None)

    await kith.off_until(timedelta(minutes=2))
    await kith.ask("tomorrow at 6pm")

    assert await coming(kith) == {"call mum": "2027-03-02T18:00"}


async def test_an_answer_that_cannot_be_used_is_asked_about_again(kith):
    await kith.ask("remind me to call mum")

    assert (await kith.engine.conversation.ask("February 30")).asks
    await kith.ask("6pm")

    assert await coming(kith) == {"call mum": "2027-03-01T18:00"}


@pytest.mark.parametrize("meanwhile", ["asdf", "what reminders do I have?"])
async def test_a_slip_or_a_look_at_the_list_leaves_the_question_open(kith, meanwhile):
    await kith.ask("remind me to call mum")

    assert "still open" in await kith.ask(meanwhile)
    await kith.ask("6pm")

    assert await coming(kith) == {"call mum": "2027-03-01T18:00"}


async def test_no_date_saves_it_under_anytime(kith):
    await kith.ask("remind me to fix the bike")

    assert await kith.ask("no date") == "Saved “fix the bike” under Anytime."
    assert "fix the bike (no date)" in await kith.ask("what reminders do I have?")


async def test_a_new_reminder_is_not_taken_for_the_answer(kith):
    await kith.ask("remind me to call mum")
    sentence, lost = "remind me at 5pm to stretch", "“call mum” got no time, so it is not saved."

    assert (await kith.engine.conversation.preview(sentence)).note == lost
    assert await kith.ask(sentence) == f"Saved “stretch”: today at 17:00. {lost}"
    assert await coming(kith) == {"stretch": "2027-03-01T17:00"}


async def test_saying_the_same_reminder_with_its_time_loses_nothing(kith):
    await kith.ask("remind me to call mum")

    assert await kith.ask("remind me at 5pm to call mum") == "Saved “call mum”: today at 17:00."


@pytest.mark.parametrize(
    ("chore", "at"),
    [
        ("buy milk", "18:00"),
        ("book dentist checkup", "18:00"),
        ("drop off the parcel", "18:00"),
        ("prepare for Thursday's review", "18:00"),
        ("take insulin 30 minutes before dinner", "17:30"),
    ],
)
async def test_something_to_do_is_asked_about(kith, chore, at):
    assert (await kith.engine.conversation.ask(chore)).asks
    await kith.ask("6pm")

    assert await coming(kith) == {chore: f"2027-03-01T{at}"}


@pytest.mark.parametrize("way", ["never mind", "closing the window", "waiting"])
async def test_a_question_that_was_left_takes_no_answer(kith, way):
    await kith.ask("remind me to call mum")
    if way == "waiting":
        await kith.until(timedelta(minutes=11))
    elif way == "closing the window":
        await kith.engine.conversation.drop_question()
    else:
        assert await kith.ask(way) == "All right. Nothing was changed."

    await kith.ask("6pm")

    assert "call mum" not in await coming(kith)


async def test_by_friday_stays_overdue_until_it_is_done(kith):
    assert "Due by Friday 5 March" in await kith.ask("remind me to file the taxes by Friday")

    await kith.until("2027-03-09T08:00")
    assert "file the taxes (overdue" in await kith.ask("what reminders do I have?")
    await kith.ask("I filed the taxes")

    assert await kith.ask("what reminders do I have?") == "You have no reminders."


@pytest.mark.parametrize(
    "remark",
    [
        "what time is it in Tokyo?",
        "the meeting yesterday at 3pm was dull",
        "thanks",
        "is it Friday tomorrow?",
        "loved that film",
        "take care",
        "work is hard",
        "can you write a poem",
    ],
)
async def test_a_question_or_remark_schedules_nothing(kith, remark):
    assert "nothing was saved" in await kith.ask(remark)
    assert await coming(kith) == {}


async def test_text_past_the_limit_is_refused(kith):
    with pytest.raises(BadInput, match="2,000"):
        await kith.ask("remind me at 5pm to " + "x" * 2000)
