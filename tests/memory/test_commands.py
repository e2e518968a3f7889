"""`kith memory` and `kith history`, with no engine running."""

import pytest

from tests.memory.talking import files_holding, findings
from tests.support.process import QuickKith


@pytest.fixture
def alone(tmp_path):
    with QuickKith(tmp_path) as kith:
        yield kith


def test_that_is_found_across_commands(alone):
    alone.says("ask", "remember that my passport is in the blue folder")
    assert "“My passport is in the blue folder”" in alone.json("ask", "where is my passport?")["reply"]
    alone.says("ask", "forget that")
    alone.says("memory", "add", "my visa is in the red folder")
    alone.says("ask", "forget that")

    assert alone.json("memory", "list") == []
    assert files_holding(alone.home, "passport", "folder") == []


def test_a_memory_is_added_changed_and_forgotten(alone):
    added = alone.json("memory", "add", "-", typed="I prefer window seats\r\n")
    assert (added["text"], added["category"], added["origin"]) == ("I prefer window seats", "preferences", "added")
    edited = alone.json("memory", "edit", added["id"], "I prefer aisle seats")
    alone.says("memory", "pin", edited["id"])
    assert "preferences, pinned  I prefer aisle seats" in alone.says("memory", "list", "--search", "AISLE")
    assert alone.json("memory", "list", "--category", "facts") == []
    assert "superseded  I prefer window seats" in alone.says("memory", "history", edited["id"])
    assert alone.says("memory", "restore", added["id"]) == "Restored “I prefer window seats”.\n"
    alone.says("backup")

    assert "1 backup may still hold it" in alone.says("memory", "forget", edited["id"])
    gone = alone.json("memory", "forget", added["id"], "--purge-backups")

    assert (gone["id"], gone["text"], gone["category"]) == (added["id"], added["text"], "preferences")
    assert files_holding(alone.home, "seats") == []
    assert "There is no memory" in alone.refuses("memory", "forget", added["id"])
    assert "empty" in alone.refuses("memory", "add", " ")


def test_the_standing_instructions(alone):
    alone.says("memory", "instructions", "Answer in Dutch.")
    assert alone.json("memory", "instructions") == {"text": "Answer in Dutch."}
    assert alone.says("memory", "instructions", "--clear") == "There are no standing instructions.\n"


def test_a_conversation_is_listed_summarised_and_forgotten(alone, scripted):
    alone.says("ask", "my greenhouse is too cold")
    [listed] = alone.json("history", "list")
    assert (listed["topics"], listed["summarised"], listed["ended_at"]) == (["greenhouse", "cold"], False, None)
    assert "takes a model" in alone.refuses("history", "summarise", status=1)

    alone.home.config.write_text(scripted.toml())
    scripted.say(findings("I have a greenhouse", summary="A cold greenhouse."))
    assert alone.says("history", "summarise").startswith("A cold greenhouse. New memories: 1.")
    assert "user: my greenhouse is too cold" in alone.says("history", "show", listed["id"])
    assert alone.says("memory", "promises") == "Nothing has been promised.\n"

    assert "went with it: 1" in alone.says("history", "forget", listed["id"])
    assert files_holding(alone.home, "greenhouse") == []
