"""Follow-through as JSON: what is read, what is refused, what is given back, and what the manual says of it."""

import json
import re
from pathlib import Path

import pytest

from app.api.calls import Calls
from app.base.errors import BadInput
from app.schedule import checks, context, cues, follow, follow_checking, form, gates, kinds, triggers
from app.schedule.form import read_form
from app.when import limits
from tests.support.virtual import VirtualKith

PAGE = (Path(__file__).parents[2] / "docs" / "follow-through.md").read_text(encoding="utf-8")
EXAMPLE = json.loads(re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1])
MANUAL = {"type": "manual"}
LIFEOPS = {
    "prompt_instructions": "ask about the day",
    "kind": "check-in",
    "trigger": {"kind": "after_task", "task_id": "pills", "outcome": "skipped"},
    "should_fire": {"compose": "first-deny", "gates": [{"kind": "weekdays", "params": {"days": [1, 2]}}]},
    "completion_check": {"kind": "user_replied_within", "followup_after_minutes": 30},
    "escalation": {"steps": [{"delay_minutes": 5, "channel_key": "ntfy"}]},
    "context_request": {"include_event_payload": True, "include_owner_facts": False},
    "output": {"destination": "in_app_card"},
    "subject": {"kind": "self"},
    "respects_global_pause": True,
    "owner_visible": False,
    "channels": "Telegram",
    "metadata": {"no_reply_policy": {}, "mine": [1, None]},
}


async def listed(kith):
    calls = Calls(kith.engine)
    tasks = [task for task in await kith.engine.tasks.active(built_in=True) if not (task.built_in or task.owner)]
    return json.loads(await calls.as_json(tasks))


async def test_a_listing_is_accepted_again_and_means_the_same(kith, tmp_path):
    await kith.engine.tasks.add([*EXAMPLE, LIFEOPS])
    first = await listed(kith)
    async with VirtualKith(tmp_path / "other") as other:
        await other.engine.tasks.add(first)

        assert await listed(other) == first
    assert first[-1]["gates"] == {
        "compose": "first_deny",
        "gates": [{"kind": "weekdays", "params": {"days": ["mon", "tue"]}}],
    }
    assert [first[-1][name] for name in ("kind", "hidden", "context", "channels", "metadata", "no_reply")] == [
        *("checkin", True, ["event"], ["telegram"]),
        *({"mine": [1, None]}, {}),
    ]


async def test_a_plain_reminder_has_none_of_it(kith):
    task = await kith.add("stretch", MANUAL, gates=[], pipeline={}, completion=None, channels=[])

    assert (task.follow, await kith.engine.tasks.explain(task.id)) == (None, [])
    assert (await listed(kith))[0].keys().isdisjoint({"kind", "channels", "hidden", "gates"})


async def test_a_task_is_explained_in_plain_words(kith):
    pills, walk, _ = await kith.engine.tasks.add(EXAMPLE)
    calls = Calls(kith.engine)
    words = [
        (each.label, each.text)
        for task in (pills, walk)
        for each in await calls.invoke("tasks.explain", {"task_id": task.id})
    ]

    assert words == [
        (
            "With no answer",
            "It rings again after 10 minutes (also by voice), then 20 minutes later (also by voice and phone), "
            "then 30 minutes later (also by voice and phone), and then stays open.",
        ),
        ("Once done", "It starts “have breakfast” 30 minutes later."),
        ("Fires", "Only if you are not in a meeting."),
        ("Counts as done", "When the event “walked” happens, or you mark it done."),
        ("With no answer", "It rings again after 1 hour, and is skipped 1 hour after that."),
    ]


def nested(depth):
    return {"description": "deep"} | ({"pipeline": {"on_complete": [nested(depth - 1)]}} if depth else {})


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"schedule": {"type": "anchor"}}, '"schedule.anchor" is missing'),
        ({"schedule": {"type": "anchor", "anchor": "lunch"}}, "'wake', 'bedtime'"),
        ({"schedule": {"type": "anchor", "anchor": "wake", "offset_minutes": 721}}, "at most 720"),
        ({"schedule": {"type": "anchor", "anchor": "wake", "weekdays": ["funday"]}}, "not a day of the week"),
        ({"schedule": {"type": "anchor", "anchor": "wake", "ofset_minutes": 5}}, 'Did you mean "offset_minutes"'),
        ({"schedule": {"type": "window", "start": "09:00"}}, 'both "start" and "end"'),
        ({"schedule": {"type": "window", "start": "9am", "end": "09:00"}}, "closes as it opens"),
        ({"schedule": {"type": "event", "event": "two words"}}, "one word"),
        ({"schedule": {"type": "event", "event": "a", "name": "b"}}, "given twice"),
        ({"schedule": {"type": "anchr"}}, "'anchor', 'window'"),
        ({"kind": "chore"}, "'reminder', 'checkin'"),
        ({"kind": "recap", "escalation": "firm"}, "only informs"),
        ({"gates": ["workday"]}, 'Did you mean "work_day"'),
        ({"gates": [{"kind": "task_done"}]}, '"task" is missing'),
        ({"gates": [{"kind": "user_idle", "minutes": True}]}, "whole number"),
        ({"gates": [{"kind": "weekend", "days": 2}]}, "no parameter 'days'"),
        ({"gates": ["weekend"] * 21}, "the limit is 20"),
        ({"completion": {"kind": "telepathy"}}, "no completion check 'telepathy'"),
        ({"escalation": {"cross_channel": True}}, 'either "ladder"'),
        ({"escalation": [{"after_minutes": -1}]}, "at least 0"),
        ({"no_reply": {"allow_non_owner_notification": True}}, "nobody but you"),
        ({"pipeline": {"onComplete": ["a"]}}, 'Did you mean "on_complete"'),
        ({"pipeline": {"on_skip": [5]}}, "id or key, or an object"),
        ({"pipeline": {"on_skip": [{"descripton": "a"}]}}, 'In "pipeline"'),
        ({"pipeline": {"on_skip": [{"description": "a", "schedule": {"type": "once"}}]}}, "no schedule"),
        (nested(6), "nested more than 5"),
        ({"subject": {"kind": "entity"}}, '"id" is missing'),
        ({"context": ["horoscope"]}, "no context 'horoscope'"),
        ({"output": {"destination": "file", "target": "log.md"}}, "whole path"),
        ({"output": "channel"}, '"target" names'),
        ({"channels": ["my phone!"]}, "name of a channel"),
        ({"metadata": {"a": "x" * 4000}}, "4,000 bytes"),
        ({"follow": {"kind": "recap"}}, "not a known field"),
    ],
)
def test_what_cannot_work_is_refused_with_its_cause(fields, cause):
    with pytest.raises(BadInput) as refusal:
        read_form({"description": "stretch", "schedule": MANUAL} | fields)

    assert cause in str(refusal.value)


async def test_a_task_that_names_no_known_task_is_refused(kith):
    with pytest.raises(BadInput, match="names the task 'nobody'"):
        await kith.add("next", {"type": "after_task", "task": "nobody"})


@pytest.mark.parametrize(
    ("name", "text", "cause"), [("", "", "one word"), ("a b", "", "one word"), ("a", "x" * 4001, "limit is 4,000")]
)
async def test_a_bad_event_is_refused(kith, name, text, cause):
    with pytest.raises(BadInput, match=cause):
        await kith.engine.triggers.event(name, payload=text)


def table(heading):
    rows = PAGE.partition(f"| {heading} |")[2].partition("\n\n")[0].splitlines()[2:]
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in rows]


@pytest.mark.usefixtures("kith")
async def test_the_manual_names_every_kind_and_the_limits_in_force():
    for heading, known in (("Gate", gates.KINDS), ("Check", checks.KINDS), ("Context", kinds.CONTEXTS)):
        assert {row[0].strip("`") for row in table(heading)} == set(known)
    assert [int(number.replace(",", "")) for _, limit in table("What") for number in re.findall(r"[\d,]+", limit)] == [
        *(limits.MAX_OFFSET_MINUTES, limits.MAX_DELAY_MINUTES, follow.MAX_ITEMS, form.MAX_CHANNELS),
        *(follow_checking.MAX_NESTING, follow.MAX_METADATA_BYTES, follow.MAX_FOLLOW_BYTES),
        *(triggers.MAX_PAYLOAD, triggers.MAX_KEY, cues.MAX_WAITING, context.MAX_PASSAGE),
    ]
