"""A repeat may be someone's medicine, so it never ends unasked. It is Monday 1 March 2027, 08:00."""

import pytest

ASKED = "“take metformin” repeats every day at 09:00. Cancel it this time, or for good?"


@pytest.fixture
async def saved(kith):
    await kith.ask("remind me every day at 9am to take metformin")
    return kith


@pytest.fixture
async def ringing(saved):
    await saved.until("09:01")
    return saved


async def next_ring(kith):
    tasks = await kith.engine.tasks.active()
    return next((kith.on_the_wall(task.next_fire)[8:] for task in tasks if task.next_fire), None)


@pytest.mark.parametrize(
    "sentence", ["stop", "stop it", "dismiss", "turn it off", "stop nagging me", "dismiss the metformin reminder"]
)
async def test_stop_answers_only_this_ring(ringing, sentence):
    assert await ringing.ask(sentence) == "Skipped: “take metformin”. Next: tomorrow at 09:00."
    assert ringing.screen.showing == {}


@pytest.mark.parametrize(
    "sentence", ["stop", "dismiss", "cancel", "delete it", "never mind", "cancel metformin on Friday"]
)
async def test_a_repeat_that_is_not_plainly_ended_is_asked_about(saved, sentence):
    reply = await saved.engine.conversation.ask(sentence)

    assert (reply.prompt, reply.options) == (ASKED, ("Only this time", "For good"))
    assert await next_ring(saved) == "01T09:00"


@pytest.mark.parametrize(
    ("answer", "left"),
    [("1", "02T09:00"), ("just this time", "02T09:00"), ("2", None), ("for good", None), ("cancel it for good", None)],
)
async def test_the_answer_says_how_much_is_cancelled(ringing, answer, left):
    assert (await ringing.ask("cancel")).startswith(ASKED)
    await ringing.ask(answer)

    assert (await next_ring(ringing), ringing.screen.showing) == (left, {})


async def test_yes_does_not_say_which(ringing):
    await ringing.ask("cancel")

    assert "still open" in await ringing.ask("yes")
    assert await next_ring(ringing) == "02T09:00"


@pytest.mark.parametrize("sentence", ["cancel metformin", "stop it for good", "move metformin to no date"])
async def test_ending_a_repeat_says_that_it_is_one_even_when_overdue(ringing, sentence):
    assert "repeats every day at 09:00" in (await ringing.engine.conversation.preview(sentence)).text
    assert "It repeated every day at 09:00." in await ringing.ask(sentence)
    assert await next_ring(ringing) is None


async def test_undoing_a_new_repeat_says_that_it_is_one(saved):
    assert await saved.ask("undo") == "Undid saving “take metformin”, which repeats every day at 09:00."
    assert await next_ring(saved) is None


async def test_stop_means_what_rings_and_not_what_was_just_saved(ringing):
    await ringing.ask("remind me at 5pm to cook")

    assert (await ringing.ask("stop")).startswith("Skipped: “take metformin”")


async def test_a_repeat_is_paused_and_resumed(saved):
    assert "until you resume it" in await saved.ask("pause metformin")
    await saved.until("2027-03-02T12:00")

    assert await saved.ask("resume metformin") == "Resumed “take metformin”. Next: tomorrow at 09:00."
    assert await saved.inbox() == []


@pytest.mark.parametrize("sentence", ["pause metformin for a week", "pause", "resume metformin"])
async def test_a_pause_that_cannot_be_kept_as_said_changes_nothing(saved, sentence):
    assert "nothing was changed" in (await saved.ask(sentence)).lower()
    assert await next_ring(saved) == "01T09:00"


async def test_done_says_that_earlier_rings_are_still_open(kith):
    await kith.ask("make sure I take metformin every day at 9am and 10am")
    await kith.until("10:01")

    assert "1 earlier ring is still open" in await kith.ask("done")
    assert "still open" not in await kith.ask("done")
