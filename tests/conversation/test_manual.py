"""docs/conversation.md and docs/approvals.md say what is in force."""

import re

import pytest

from app.autonomy import queue
from app.autonomy.categories import LABELS
from app.conversation import composing, jobs, loop, turns
from app.schedule import form, runner
from tests.cli.test_manual import page, rows


@pytest.mark.parametrize(
    ("what", "numbers"),
    {
        "A message to a model": [turns.MAX_SAID],
        "Steps in a turn, and calls in a step": [loop.MAX_STEPS, loop.MAX_CALLS_IN_A_STEP],
        "A reply": [composing.MAX_OUTPUT],
        "A tool's result, as the model sees it": [composing.RESULT_TOKENS],
        "A job's `prompt`, and its result": [form.MAX_PROMPT, jobs.MAX_RESULT],
        "Jobs running at once": [runner.PROMPTS_AT_ONCE],
        "Approvals waiting": [queue.MAX_WAITING],
    }.items(),
)
def test_a_stated_limit_is_the_one_in_force(what, numbers):
    stated = dict(rows(page("conversation.md").partition("## Limits")[2]))[what]

    assert [int(number) for number in re.findall(r"\d+", stated.replace(",", ""))] == numbers


def test_every_category_is_described():
    assert [name for name in LABELS if f"`{name}`" not in page("approvals.md")] == []
