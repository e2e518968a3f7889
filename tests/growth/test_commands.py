"""The commands, and the JSON that scripts rely on."""

import pytest

from tests.support.process import QuickKith, zone_at_midday

ENTRY = {"date", "interaction_count", "topics", "mood", "avg_rating", "notable_moments", "learning"}
OPINION = {"id", "topic", "belief", "confidence", "source", "evidence_count", "first_observed", "last_confirmed"}
EVENT = {"id", "timestamp", "type", "subject", "details", "before", "after", "evidence"}


@pytest.fixture
def alone(tmp_path):
    with QuickKith(tmp_path, zone=zone_at_midday()) as kith:
        yield kith


def test_a_first_day_by_command(alone):
    assert "kith interview" in alone.refuses("diary", "write")
    alone.says("interview", "--answers", "-", typed='{"principal": "Sam", "name": "Wren", "topics": ["Birds"]}')
    assert (alone.json("diary"), alone.json("diary", "write")) == ([], None)
    alone.says("work", "set", "The report")
    alone.says("rate", "9")

    entry = alone.json("diary", "write")
    assert entry.keys() >= ENTRY
    assert (entry["topics"], entry["avg_rating"], entry["mood"]) == (["The report"], 9, "positive")
    assert alone.json("diary", "--search", "report", "--limit", "1", "--da", "wren") == [entry]
    assert "  Sam worked on “The report”.\n" in alone.says("diary")

    events = alone.json("growth", "run")
    assert [event["type"] for event in events] == ["opinion_formed", "milestone", "milestone"]
    assert events[0].keys() >= EVENT
    assert alone.json("growth", "log") == events[::-1]
    assert "Nothing changed" in alone.says("growth", "run")
    assert "Birds (80%) [undone]" in alone.says("growth", "undo", events[0]["id"])


def test_opinions_and_the_reins_by_command(alone):
    alone.says("da", "add", "Wren")
    alone.says("da", "add", "Scout")
    opinion = alone.json("opinions", "--da", "Scout", "add", "Tea", "Green", "is", "best")
    assert opinion.keys() >= OPINION
    assert (alone.json("opinions"), alone.json("opinions", "--da", "Scout")) == ([], [opinion])
    assert alone.json("opinions", "confirm", opinion["id"])["confidence"] == 0.81
    assert "Tea: Green is best (66% sure" in alone.says("opinions", "contradict", opinion["id"])
    assert "66%   stated  Tea" in alone.says("opinions", "--da", "Scout", "--all")
    assert "brings it back" in alone.says("opinions", "delete", opinion["id"])
    assert "There is no opinion" in alone.refuses("opinions", "confirm", opinion["id"])
    assert "Tea (81% → 66%)" in alone.says("growth", "log", "--da", "Scout", "--limit", "2")

    assert "Warmth stays within 40 to 60." in alone.says("growth", "pin", "warmth", "40", "60")
    assert alone.json("growth", "freeze")["frozen"]
    assert "frozen" in alone.says("growth", "run")
    assert not alone.json("growth", "unfreeze")["frozen"]
    assert alone.json("growth", "unpin", "warmth") == alone.json("growth")
    assert alone.json("growth", "offers") == []
    assert "No offer" in alone.refuses("growth", "accept", "nothing")
