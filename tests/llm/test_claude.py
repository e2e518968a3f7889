from dataclasses import replace

import pytest

from app.llm.errors import BadKey, NoModel
from app.llm.request import Said, ToolResult
from tests.llm.asking import WEATHER, asking
from tests.support.scripted_wire import Anthropic


@pytest.fixture
async def claude(kith, model):
    await model.connect(kith, "anthropic", priced=True)
    return kith.engine.gateway


async def after_a_call(claude, model):
    model.say("Looking.", reasoning="They want the weather.", calls=[("weather", {"town": "Bern"})])
    request = asking(tools=(WEATHER,), tier="smart", reasons=True)
    first = await claude.complete(request)
    step = Said("assistant", first.text, first.calls, replay=first.replay)
    return replace(request, messages=(*request.messages, step, Said("user", results=(ToolResult("call_1", "Sun"),))))


def cached_prefix(arrived):
    """All up to the last mark, without the marks."""
    blocks = [*arrived.body["system"], *(block for each in arrived.body["messages"] for block in each["content"])]
    last = max(place for place, block in enumerate(blocks) if "cache_control" in block)
    return [block["text"] for block in blocks[: last + 1]]


async def test_the_tiers_are_the_usual_models_and_only_a_call_that_may_reason_thinks(claude, model):
    model.respond = lambda _: "Yes."

    for details in ({}, {"tier": "smart"}, {"tier": "smart", "reasons": True}):
        await claude.complete(asking(**details))

    assert [(each.model, each.body["thinking"]["type"]) for each in model.requests] == [
        ("claude-haiku-5-5", "disabled"),
        ("claude-sonnet-5-6", "between_tools"),
        ("claude-sonnet-5-6", "adaptive"),
    ]
    assert (await claude.abilities("smart")).context >= 200_000


async def test_a_model_that_refuses_a_way_of_thinking_is_asked_another_way_from_then_on(claude, model):
    model.fail(400, '"thinking.type.disabled" is not supported for this model')
    model.fail(400, '"thinking.type.between_tools" is not supported for this model')
    model.respond = lambda _: "Yes."

    for _ in range(2):
        await claude.complete(asking())

    assert ["thinking" in each.body for each in model.requests] == [True, True, False, False]


async def test_thinking_goes_back_signed_with_the_results_of_its_calls(claude, model):
    request = await after_a_call(claude, model)
    model.say("Sunny.")

    await claude.complete(request)

    assert model.requests[1].body["messages"][1]["content"] == [
        {"type": "thinking", "thinking": "They want the weather.", "signature": Anthropic.SIGNATURE},
        {"type": "text", "text": "Looking."},
        {"type": "tool_use", "id": "call_1", "name": "weather", "input": {"town": "Bern"}},
    ]


async def test_a_turn_goes_on_without_thinking_that_the_server_no_longer_accepts(claude, model):
    request = await after_a_call(claude, model)
    model.fail(400, "messages.1.content.0: Invalid `signature` in `thinking` block")
    model.say("Sunny.")

    assert (await claude.complete(request)).text == "Sunny."
    last = model.requests[-1].body
    assert ([each["type"] for each in last["messages"][1]["content"]], "thinking" in last) == (
        ["text", "tool_use"],
        True,
    )


async def test_what_one_turn_caches_is_the_start_of_the_next_although_the_situation_changes(claude, model):
    model.respond = lambda _: "Yes."
    history = [Said(("user", "assistant")[place % 2], f"Turn {place}. " * 100) for place in range(12)]

    await claude.complete(asking("Short", situation="It is 09:00."))
    await claude.complete(asking(history[10].text, *history[:10], situation="It is 09:01."))
    await claude.complete(asking("And now?", *history, situation="It is 09:02."))

    short, one, other = map(cached_prefix, model.requests)
    assert (short, len(one), other[:11]) == (["You are Wren."], 11, one)
    assert ("09:02" in model.requests[2].system, model.requests[2].last.text) == (True, "And now?")


async def test_with_no_key_nothing_is_sent_and_the_remedy_is_named(kith):
    await kith.engine.settings.change({"model.provider": "anthropic"})

    with pytest.raises(BadKey, match="KITH_SECRET_ANTHROPIC"):
        await kith.engine.gateway.complete(asking())
    with pytest.raises(NoModel, match="no embeddings"):
        await kith.engine.gateway.embed(["a"], model="any")
