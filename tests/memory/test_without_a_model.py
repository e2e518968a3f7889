"""Remembering, asking and forgetting in plain sentences."""

from datetime import timedelta

import pytest

from app.base.errors import BadInput
from app.memory.memory import MAX_INSTRUCTIONS, MAX_MEMORY
from tests.memory.talking import files_holding, remembered

PASSPORT = "My passport is in the blue folder"


@pytest.fixture
def keeping(kith):
    return kith.engine.memories.keeping


async def test_it_remembers_answers_and_forgets(kith, keeping):
    assert await kith.ask("Remember that my passport is in the blue folder") == f"I will remember “{PASSPORT}”."
    [memory] = await keeping.listed()
    [conversation] = await kith.engine.memories.past.listed()
    assert (memory.category, memory.origin, memory.at) == ("facts", "told", kith.clock.now())
    assert memory.conversation_id == conversation.id
    assert memory.turn_id == (await kith.engine.memories.past.show(conversation.id)).turns[0].id

    await kith.off_until(timedelta(days=1))
    for question in ("where is my passport?", "Where did I put my passport", "do you remember where my passport is?"):
        assert await kith.ask(question) == f"I remember: “{PASSPORT}” (yesterday)."

    assert (await kith.ask("forget that")).startswith(f"Forgotten: “{PASSPORT}”.")
    await kith.ask("purge the backups")
    assert files_holding(kith.home, "passport", "blue folder") == []
    assert (await kith.ask("where is my passport?")).startswith("I remember nothing about that.")


async def test_a_preview_changes_nothing(kith, keeping):
    await keeping.add(PASSPORT)

    texts = ("remember I like tea", "forget about my passport")
    plans = [await kith.engine.conversation.preview(text) for text in texts]

    assert [plan.text for plan in plans] == ["Remember “I like tea”.", f"Forget for good: “{PASSPORT}”."]
    assert await remembered(kith) == [PASSPORT]


async def test_questions_find_their_own_memory(kith):
    answers = {
        "what's the wifi password?": "the wifi password is tulip-77",
        "when is the budget meeting?": "the budget meeting is on Friday at 3",
        "what time is the budget meeting on Friday?": "the budget meeting is on Friday at 3",
        "When is Anna's birthday?": "Anna's birthday is on 3 May",
        "who is my dentist": "my dentist is Dr. Okafor",
        "where does Jürgen live?": "Jurgen lives in Zürich",
        "where did I park?": "I parked on level 3",
        "remember when we went to Paris?": "we went to Paris in June 2019",
        "我的护照在哪里?": "我的护照在蓝色文件夹里",
    }
    for text in set(answers.values()):
        await kith.ask(f"remember that {text}")

    for question, text in answers.items():
        assert (await kith.ask(question)).lower() == f"i remember: “{text.lower()}” (today).", question
    assert "3 May" in await kith.ask("what should I bake for Anna?")
    assert "tulip" not in await kith.ask("what is my bank password?")
    assert (await kith.ask("what do you remember about Anna?")).count("“") == 1
    assert await kith.ask("what do you remember about Bob?") == "I remember nothing about that."
    assert await kith.engine.tasks.active() == []


async def test_remember_to_stays_a_reminder_and_a_timed_fact_says_that_it_will_not_ring(kith):
    assert (await kith.ask("Remember to call mum at 5")).startswith("Saved “call mum”")
    assert "It will not ring" in await kith.ask("remember that the meeting is on Friday at 3")
    assert "ring" not in await kith.ask("remember that my locker is number 212")

    assert [task.description for task in await kith.engine.tasks.active()] == ["call mum"]
    assert await remembered(kith) == ["The meeting is on Friday at 3", "My locker is number 212"]


async def test_forgetting_a_reminder_leaves_the_memories(kith):
    await kith.ask("remember that my dentist is Dr. Okafor")
    assert "?" in await kith.ask("remind me to buy milk")
    assert await kith.ask("forget it") == "All right. Nothing was changed."
    await kith.ask("remind me at 5 to stretch")
    assert (await kith.ask("forget that")).startswith("Cancelled “stretch”")
    await kith.ask("remind me at 6 to see the dentist")
    assert "nothing was changed" in await kith.ask("forget about the dentist")
    assert (await kith.ask("forget the dentist reminder")).startswith("Cancelled “see the dentist”")

    assert await remembered(kith) == ["My dentist is Dr. Okafor"]


async def test_forget_that_means_neither_an_older_memory_nor_a_task(kith):
    await kith.remind("tomorrow at 9 to take my pills")
    await kith.ask("remember that I like tea")
    await kith.ask("remember that I like jazz")

    await kith.ask("forget that")
    assert (await kith.ask("forget that")).startswith("That is forgotten already.")
    await kith.ask("my pin is 4417")
    assert await kith.ask("forget that") == "Forgotten: “my pin is 4417”."

    assert await remembered(kith) == ["I like tea"]
    assert len(await kith.engine.tasks.active()) == 1


async def test_forget_it_is_about_the_reminder_that_has_just_rung(kith):
    await kith.remind("in 2 minutes to stretch")
    await kith.ask("remember that I like tea")
    await kith.until(timedelta(minutes=3))

    await kith.ask("forget it")

    assert await remembered(kith) == ["I like tea"]


async def test_nothing_is_forgotten_on_a_doubtful_match(kith, keeping):
    known = [PASSPORT, "Anna likes jazz", "Anna lives in Oslo"]
    for text in known:
        await keeping.add(text)
    await kith.until(timedelta(hours=1))

    for text in ("forget about Anna", "forget blue", "forget about my passport photo", "forget everything"):
        assert "Forgotten:" not in await kith.ask(text)
    await kith.ask("where is my passport?")
    await kith.ask("forget it")
    await kith.ask("what do you remember about Anna?")
    offered = await kith.ask("forget that")
    assert await remembered(kith) == known

    await kith.ask(offered.splitlines()[1].rpartition("say ")[2].strip("“”"))
    assert len(await remembered(kith)) == 2
    await kith.ask("forget everything about Anna")
    await kith.ask("forget about my passport")
    assert await remembered(kith) == []
    assert not any("forget" in turn.text.lower() for turn in (await _conversation(kith)).turns)


async def test_remember_this_points_at_what_was_just_said(kith):
    await kith.ask("my blood group is A+")
    await kith.ask("remember this")
    await kith.ask("remember my blood group is A-")

    assert await remembered(kith) == ["My blood group is A+", "My blood group is A-"]


async def test_a_repeat_a_request_and_a_feeling_raise_importance(kith, keeping):
    plain, asked = await keeping.add("The bins go out on Tuesday", origin="imported"), await keeping.add(PASSPORT)
    felt = await keeping.add("I am terrified of dogs")

    assert "I knew that already." in await kith.ask("remember that my passport is in the blue folder!")

    again = await keeping.get(asked.id)
    assert plain.importance < asked.importance < again.importance < felt.importance < 1
    assert (again.mentions, len(await keeping.listed())) == (2, 3)


async def test_a_newer_fact_supersedes_an_older_one_which_can_be_restored(kith, keeping):
    older = await keeping.add(PASSPORT, pinned=True)

    assert f"in place of “{PASSPORT}”" in await kith.ask("remember that my passport is in the safe")
    assert "folder" not in await kith.ask("where is my passport?")
    newer, earlier = await keeping.history(older.id)
    assert (newer.text, newer.pinned, earlier.text) == ("My passport is in the safe", True, PASSPORT)

    await keeping.restore(older.id)
    assert await remembered(kith) == [PASSPORT]
    await keeping.restore(newer.id, beside=True)
    assert await remembered(kith) == [PASSPORT, newer.text]


async def test_a_password_that_differs_by_a_capital_is_another(keeping):
    await keeping.add("The wifi password is tulips")
    await keeping.add("The wifi password is Tulip")

    assert [memory.text for memory in await keeping.listed()] == ["The wifi password is Tulip"]


async def test_a_decision_keeps_its_reason_and_an_edit_its_history(kith, keeping):
    decided = await keeping.add("We chose the night train because it is cheaper")
    edited = await keeping.edit(decided.id, text="We chose the ferry", rationale="Anna gets no sleep on trains")

    assert (decided.category, decided.rationale) == ("decisions", "it is cheaper")
    assert [each.id for each in await keeping.history(decided.id)] == [edited.id, decided.id]
    assert "Why: Anna gets no sleep" in await kith.ask("why did we choose the ferry?")


async def test_bad_input_is_refused_with_its_cause(kith, keeping):
    await keeping.add("x" * MAX_MEMORY)
    for text, cause in ((" ", "empty"), ("x" * (MAX_MEMORY + 1), "2,000"), ("[INFO] heartbeat ok", "log")):
        with pytest.raises(BadInput, match=cause):
            await keeping.add(text)
    with pytest.raises(BadInput, match="2,000"):
        await keeping.instruct("x" * (MAX_INSTRUCTIONS + 1))

    assert "log" in await kith.ask("remember this: 2027-03-01 08:00:01 ERROR db: locked")
    assert len(await keeping.listed()) == 1
    assert await keeping.listed(search="\"% OR '") == []


async def test_a_conversation_has_topics_and_waits_with_no_model(kith):
    await kith.ask("my greenhouse is too cold for the tomatoes")
    await kith.ask("we grow tomatoes in that greenhouse")
    await kith.engine.history.end()
    await kith.until(timedelta(days=1))

    conversation = await _conversation(kith)
    assert (conversation.topics[:2], conversation.summarised) == (("greenhouse", "tomatoes"), False)
    assert "too cold" in await kith.ask("what did I say about the greenhouse?")


async def test_plain_reminders_arm_no_upkeep(kith):
    await kith.ask("remind me at 5 to stretch")
    await kith.ask("remember that I like tea")

    built_in = {task.id for task in await kith.engine.tasks.active(built_in=True)}
    assert built_in.isdisjoint({"review", "scrub", "retention"})


async def _conversation(kith):
    past = kith.engine.memories.past
    return await past.show((await past.listed())[0].id)
