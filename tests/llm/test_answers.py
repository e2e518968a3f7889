"""What holds for both protocols, each through its real SDK."""

import asyncio
from dataclasses import replace

import pytest
from pydantic import BaseModel, Field

from app.llm.errors import BadAnswer, BadKey, ModelError, Outage, TooLong
from app.llm.request import Said, ToolCall, ToolResult
from tests.llm.asking import WEATHER, asking


class Verdict(BaseModel):
    speak: bool
    urgency: int = Field(ge=0, le=10)


async def test_an_answer_streams_with_its_reasoning_apart_and_is_priced(gateway, model):
    model.say("Grüß dich,\u2028Sam. 👋", reasoning="A greeting.", usage=(1000, 200))
    deltas = []

    answer = await gateway.complete(asking(situation="It is Monday.", tier="smart", reasons=True), deltas.append)

    assert (answer.text, answer.reasoning, answer.stop) == ("Grüß dich,\u2028Sam. 👋", "A greeting.", "end")
    assert [delta.kind for delta in deltas] == ["reasoning"] * 2 + ["text"] * 4
    assert answer.cost == pytest.approx(1000 * 2e-6 + 200 * 10e-6)
    [arrived] = model.requests
    assert (arrived.system, arrived.last.text) == ("You are Wren.\n\nIt is Monday.", "Hello")


async def test_calls_and_their_results_make_the_round_trip_even_with_broken_arguments(gateway, model):
    model.say("Looking.", calls=[("weather", {"town": "Bern"}), ("weather", '{"town": "Ba')])
    model.say("Sunny.")
    request = asking(tools=(WEATHER,))

    first = await gateway.complete(request)
    good, broken = first.calls
    results = (ToolResult(good.id, "Sun"), ToolResult(broken.id, "Not JSON", failed=True))
    step = (Said("assistant", first.text, first.calls, replay=first.replay), Said("user", results=results))
    await gateway.complete(replace(request, messages=request.messages + step))

    assert (first.stop, good.arguments, broken.arguments) == ("tools", '{"town": "Bern"}', '{"town": "Ba')
    _, called, told = model.requests[1].messages
    assert [call.arguments for call in called.calls] == [{"town": "Bern"}, {}]
    assert told.results == [(good.id, "Sun", False), (broken.id, "Not JSON", True)]


async def test_a_server_that_tells_nothing_and_does_not_stream_is_understood(gateway, model):
    model.context = None
    model.say("Plain.", reasoning="Hm.", calls=[("weather", {"town": "Bern"})], streamed=False, usage=False)

    answer = await gateway.complete(asking(tools=(WEATHER,)))

    assert (answer.text, answer.reasoning, answer.calls[0].arguments) == ("Plain.", "Hm.", '{"town": "Bern"}')
    assert min(answer.input_tokens, answer.output_tokens, answer.cost) > 0


async def test_an_untidy_history_is_put_in_order(gateway, model):
    model.say("Yes.")
    history = (
        Said("user", results=(ToolResult("gone", "An old result"),)),
        Said("assistant", "Take an umbrella."),
        Said("assistant", " "),
        Said("assistant", "Really.", (ToolCall("a:1", "weather", "{}"),)),
        Said("user", "Half a \ud83d"),
    )

    await gateway.complete(asking("Sure?", *history, tools=(WEATHER,)))

    first, second, third = model.requests[0].messages
    assert (first.results, "An old result" in first.text) == ([], True)
    assert (second.text, third.text) == ("Take an umbrella.\n\nReally.", "Half a \ufffd\n\nSure?")
    assert [(each.call_id, each.failed) for each in third.results] == [(second.calls[0].id, True)]


@pytest.mark.parametrize("status", [429, 529, 500])
async def test_a_busy_server_is_tried_three_times_with_the_same_model(gateway, model, status):
    model.fail(status, times=2)
    model.say("Here.")
    model.fail(status, times=4)

    assert (await gateway.complete(asking())).text == "Here."
    with pytest.raises(Outage):
        await gateway.complete(asking())

    assert (len(model.requests), len({arrived.model for arrived in model.requests})) == (6, 1)


async def test_a_long_retry_after_is_not_sat_out(gateway, model):
    model.fail(429, retry_after=3600)

    with pytest.raises(Outage, match="limiting"):
        await gateway.complete(asking())
    assert len(model.requests) == 1


async def test_a_cut_stream_is_an_outage_and_is_never_repeated(gateway, model):
    model.cut("Half an")
    model.say("Again")
    deltas = []

    with pytest.raises(Outage, match="broke off"):
        await gateway.complete(asking(), deltas.append)

    assert ("".join(delta.text for delta in deltas), model.waiting) == ("Half an", 1)


@pytest.mark.parametrize("stop", ["refusal", "length"])
async def test_an_answer_that_was_stopped_says_so_and_runs_no_tool(gateway, model, stop):
    model.say("I", calls=[("weather", '{"town')], stop=stop)

    answer = await gateway.complete(asking(tools=(WEATHER,)))

    assert (answer.stop, answer.calls) == (stop, ())


@pytest.mark.parametrize(
    ("status", "message", "kind", "told"),
    [
        (401, "Bad key sk-1", BadKey, "needs a key"),
        (400, "prompt is too long: 9 tokens > 8 maximum", TooLong, "more text"),
        (400, "the request exceeds the available context size", TooLong, "more text"),
        (404, "model: nothing", ModelError, "has no model called"),
        (429, "insufficient_quota", ModelError, "no credit"),
        (400, "Something\n\x1b[31melse", ModelError, "“Something else”"),
    ],
)
async def test_a_refusal_that_will_not_pass_names_its_cause_at_once(gateway, model, status, message, kind, told):
    model.fail(status, message)

    with pytest.raises(ModelError, match=told) as raised:
        await gateway.complete(asking())
    assert (type(raised.value), len(model.requests)) == (kind, 1)


@pytest.mark.parametrize(
    "raw", [b"<html>Sign in to the hotel's network</html>", b"", b'{"ok": true}', b"data: [1]\n\n"]
)
async def test_something_that_is_no_model_is_called_that(gateway, model, raw):
    model.say(raw=raw)

    with pytest.raises(Outage, match="as a model's server does"):
        await gateway.complete(asking())


async def test_an_overload_inside_the_stream_is_tried_again(gateway, model):
    model.say(raw=b'event: error\ndata: {"type": "error", "error": {"type": "overloaded_error", "message": "x"}}\n\n')
    model.say("Here.")

    assert (await gateway.complete(asking())).text == "Here."


async def test_a_stopped_server_is_an_outage(gateway, model):
    model.close()

    assert (await gateway.abilities("smart")).tools
    with pytest.raises(Outage, match="Nothing answers"):
        await gateway.complete(asking())


@pytest.mark.parametrize(
    "text", ['{"speak": true, "urgency": 3}', 'Sure {x}:\n```json\n{"speak": true, "urgency": 3}\n```']
)
async def test_a_structured_answer_is_asked_for_by_schema_and_checked(gateway, model, text):
    model.say(text)

    verdict, _ = await gateway.structured(asking(), Verdict)

    assert verdict == Verdict(speak=True, urgency=3)
    assert set(model.requests[0].schema["properties"]) == {"speak", "urgency"}


@pytest.mark.parametrize(
    "reply",
    [
        {"text": '{"speak": true, "urgency": 11}'},
        {"text": '{"inner": {"speak": true, "urgency": 1}, "and'},
        {"text": '{"speak": true, "urgency": 1}', "stop": "refusal"},
    ],
)
async def test_another_shape_is_an_error_that_knows_its_cost(gateway, model, reply):
    model.say(**reply)

    with pytest.raises(BadAnswer) as raised:
        await gateway.structured(asking(), Verdict)
    assert raised.value.cost > 0


async def test_one_connection_serves_call_after_call(gateway, model):
    model.respond = lambda _: "Yes."

    for _ in range(3):
        await gateway.complete(asking())

    assert len(model.connections) == 1


async def test_a_change_of_server_lets_the_call_under_way_finish(gateway, model, kith):
    held = model.hold("Still here.")
    call = asyncio.create_task(gateway.complete(asking()))
    await held.reached()

    await model.connect(kith, base_url=f"http://localhost:{model.port}")
    model.say("Moved.")
    assert (await gateway.complete(asking())).text == "Moved."
    held.release()

    assert (await call).text == "Still here."
