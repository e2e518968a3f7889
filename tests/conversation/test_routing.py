"""Which sentences reach a model, when there is one."""

import asyncio

import pytest

from app.conversation import model_turns, replies
from app.schedule.task import Notify, Prompt


@pytest.mark.parametrize(
    "sentence",
    [
        "remind me at 5pm to stretch",
        "remind me to call mum",
        "remind me in 10 minutes",
        "remind me on 30 February to pay rent",
        "remind me every morning to check the news",
        "dentist Friday at 5",
        "write report tomorrow at 9",
        "in 10 minutes check the oven",
        "every day at 3 fetch the kids",
        "every Friday at 3pm, check newsletter stats",
        "what reminders do I have?",
        "what's on tomorrow?",
        "show me my reminders for next week",
        "cancel the gym",
        "cancel the dentist reminder",
        "move the gym to Friday at 6pm",
        "snooze 10 minutes",
        "did I go to the gym?",
        "undo",
    ],
)
async def test_a_plain_reminder_or_command_never_goes_to_the_model(kith, llm, sentence):
    await kith.remind("tomorrow at 6pm to go to the gym")

    assert not (await kith.engine.conversation.preview(sentence)).for_model
    await kith.ask(sentence)
    assert llm.requests == []


async def test_talk_goes_to_the_model_whatever_times_and_verbs_it_holds(kith, llm):
    sentences = [
        "hello",
        "write a poem about cats",
        "I have a meeting tomorrow at 3, how should I prepare?",
        "help me plan a party for Saturday at 7pm",
        "draft an email to Bob saying I'm off on Monday",
        "look up trains to Rome tomorrow at 9",
        "delete the old logs in my downloads",
        "skip the intro and give me the gist",
        "give me tips for running better meetings",
        "did I mention my sister?",
        "I finished the report",
        "yes, tomorrow at 9",
        "write a haiku about Monday",
        "delegate to Scout: research flights for next week",
        "remind me about that tomorrow at 9",
        "a long paste " * 200,
    ]

    assert [each for each in sentences if not (await kith.engine.conversation.preview(each)).for_model] == []


async def test_the_user_can_hand_any_sentence_to_the_model(kith, llm):
    llm.say("Here is a plan.")

    assert (await kith.engine.conversation.ask("plan my day tomorrow", {"reader": "model"})).text == "Here is a plan."


async def test_with_no_model_kith_says_what_it_can_do_and_how_to_connect_one(kith):
    reply = await kith.ask("what is the capital of Peru?")

    assert replies.WHAT_I_CAN_DO in reply
    assert "kith model connect" in reply


async def test_local_only_is_named_as_the_cause(kith, scripted):
    await scripted.connect(kith, priced=True, local_only=True)

    assert replies.MODEL_BLOCKED in await kith.ask("what is the capital of Peru?")
    assert scripted.requests == []


@pytest.mark.parametrize(
    ("answer", "saved"), [("yes", ["2027-03-03T09:00"]), ("2", []), ("Friday", ["2027-03-05T09:00"])]
)
async def test_a_time_that_only_the_model_can_read_is_shown_for_confirmation(kith, llm, answer, saved):
    llm.say({"what": "pack", "when": "3 March 2027 at 9am"})

    assert "“pack”: Wed" in await kith.ask("remind me two sleeps from now to pack")
    assert await kith.engine.tasks.active() == []
    await kith.ask(answer)

    assert [await kith.next_fire(task) for task in await kith.engine.tasks.active()] == saved
    assert len(llm.requests) == 1


async def test_in_an_outage_kith_asks_for_that_time_itself(kith, llm):
    llm.down = True

    assert "When" in await kith.ask("remind me on the first day of spring to plant beans")
    assert (await kith.ask("20 March")).startswith("Saved")


async def test_in_an_outage_a_reminder_that_points_back_is_still_saved(kith, llm):
    llm.down = True

    assert "without the model" in await kith.ask("remind me about that tomorrow at 9")
    [task] = await kith.engine.tasks.active()
    assert await kith.next_fire(task) == "2027-03-02T09:00"


@pytest.mark.parametrize(
    ("sentence", "job"),
    [
        ("every Friday at 3pm, check newsletter stats", "check newsletter stats"),
        ("Every morning at 7 tell me the news", "tell me the news"),
        ("please summarise https://example.org/news every day at 8", "summarise https://example.org/news"),
        ("every day at 8 give me a short summary of my day", "give me a short summary of my day"),
        ("every Monday at 9 check for new releases", "check for new releases"),
        ("tomorrow at 9 look up the price of gold", "look up the price of gold"),
    ],
)
async def test_a_job_for_the_model_becomes_a_prompt_task(kith, llm, sentence, job):
    reply = await kith.engine.conversation.ask(sentence)

    assert reply.change.task.action == Prompt(job)
    assert "I will do it then" in reply.text


async def test_it_stays_a_reminder_with_no_model_or_by_the_users_choice(kith, scripted):
    sentence = "every Friday at 3pm, check newsletter stats"
    assert (await kith.engine.tasks.remind(sentence)).task.action == Notify()

    await scripted.connect(kith)
    assert (await kith.engine.tasks.remind(sentence)).task.action == Prompt("check newsletter stats")
    assert (await kith.engine.conversation.ask(sentence, {"doer": "user"})).change.task.action == Notify()


async def test_a_reminder_that_is_worded_like_a_job_does_not_depend_on_the_model(kith, llm):
    for sentence in (
        "at 8pm give me a nudge to take my pills",
        "in 10 minutes give me a shout about the news",
        "every day at 9 give me the pills",
        "at 6pm tell me the oven needs turning off",
        "at 2pm tell me about the dentist",
        "tomorrow at 7 check in online for the flight",
        "every evening at 8 scan the receipts for the website",
    ):
        assert (await kith.engine.conversation.ask(sentence)).change.task.action == Notify(), sentence


@pytest.mark.parametrize("model", ["only talks", "saves it", "looks and fails", "hangs"])
async def test_a_reminder_that_points_back_is_saved_once_whatever_the_model_does(kith, llm, monkeypatch, model):
    match model:
        case "only talks":
            llm.say("Of course, I will remind you.")
        case "saves it":
            llm.say(calls=[("create_task", {"text": "remind me tomorrow at 9 to ring the vet"})])
            llm.say("Done.")
        case "looks and fails":
            llm.say(calls=[("list_tasks", {})])
            llm.fail(400)
        case "hangs":
            monkeypatch.setattr(model_turns, "REMINDER_WAITS_SECONDS", 0.05)
            monkeypatch.setattr(kith.engine.gateway, "complete", lambda *_: asyncio.Event().wait())

    reply = await kith.engine.conversation.ask("remind me about that tomorrow at 9")

    [task] = await kith.engine.tasks.active()
    assert (reply.change.task.id, await kith.next_fire(task)) == (task.id, "2027-03-02T09:00")
    assert "Saved" in reply.text
    assert "No reminder was set" not in reply.text


async def test_kith_asks_for_the_time_itself_when_the_model_hangs(kith, llm, monkeypatch):
    monkeypatch.setattr(model_turns, "REMINDER_WAITS_SECONDS", 0.05)
    monkeypatch.setattr(kith.engine.gateway, "structured", lambda *_: asyncio.Event().wait())

    assert "When" in await kith.ask("remind me two sleeps from now to pack")
