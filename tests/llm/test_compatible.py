"""What OpenAI-compatible servers each do in their own way."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from app.llm.errors import NoModel, NoPrice, Outage, TooLong
from app.llm.request import Abilities, Said, ToolCall, ToolResult
from app.llm.think_tags import ThinkTags
from tests.llm.asking import WEATHER, asking
from tests.support.scripted_model import FAST, failure


@pytest.fixture
async def local(kith, model):
    await model.connect(kith)
    return kith.engine.gateway


def stream(*deltas, end=b"data: [DONE]"):
    return b"".join(b"data: %s\r\n\r\n" % json.dumps({"choices": [{"delta": each}]}).encode() for each in deltas) + end


def joined(deltas, kind):
    return "".join(delta.text for delta in deltas if delta.kind == kind)


@given(st.sets(st.integers(0, 60)))
def test_think_tags_are_found_wherever_the_stream_is_split(cuts):
    text, tags = "\n<think>Is 1 </ 2?</think>\n\nYes, write `<think>` there.", ThinkTags()
    ends = [0, *sorted(cuts), len(text)]

    deltas = [delta for start, end in zip(ends, ends[1:], strict=False) for delta in tags.feed(text[start:end])]  # noqa: RUF007

    assert (joined(deltas, "reasoning"), joined(deltas, "text")) == ("Is 1 </ 2?", "Yes, write `<think>` there.")


async def test_a_model_that_only_closes_its_tag_is_understood_and_then_streams_cleanly(local, model):
    for text in ("Hm, hm.</think>Hello.", "So, so.</think>Again.", "No thought.", "The tag `</think>` ends it."):
        model.say(text)
    deltas = []

    first, second = await local.complete(asking()), await local.complete(asking(), deltas.append)

    assert (first.reasoning, first.text, second.text) == ("Hm, hm.", "Hello.", "Again.")
    assert (joined(deltas, "reasoning"), joined(deltas, "text")) == ("So, so.", "Again.")
    assert [(await local.complete(asking())).text for _ in range(2)] == ["No thought.", "The tag `</think>` ends it."]


async def test_calls_with_no_id_or_number_and_a_stream_with_no_finish_are_read(local, model):
    calls = [{"tool_calls": [{"function": {"name": "weather", "arguments": {"town": town}}}]} for town in "AB"]
    model.say(raw=stream({"reasoning": "Two towns."}, *calls))

    answer = await local.complete(asking(tools=(WEATHER,)))

    assert [json.loads(call.arguments) for call in answer.calls] == [{"town": "A"}, {"town": "B"}]
    assert (answer.reasoning, answer.stop, len({call.id for call in answer.calls})) == ("Two towns.", "tools", 2)


async def test_a_stream_that_just_ends_is_not_taken_for_a_whole_answer(local, model):
    model.say(raw=stream({"content": "Take 2"}, end=b""))

    with pytest.raises(Outage, match="broke off"):
        await local.complete(asking())


async def test_a_server_that_refuses_tools_still_converses_and_is_not_offered_them_again(local, model):
    model.context, model.tools, model.respond = None, False, lambda _: "Yes."
    earlier = (
        Said("assistant", calls=(ToolCall("1", "weather", "{}"),)),
        Said("user", results=(ToolResult("1", "Sun"),)),
    )
    assert await local.abilities("fast") == Abilities(FAST, 4096, tools=True)

    for _ in range(2):
        await local.complete(asking("So?", *earlier, tools=(WEATHER,)))

    assert [each.tools for each in model.requests] == [["weather"], [], []]
    assert ("Sun" in model.requests[2].last.text, (await local.abilities("fast")).tools) == (True, False)


@pytest.mark.parametrize(
    ("complaint", "gone", "come"),
    [
        (
            "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
            {"max_tokens"},
            {"max_completion_tokens"},
        ),
        ("Extra inputs are not permitted: stream_options", {"stream_options"}, set()),
        ("Unknown field chat_template_kwargs", {"chat_template_kwargs"}, set()),
        ("Function tools with reasoning_effort are not supported", {"chat_template_kwargs"}, {"reasoning_effort"}),
    ],
)
async def test_an_option_that_the_server_refuses_is_done_without(local, model, complaint, gone, come):
    model.fail(400, complaint)
    model.respond = lambda _: "Yes."

    for _ in range(2):
        await local.complete(asking(tools=(WEATHER,)))

    first, second, third = (set(each.body) for each in model.requests)
    assert (first - second, second - first, third) == (gone, come, second)


async def test_a_server_that_takes_no_schema_is_shown_it_in_words(local, model):
    class Colour(BaseModel):
        shade: str

    model.fail(400, "This response_format type is unavailable", times=2)
    model.say({"shade": "red"})

    assert (await local.structured(asking(), Colour))[0].shade == "red"
    assert ("response_format" in model.requests[2].body, '"shade"' in model.requests[2].system) == (False, True)


async def test_a_cold_load_is_waited_for(local, model):
    model.fail(503, "Loading model", times=6)
    model.say("Awake.")

    assert (await local.complete(asking())).text == "Awake."


async def test_the_context_is_the_servers_unless_the_user_names_one_and_the_answer_fits_it(local, model, kith):
    model.pages["/v1/models"] = {"data": [{"id": FAST, "max_model_len": 2000}]}
    model.say("Yes.")

    await local.complete(asking(max_output=4096))

    assert ((await local.abilities("fast")).context, 1900 < model.requests[0].max_output < 2000) == (2000, True)
    await kith.engine.settings.change({"model.context": 9000})
    assert (await local.abilities("fast")).context == 9000


@pytest.fixture
def ollama(model):
    model.models = ["nomic-embed-text:latest", "big:cloud", "small:latest"]
    model.pages |= {"/props": failure(404), "/api/ps": {"models": []}, "/api/show": {"capabilities": ["completion"]}}
    model.respond = lambda _: "Yes."
    return model


async def test_ollama_is_never_sent_what_it_would_cut_and_tells_its_context_once_loaded(kith, ollama):
    gateway = kith.engine.gateway
    await ollama.connect(kith, fast="", smart="")
    assert await gateway.abilities("smart") == Abilities("small:latest", 4096, tools=False)
    with pytest.raises(TooLong, match="4,096"):
        await gateway.complete(asking("word " * 4000))

    ollama.pages["/api/ps"] = {"models": [{"name": "small:latest", "context_length": 32768}]}
    await gateway.complete(asking())
    await gateway.complete(asking("word " * 4000))

    assert ((await gateway.abilities("smart")).context, len(ollama.requests)) == (32768, 2)


async def test_a_model_that_ollama_relays_under_another_name_is_neither_free_nor_local(kith, ollama):
    ollama.pages["/api/show"] = {"remote_host": "https://models.example.org"}
    await ollama.connect(kith)
    with pytest.raises(NoPrice):
        await kith.engine.gateway.complete(asking())

    await kith.engine.settings.change({"model.local_only": True})
    with pytest.raises(NoModel, match="Local only"):
        await kith.engine.gateway.complete(asking())
    assert ollama.requests == []


async def test_embeddings_come_in_order_and_are_entered(kith, model):
    await model.connect(kith, prices=[["vectors", 1, 0]])
    texts = [f"text number {place}" for place in range(40)]

    vectors = await kith.engine.gateway.embed([*texts, texts[0]], model="vectors")

    [spend] = await kith.engine.gateway.costs.listed()
    assert (len(vectors), vectors[0] == vectors[40] != vectors[1]) == (41, True)
    assert (spend.purpose, spend.calls, spend.cost) == ("embedding", 2, pytest.approx(123e-6))
