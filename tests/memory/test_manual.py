"""The manual states the limits that are in force."""

from pathlib import Path

from app.conversation.forget_requests import MOST_AT_ONCE
from app.memory.memory import MAX_INSTRUCTIONS, MAX_MEMORY
from app.memory.scrubbing import REWRITTEN_AT_ONCE
from app.memory.self_memory import MOST_STRATEGIES


def test_the_table_of_limits():
    manual = (Path(__file__).parents[2] / "docs" / "memory.md").read_text("utf-8")
    rows = manual.partition("## Limits")[2].partition("##")[0].strip().splitlines()[2:]

    stated = [int(row.split("|")[2].split()[0].replace(",", "")) for row in rows]
    assert stated == [MAX_MEMORY, MAX_INSTRUCTIONS, MOST_STRATEGIES, MOST_AT_ONCE, REWRITTEN_AT_ONCE // 2**20]
