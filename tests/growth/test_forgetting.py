"""What the user has had forgotten, or made private, does not live on in what was drawn from it."""

import asyncio
from dataclasses import replace

import pytest

from app.memory.keeping import drafted
from tests.support.living import DAY, answering, is_growth, rate, talk

SAID = "My sister Annika lives in Tromsø"
PROSE = {"topics": ["Family"], "notable_moments": ["Sam spoke of a sibling in northern Norway."], "learning": None}
DRAWN = {
    "traits": [{"trait": "warmth", "points": 1, "evidence": "Sam misses Norway."}],
    "opinions": [
        {"topic": "Relatives", "belief": "Sam has a sibling far away.", "evidence": "Monday."},
        {"topic": "Scores", "belief": "Sam rates generously.", "evidence": "Tuesday."},
    ],
    "lessons": [{"kind": "preference", "text": "News from Norway", "evidence": "Monday."}],
}
TRACES = (b"annika", b"troms", b"norway", b"sibling")


def in_the_file(kith, words=TRACES):
    stored = b"".join(path.read_bytes() for path in kith.home.database.parent.glob("kith.db*")).lower()
    return [word for word in words if word in stored]


@pytest.fixture
async def told(kith, llm):
    answering(llm, diary=PROSE, growth=DRAWN)
    thread = await talk(kith, SAID)
    draft = drafted(SAID, "told", kith.clock.now())
    memory = (await kith.engine.memories.keeping.keep(replace(draft, conversation_id=thread.id), exchange=1)).memory
    await kith.asleep_until(DAY)
    answering(llm, diary=PROSE | {"notable_moments": ["Sam was pleased."], "topics": ["Praise"]}, growth=DRAWN)
    await rate(kith, 10)
    await kith.asleep_until(7 * DAY)
    assert in_the_file(kith) == list(TRACES)
    return memory, thread


@pytest.mark.parametrize("what", ["memory", "conversation"])
async def test_forgetting_reaches_the_diary_opinions_the_log_and_the_identity(kith, growth, told, what):
    memory, thread = told
    forgetting = kith.engine.memories.forgetting

    await (forgetting.memory(memory.id) if what == "memory" else forgetting.conversation(thread.id))
    await kith.engine.settled()

    assert in_the_file(kith) == []
    tuesday, monday = await growth.diary.entries()
    assert (monday.interaction_count, monday.written_by, monday.topics) == (1, "rules", ())
    assert tuesday.notable_moments == ("Sam was pleased.",)
    assert [each.topic for each in await growth.opinions.held()] == ["Scores"]
    assert kith.engine.registry.primary.growth.learned_preferences == ()
    [moved] = await growth.log.events(kinds=["trait_adjusted"])
    assert (await growth.log.undo(moved.id)).evidence == "[forgotten]"


async def test_a_stated_opinion_that_says_it_goes_too(kith, growth):
    await growth.opinions.add("Family", SAID)
    await growth.opinions.add("Tea", "Green is best")
    memory = await kith.engine.memories.keeping.add(SAID)

    await kith.engine.memories.forgetting.memory(memory.id)

    assert ([each.topic for each in await growth.opinions.held()], in_the_file(kith)) == (["Tea"], [])


async def test_what_is_forgotten_while_the_model_writes_is_not_saved(kith, growth, llm):
    thread = await talk(kith, SAID)
    held = llm.hold(PROSE)
    writing = asyncio.ensure_future(growth.diary.write())
    await held.reached()

    await kith.engine.memories.forgetting.conversation(thread.id)
    held.release()

    assert ((await writing).written_by, in_the_file(kith)) == ("rules", [])


async def test_a_reminder_that_is_made_private_leaves_the_diary_and_the_prompts(kith, growth, llm):
    answering(llm, growth={"traits": []})
    task = await kith.remind("every day at 7am to use the Zorblax cream")
    for _ in range(7):
        await kith.until("07:01")
        await kith.engine.answers.snooze(task.id, "30 minutes")
    [habit] = [each for each in await growth.opinions.held() if "Zorblax" in each.belief]
    for _ in range(5):
        await growth.opinions.confirm(habit.id)
    await kith.until(DAY)
    assert "Zorblax" in await growth.for_prompt("wren")

    await kith.engine.tasks.edit(replace(task, private=True), reschedule=False)

    assert await growth.for_prompt("wren") == ""
    await kith.until(7 * DAY)
    shown = (await growth.diary.entries(), await growth.opinions.held(archived=True), await growth.log.events())
    assert "Zorblax" not in str(shown) + [each.text for each in llm.requests if is_growth(each)][-1]
