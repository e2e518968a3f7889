"""What is forgotten leaves no word in the home."""

import asyncio
import random
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest

from app.base import backups
from app.base.database import connect
from app.base.errors import NotFound
from app.memory import scrubbing, turn_store
from tests.memory.talking import files_holding, remembered
from tests.support import recalling


async def upkeep(kith):
    await kith.engine.settled()
    return {task.id for task in await kith.engine.tasks.active(built_in=True)}


async def test_a_forgotten_memory_is_nowhere_in_the_file(talk):
    kith, forgetting = talk.kith, talk.memories.forgetting
    await talk.say("what rhymes with orange?", "Door hinge.")
    await talk.say("I see a therapist, Dr Quillfeather", "Quillfeather is a fine name. How are you?")
    lesson = {"situation": "Talk of Quillfeather", "approach": "ask", "outcome": "fine", "exchange": 2}
    await talk.summarise(
        "My therapist is Dr Quillfeather",
        summary="Rhymes were found. The user sees Quillfeather.",
        topics=["rhymes", "Quillfeather"],
        strategies=[lesson],
        promises=[{"text": "ask about Quillfeather", "when": "tomorrow at 9", "exchange": 2}],
    )
    talk.model.say(calls=[("recall", {"query": "therapist Quillfeather"})], reasoning="It was Quillfeather.")
    await talk.say("who is my therapist?", "It is Quillfeather. Lovely weather, too.")
    [first] = await talk.memories.keeping.listed()
    latest = await talk.memories.keeping.edit(first.id, text="My therapist is Dr Ottoline Quillfeather")
    await kith.ask("what do you remember about my therapist?")
    thread = await kith.engine.history.current()
    digest = {"digest": "Sees a shrink named Quillfeather.", "digest_through": 2}
    await kith.engine.database.write(lambda tx: turn_store.change_thread(tx, thread.id, **digest))
    assert files_holding(kith.home, "quillfeather")

    gone = await forgetting.memory(latest.id)

    assert (gone.memories, gone.wiped) == (2, True)
    assert files_holding(kith.home, "quillfeath", "ottolin", "therapist", "shrink", first.id + "summary") == []
    shown = await talk.conversation()
    assert (shown.summary, shown.topics) == ("Rhymes were found.", ("rhymes",))
    lines = await talk.lines()
    assert lines[:4] == ["what rhymes with orange?", "Door hinge.", "[forgotten]", "[forgotten] How are you?"]
    assert lines[-1] == "[forgotten] Lovely weather, too."
    assert await kith.engine.tasks.active() == []
    await talk.summarise()
    assert "Quillfeather" not in talk.summaries[-1]


async def test_a_reply_that_only_had_it_in_view_is_left_alone(talk):
    pinned = await talk.memories.keeping.add("I work from home on Fridays", pinned=True)
    await talk.say("how does a kettle function?", "Heat does the work.")
    await recalling.talk(talk.kith, "As you know, I work from home on Fridays. The cat approves.", kind="imported")

    await talk.memories.forgetting.memory(pinned.id)

    lines = [
        [x.text for x in (await talk.memories.past.show(each.id)).turns] for each in await talk.memories.past.listed()
    ]
    assert lines == [["[forgotten] The cat approves."], ["how does a kettle function?", "Heat does the work."]]


async def test_forgetting_one_thing_about_anna_leaves_the_rest_of_her(talk):
    jazz = await talk.memories.keeping.add("My friend Anna likes jazz")
    await talk.say("who sent Anna that parcel?", "Anna did not say.")
    await talk.say("any idea for a gift for Anna?", "A jazz record. Or socks.")
    await talk.say("why?", "Everyone needs socks.")
    await talk.say("why?", "They wear out.")
    await talk.kith.ask("forget that")

    await talk.memories.forgetting.memory(jazz.id)

    assert (await talk.lines())[:7] == [
        *("who sent Anna that parcel?", "Anna did not say."),
        *("[forgotten]", "[forgotten] Or socks."),
        *("why?", "Everyone needs socks."),
        "[forgotten]",
    ]


@pytest.mark.parametrize("secret", ["Zoë wohnt in Überlingen", "我的护照在蓝色文件夹里"])
async def test_other_scripts_are_erased_too(talk, secret):
    talk.model.say(calls=[("remember", {"text": secret})])
    await talk.say(secret, f"Noted: {secret}")

    await talk.kith.ask("forget that")

    assert files_holding(talk.kith.home, secret[-5:], secret[-4:].encode("unicode_escape").decode()) == []


async def test_an_approval_and_its_message_go_with_the_memory(talk):
    await talk.kith.meet({"autonomy.can_initiate": [], "autonomy.must_ask": ["log_learning"]})
    await talk.say("my safe opens with marmoset", "", calls=[("remember", {"text": "My safe opens with marmoset"})])
    [approval] = await talk.kith.engine.approvals.waiting()
    talk.model.say("Noted.")
    await talk.kith.engine.approvals.approve(approval.id)
    await talk.kith.engine.settled()

    await talk.kith.ask("forget that")

    assert files_holding(talk.kith.home, "marmoset") == []


async def test_no_stale_copy_stays_in_a_page_that_was_split(kith):
    """Zeroing the deleted rows is not enough for that."""
    chance = random.Random(1)
    kept, gone = (await recalling.talk(kith, "hello"))[0], (await recalling.talk(kith, "hello"))[0]

    def fill(tx):

        said = []
        for number in range(1500):
            like = gone if number % 10 == 0 else kept
            text = ("pangolin " if like is gone else "x") * chance.randrange(1, 40)
            turn_store.add_turns(tx, [turn := replace(like, id=f"t{number}", text=text)])
            said.append(turn)
            turn_store.save_turn(tx, replace(chance.choice(said[-5:]), note="y" * chance.randrange(900)))

    await kith.engine.database.write(fill)
    await kith.engine.recall.search("pangolin")
    await kith.engine.memories.forgetting.conversation(gone.conversation_id)

    assert files_holding(kith.home, "pangolin") == []


async def test_forgetting_a_conversation_takes_the_memories_drawn_from_it(talk):
    kith, forgetting = talk.kith, talk.memories.forgetting
    older = await talk.memories.keeping.add("My passport is in the blue folder")
    await kith.ask("remember that my passport is in the credenza")
    await talk.say("I once met a capybara in Lima")
    await kith.ask("remember that I like tea")
    await talk.summarise(summary="A capybara.")
    thread = await kith.engine.history.end()
    await kith.ask("remember that I like tea")
    assert "capybara" in await kith.ask("what do you remember about Lima?")

    gone = await forgetting.conversation(thread.id)

    assert (gone.memories, gone.kept) == (1, 1)
    assert await remembered(kith) == [older.text, "I like tea"]
    assert files_holding(kith.home, "capybara", "credenza", thread.id) == []
    with pytest.raises(NotFound):
        await forgetting.conversation(thread.id)


async def test_the_memories_can_be_kept_and_a_waiting_approval_cannot(talk):
    await talk.kith.meet()
    await talk.kith.ask("remember that I like tea")
    await talk.say("tidy up for me", "", calls=[("run_command", {"command": "echo capybara"})])
    assert await talk.kith.engine.approvals.waiting()

    await talk.memories.forgetting.conversation((await talk.conversation()).id, keep_memories=True)

    [memory] = await talk.memories.keeping.listed()
    assert (memory.text, memory.conversation_id) == ("I like tea", None)
    assert files_holding(talk.kith.home, "capybara") == []
    assert (await talk.kith.engine.approvals.waiting(), await talk.kith.inbox()) == ([], [])


async def test_it_offers_to_purge_the_backups_and_leaves_a_sound_one(kith):
    await kith.ask("remember that my safe opens with marmoset")
    await kith.ask("remember that I like tea")
    await kith.until(timedelta(days=1, hours=2))

    assert "2 backups may still hold it" in await kith.ask("forget about my safe")
    assert len(files_holding(kith.home, "marmoset")) == 2
    assert await kith.ask("purge the backups") == "Replaced 2 backups with one fresh one."

    assert files_holding(kith.home, "marmoset") == []
    [fresh] = backups.backups_in(kith.home)
    await kith.engine.backups.restore(fresh)
    assert await remembered(kith) == ["I like tea"]


async def test_the_file_is_not_rewritten_just_as_a_reminder_is_due(kith):
    memory = await kith.engine.memories.keeping.add("My safe opens with marmoset")
    await kith.remind("in 1 minute to take my pills")
    await kith.until(timedelta(seconds=59.5))

    assert not (await kith.engine.memories.forgetting.memory(memory.id)).wiped
    assert "scrub" in await upkeep(kith)

    await kith.off_until(timedelta(minutes=10))
    await kith.until(timedelta(minutes=10))
    assert "scrub" not in await upkeep(kith)
    assert files_holding(kith.home, "marmoset") == []


async def test_a_large_file_waits_for_the_night_and_a_reader_only_delays_the_wiping(kith, monkeypatch):
    monkeypatch.setattr(scrubbing, "REWRITTEN_AT_ONCE", 0)
    monkeypatch.setattr(scrubbing, "LOG_TRIES", 1)
    memory = await kith.engine.memories.keeping.add("My safe opens with marmoset")
    with closing(connect(kith.home.database)) as reader:
        reader.executescript("BEGIN; SELECT count(*) FROM tasks")
        assert not (await kith.engine.memories.forgetting.memory(memory.id)).wiped
    assert await kith.next_fire(await kith.engine.tasks.get("scrub")) == "2027-03-02T04:00"

    await kith.until("04:01")

    assert "scrub" not in await upkeep(kith)
    assert files_holding(kith.home, "marmoset") == []


async def test_history_is_kept_for_as_long_as_the_setting_says(kith):
    await recalling.talk(kith, "I once met a capybara", days_ago=40)
    await kith.ask("my neighbour keeps an ocelot")
    await kith.ask("remember that I like tea")
    await kith.asleep_until(timedelta(days=20))
    await kith.ask("my neighbour keeps bees too")
    assert "retention" not in await upkeep(kith)

    await kith.engine.settings.change({"memory.history_days": 30})
    await kith.until(timedelta(minutes=1))
    assert [each.opening for each in await kith.engine.memories.past.listed()] == ["my neighbour keeps an ocelot"]

    await kith.asleep_until(timedelta(days=11))
    await kith.engine.memories.forgetting.purge_backups()
    assert files_holding(kith.home, "capybara", "ocelot") == []
    assert [each.opening for each in await kith.engine.memories.past.listed()] == ["my neighbour keeps bees too"]
    assert await remembered(kith) == ["I like tea"]

    await kith.engine.settings.change({"memory.history_days": 0})
    assert "retention" not in await upkeep(kith)


async def test_a_reply_that_is_under_way_does_not_bring_it_back(talk):
    kith = talk.kith
    await kith.ask("remember that my therapist is Dr Quillfeather")
    [memory] = await talk.memories.keeping.listed()
    again = [("remember", {"text": "My therapist is Dr Quillfeather"})]
    held = talk.model.hold("Well, it is Quillfeather. Lovely weather, too.", calls=again)
    talk.model.say("Quillfeather, as I said.")
    asking = asyncio.ensure_future(kith.ask("whom do I see?"))
    await held.reached()

    await talk.memories.forgetting.memory(memory.id)
    held.release()

    assert "Lovely weather" in await asking
    assert files_holding(kith.home, "quillfeather") == []
