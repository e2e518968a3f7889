"""The limits in the manual are the ones in force."""

import re
from pathlib import Path

from app.growth import arithmetic, diary, evolving, opinions


def test_the_manual_states_the_limits():
    limits = (Path(__file__).parents[2] / "docs" / "growth.md").read_text("utf-8").partition("## Limits")[2]

    assert [int(number) for number in re.findall(r"\| (\d+) \|", limits)] == [
        arithmetic.MAX_OPINIONS,
        opinions.MAX_TOPIC,
        opinions.MAX_BELIEF,
        diary.MAX_SEARCH,
        evolving.LONGEST_ITEM,
        diary.MOST_BY_MODEL,
    ]
