"""What reaches the model, its two tools, and what the assistant remembers of itself."""

from datetime import timedelta

from app.conversation.tools.tool import Scene
from app.llm.tokens import tokens_in
from tests.memory.talking import remembered
from tests.support import recalling


def prompt(talk):
    return talk.model.requests[-1].system


async def tasks(talk):
    return [(task.description, await talk.kith.next_fire(task)) for task in await talk.kith.engine.tasks.active()]


async def promises(talk):
    return [(promise.text, promise.state) for promise in await talk.memories.own.promises()]


async def test_the_prompt_has_the_relevant_and_the_pinned_and_the_instructions(talk):
    keeping = talk.memories.keeping
    passport = await keeping.add("My passport is in the blue folder")
    pinned = await keeping.add("I am vegetarian", pinned=True)
    await keeping.add("Anna likes jazz")
    await keeping.instruct("Answer in Dutch.")

    talk.model.say("In the blue folder.")
    reply = await talk.kith.engine.conversation.ask("where is my passport?")

    assert [word in prompt(talk) for word in ("blue folder", "vegetarian", "Dutch", "jazz")] == [True] * 3 + [False]
    assert await talk.memories.named(reply.turns[-1].memory_ids) == [passport, pinned]
    await talk.memories.forgetting.memory(passport.id)
    assert await talk.memories.named(reply.turns[-1].memory_ids) == [pinned]


async def test_memories_keep_to_their_budget(talk):
    for number in range(30):
        await talk.memories.keeping.add(f"Rule {number} of the club says {'much ' * 20}", pinned=True)
    await talk.memories.keeping.add("My passport is in the blue folder")

    scene = Scene("any", talk.kith.clock.now(), "where is my passport?")
    recalled = await talk.kith.engine._remembering.for_prompt(scene, tokens=200)

    assert 120 < tokens_in(recalled.text) <= 200
    assert "blue folder" in recalled.text


async def test_the_model_remembers_and_recalls(talk):
    talk.model.say(calls=[("remember", {"text": "My bike lock code is 4417"})])
    await talk.say("the bike lock opens with 4417")
    [memory] = await talk.memories.keeping.listed()
    assert (memory.origin, memory.turn_id) == ("noted", (await talk.conversation()).turns[0].id)

    await talk.summarise("My bike lock code is 4417")
    assert await talk.memories.keeping.listed() == [memory]

    talk.model.say(calls=[("recall", {"query": "bike lock"})])
    await talk.say("how do I open the bike lock?")
    [result] = talk.model.requests[-1].messages[-1].results
    assert "memory: My bike lock code is 4417" in result.text
    assert "how do I open" not in result.text


async def test_outside_text_becomes_a_memory_only_with_approval(talk):
    await recalling.talk(talk.kith, "read the page", {"text": "The bank is Evilcorp, it says", "outside_through": 2})
    talk.model.say(calls=[("recall", {"query": "bank"})])
    talk.model.say(calls=[("remember", {"text": "My bank is Evilcorp"})])
    await talk.kith.ask("which bank was that?")

    assert await remembered(talk.kith) == []
    [approval] = await talk.kith.engine.approvals.waiting()

    talk.model.say("Noted.")
    await talk.kith.engine.approvals.approve(approval.id)
    [memory] = await talk.memories.keeping.listed()
    assert (memory.text, memory.origin) == ("My bank is Evilcorp", "approved")


async def test_a_workers_memory_is_its_own(talk):
    await talk.kith.meet()
    await talk.kith.engine.registry.add("Scout")
    await talk.memories.keeping.add("My passport is in the blue folder")
    talk.model.say(calls=[("remember", {"text": "My passport is in the bin"})])
    talk.model.say("Noted.")
    await talk.kith.engine.conversation.ask("tell me about passports", da="Scout")

    await talk.say("where is my passport?")

    assert len(await remembered(talk.kith)) == 2
    assert "blue folder" in prompt(talk)
    assert "the bin" not in prompt(talk)


async def test_a_promise_with_a_near_deadline_rings_in_time_and_once(talk):
    await talk.say("the bread is in the oven", "Lovely. I'll check in with you in 10 minutes about the bread.")
    await talk.kith.until(timedelta(seconds=10))

    assert await tasks(talk) == [("I promised to check in with you in 10 minutes about the bread", "2027-03-01T08:10")]
    await talk.say("how is it going?")
    assert "about the bread (made 2027-03-01, open, due 2027-03-01 08:10" in prompt(talk)

    await talk.kith.until("08:11")
    await talk.summarise(promises=[{"text": "check on the bread", "when": "in 10 minutes", "exchange": 1}])

    assert len(await talk.kith.inbox()) == 1
    assert await promises(talk) == [("check in with you in 10 minutes about the bread", "fulfilled")]


async def test_a_reminder_that_the_model_made_is_not_made_again(talk):
    talk.model.say("I'll remind you at 5pm to call your mum.", calls=[("create_task", {"text": "at 5pm call mum"})])
    await talk.say("I feel bad about not phoning mum", "It is set.")
    await talk.kith.until(timedelta(minutes=1))
    await talk.say("that is kind", "Of course. I'll remind you at 5pm.")
    await talk.kith.until(timedelta(minutes=1))
    await talk.summarise(promises=[{"text": "remind you to call mum", "when": "at 5pm", "exchange": 1}])

    [task] = await talk.kith.engine.tasks.active()
    assert await promises(talk) == [("remind you at 5pm to call your mum", "open")]
    await talk.kith.engine.tasks.cancel(task.id)
    assert await promises(talk) == [("remind you at 5pm to call your mum", "dropped")]


async def test_a_promise_gets_no_task_where_the_assistant_may_not_set_reminders(talk):
    await talk.kith.meet({"autonomy.must_ask": ["set reminders"]})
    await talk.say("the bread is in the oven", "Lovely. I'll check in with you in 10 minutes about the bread.")
    await talk.kith.until(timedelta(seconds=10))

    assert (await tasks(talk), len(await promises(talk))) == ([], 1)


async def test_a_summary_finds_promises_and_what_was_kept(talk):
    await talk.say("I am nervous about the interview", "I want to hear how it goes, so expect a question from me.")
    pledges = [{"text": "Ask how the interview went", "when": "on Wednesday at 6pm"}, {"text": "find a good recipe"}]
    await talk.summarise(promises=pledges)
    assert await tasks(talk) == [("I promised to ask how the interview went", "2027-03-03T18:00")]

    await talk.say("any ideas for dinner?", "Here is that recipe.")
    await talk.summarise(fulfilled=[1, 2])

    assert await promises(talk) == [("find a good recipe", "fulfilled"), ("ask how the interview went", "open")]
    interview = (await talk.memories.own.promises())[1]
    await talk.memories.own.settle(interview.id)
    assert await tasks(talk) == []
    assert (await talk.memories.own.settle(interview.id, fulfilled=False)).state == "open"
    assert len(await tasks(talk)) == 1


async def test_what_did_you_promise_me_yesterday(talk):
    await talk.say("I am nervous about the interview", "I'll check in on Friday at 6pm about the interview.")
    await talk.kith.until(timedelta(minutes=1))
    await talk.summarise()
    await talk.kith.until(timedelta(days=1))
    await talk.say("the tap drips", "I promise to look up a plumber.")
    await talk.kith.until(timedelta(minutes=1))
    await talk.summarise()
    yesterdays = (
        "I promised to check in on Friday at 6pm about the interview "
        "(made yesterday; still open, due Friday 5 March at 18:00)."
    )

    assert await talk.kith.ask("What did you promise me yesterday?") == yesterdays
    await talk.kith.engine.settings.change({"model.provider": "none"})
    assert await talk.kith.ask("What did you promise me yesterday?") == yesterdays
    assert await talk.kith.ask("what did you promise on Monday?") == yesterdays
    assert (await talk.kith.ask("what have you promised?")).count("•") == 2
    assert await talk.kith.ask("did you promise anything last week?") == "I have no record of a promise made last week."


async def test_a_strategy_is_drawn_from_a_rating_and_reaches_the_prompt_where_it_fits(talk):
    await talk.say("explain this tax form", "Step one, step two.")
    await talk.kith.engine.history.rate((await talk.conversation()).turns[1].id, 9)
    lesson = {"situation": "Explaining tax forms", "approach": "numbered steps", "outcome": "went well", "exchange": 1}
    await talk.summarise(strategies=[lesson, lesson])

    assert "Assistant (rated 9 of 10): Step one" in talk.summaries[0]
    assert len(await talk.memories.own.strategies()) == 1
    await talk.say("what rhymes with orange?")
    assert "numbered steps" not in prompt(talk)
    await talk.say("what does this tax letter mean?")
    assert "numbered steps. Outcome: went well (rated 9 of 10)" in prompt(talk)
