"""What the index holds follows the rows, and what is deleted leaves no trace."""

import sqlite3
from contextlib import closing

import pytest

from app.memory.memory_store import memories
from app.memory.turn_store import conversations, turns
from tests.support.recalling import change, found, note, remove, talk


def stored_bytes(kith, tmp_path):
    """Every page that is in use. Freed pages and the log are the business of whoever deletes."""
    (copy := tmp_path / "copy.db").unlink(missing_ok=True)
    with closing(sqlite3.connect(kith.home.database)) as database:
        database.execute("VACUUM INTO ?", (str(copy),))
    return copy.read_bytes()


async def test_tool_results_and_conversations_off_the_record_are_not_found(kith):
    await talk(kith, "I keep bees", {"role": "tool", "text": "bees make honey"})
    await talk(kith, "my bees are a secret", off_record=True)

    assert await found(kith, "bees") == ["I keep bees"]


async def test_a_conversation_leaves_the_index_and_returns_as_its_record_is_switched(kith):
    [turn] = await talk(kith, "I keep bees")
    assert await found(kith, "bees")

    await change(kith, conversations, turn.conversation_id, off_record=True)
    assert await found(kith, "bees") == []
    await change(kith, conversations, turn.conversation_id, off_record=False)
    assert await found(kith, "bees") == ["I keep bees"]


async def test_a_turn_is_found_once_it_has_stopped_running(kith):
    [turn] = await talk(kith, {"text": "Otters hold", "state": "running"})
    assert await found(kith, "otters") == []

    await change(kith, turns, turn.id, text="Otters hold hands", state="done")
    assert await found(kith, "otters") == ["Otters hold hands"]


async def test_a_memory_is_found_by_its_present_words_until_it_is_superseded(kith):
    memory = await note(kith, "I live in Leeds")
    assert await found(kith, "Leeds")

    await change(kith, memories, memory, text="I live in York")
    assert (await found(kith, "Leeds"), await found(kith, "York")) == ([], ["I live in York"])
    await change(kith, memories, memory, superseded_by="another")
    assert await found(kith, "York") == []
    await change(kith, memories, memory, superseded_by=None)
    assert await found(kith, "York") == ["I live in York"]


async def test_an_assistants_own_memories_and_jobs_are_hidden_from_the_others(kith):
    await note(kith, "kiwi for all")
    await note(kith, "kiwi of Wren", assistant_id="wren")
    await talk(kith, "kiwi in a job", kind="job", assistant_id="wren")
    await talk(kith, "kiwi in a chat", assistant_id="wren")

    assert sorted(await found(kith, "kiwi", assistant_id="moss")) == ["kiwi for all", "kiwi in a chat"]
    assert len(await found(kith, "kiwi", assistant_id="wren")) == len(await found(kith, "kiwi")) == 4


async def test_a_hit_says_who_spoke_and_whether_it_is_outside_text(kith):
    await talk(kith, "Read the page", {"text": "It praises llamas", "outside_through": 2})

    hit, *_ = await kith.engine.recall.search("llamas")
    assert (hit.kind, hit.speaker, hit.outside) == ("turn", "assistant", True)


@pytest.mark.parametrize("others", [0, 2000])
@pytest.mark.parametrize("what", ["memory", "edit", "turn", "conversation"])
async def test_no_trace_of_deleted_words_stays_in_the_file(kith, tmp_path, what, others):
    await talk(kith, *(f"filler number{each} w{each * 7919} v{each * 104729}" for each in range(others)))
    if what in ("memory", "edit"):
        memory = await note(kith, "my code is zqxjkv 护照")
    else:
        _, secret, _ = await talk(kith, "before", "my code is zqxjkv 护照", "after")
    assert await found(kith, "zqxjkv")
    assert b"qxjkv" in stored_bytes(kith, tmp_path)

    match what:
        case "memory":
            await remove(kith, memories, memory)
        case "edit":
            await change(kith, memories, memory, text="I have no code")
        case "turn":
            await remove(kith, turns, secret.id)
        case "conversation":
            await remove(kith, conversations, secret.conversation_id)
    await kith.engine.recall.scrub()

    stored = stored_bytes(kith, tmp_path)
    assert b"qxjkv" not in stored
    assert "照".encode() not in stored
    assert await found(kith, "zqxjkv") == []
    assert bool(await found(kith, "number7")) == bool(others)
