"""`POST /v1/chat` and `POST /v1/conversations`."""

# ruff: noqa: F811 (fixtures are imported)

import asyncio
import http.client
import json
from contextlib import closing, contextmanager
from pathlib import Path

import aiohttp
import pytest

from app.api import streaming
from app.api.calls import Calls
from app.api.routes import MAX_BODY_BYTES
from app.api.server import Server
from app.base.instance import announced
from app.conversation.turns import MAX_SAID
from tests.support.talking import SECONDS, by_itself, talking, talking_engine  # noqa: F401

QUESTION = "what is the capital of Peru?"


@contextmanager
def posted(kith, body, **headers):
    headers["Authorization"] = f"Bearer {kith.home.token.read_text()}"
    with closing(http.client.HTTPConnection("127.0.0.1", announced(kith.home).port, timeout=SECONDS)) as connection:
        connection.request("POST", "/v1/chat", json.dumps(body), headers)
        yield connection


def events(answer):
    assert (answer.status, answer.headers.get_content_type()) == (200, "text/event-stream")
    for line in answer:
        if line.startswith(b"event: "):
            data = json.loads(answer.readline().removeprefix(b"data: "))
            assert data["type"] == line[7:].strip().decode()
            yield data


def streamed(kith, message):
    with posted(kith, {"message": message, "stream": True}) as connection:
        return list(events(connection.getresponse()))


def joined(told, kind="text"):
    return "".join(each["text"] for each in told if each["type"] == kind)


def test_the_route_and_the_command_give_the_same_json_and_share_the_conversation(talking):
    talking.model.say("Lima.", reasoning="Easy.")
    talking.model.say("Ten million.")
    answer = talking.http("POST", "/v1/chat", {"message": QUESTION})
    asked = talking.json("ask", "how many people live there?")

    assert (answer.status, answer.body["reply"], answer.body["reasoning"]) == (200, "Lima.", "Easy.")
    assert answer.body.keys() == asked.keys()
    assert answer.body["conversation"] == asked["conversation"]
    assert "Lima." in talking.model.requests[1].text


def test_a_stream_tells_reasoning_text_and_tools_and_then_the_whole_reply(talking):
    talking.model.say("Let me look.", reasoning="A list would help.", calls=[("list_tasks", {})])
    talking.model.say("Nothing is\nplanned \u2028 at all", stop="length")
    *told, done = streamed(talking, "am I forgetting anything important?")

    assert done["type"] == "done"
    assert joined(told) == done["reply"]
    assert done["reply"].endswith("at all\n\nThe reply reached its limit of length.")
    assert joined(told, "reasoning") == done["reasoning"] == "A list would help."
    tools = [(each["name"], each["state"]) for each in told if each["type"] == "tool"]
    assert tools == [("list_tasks", "running"), ("list_tasks", "done")]


def test_a_plain_reminder_streams_too_and_needs_no_model(talking):
    with posted(talking, {"message": "remind me in 2 hours to stretch"}, Accept="text/event-stream") as connection:
        text, done = events(connection.getresponse())

    assert text["text"] == done["reply"]
    assert (done["task"]["description"], talking.model.requests) == ("stretch", [])


def test_an_approval_is_queued_and_named(talking):
    trace = talking.wants_to_run()
    *told, done = streamed(talking, "could you leave a trace?")

    [approval] = talking.json("approvals", "list")
    assert done["approvals"] == [approval["id"]] == [each["approval"] for each in told if each["type"] == "tool"]
    assert not trace.exists()


def test_a_conversation_beside_the_lasting_one_knows_nothing_of_it(talking):
    for said in ("Lima.", "Otters swim.", "They do."):
        talking.model.say(said)
    talking.json("ask", QUESTION)
    begun = talking.http("POST", "/v1/conversations").body
    first = talking.http("POST", "/v1/chat", {"message": "tell me about otters", "conversation": begun["id"]})
    talking.http("POST", "/v1/chat", {"message": "do they float?", "conversation_id": begun["id"]})

    assert (begun["kind"], begun["off_record"], first.body["conversation"]) == ("side", False, begun["id"])
    assert [each.text for each in talking.model.requests[2].messages][1:] == ["Otters swim.", "do they float?"]
    assert talking.json("chat", "end", "--conversation", begun["id"])["state"] == "closed"
    assert talking.http("POST", "/v1/chat", {"message": QUESTION, "conversation": begun["id"]}).status == 400
    assert talking.http("POST", "/v1/conversations", {"off_record": True}).body["off_record"]


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({}, 400, '"message" is missing'),
        ({"message": 5}, 400, '"message"'),
        ({"message": " "}, 400, "Nothing was said"),
        ({"message": "x" * (MAX_SAID + 1)}, 400, "the limit is 50,000"),
        ({"message": QUESTION, "conversaton": "abc"}, 400, "not a known field"),
        ({"message": QUESTION, "conversation": "abc"}, 404, "no conversation"),
        ({"message": QUESTION, "conversation": ""}, 400, '"conversation"'),
        ({"message": QUESTION, "da": "Nobody"}, 404, "Nobody"),
    ],
)
def test_bad_input_has_its_status_and_stores_nothing(talking_engine, body, status, cause, stream):
    before = talking_engine.turns()
    answer = talking_engine.http("POST", "/v1/chat", body | {"stream": stream})

    assert (answer.status, cause in answer.body["error"]) == (status, True), answer.body
    assert talking_engine.turns() == before


@pytest.mark.parametrize("path", ["/v1/chat", "/v1/conversations"])
def test_the_usual_guards_hold(talking_engine, path):
    def status(body="{}", **headers):
        return talking_engine.http("POST", path, body, **headers).status

    assert status(Authorization=None) == 401
    assert status(Host="kith.example") == status(Origin="https://kith.example") == 403
    assert status(**{"Content-Length": str(MAX_BODY_BYTES + 1)}) == 413
    assert status("[]") == status("{") == 400


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(("refusal", "times", "status"), [(503, 3, 503), (401, 1, 502)])
def test_a_model_that_fails_before_its_first_word_gives_a_status(talking, refusal, times, status, stream):
    talking.model.fail(refusal, times=times)
    answer = talking.http("POST", "/v1/chat", {"message": QUESTION, "stream": stream})

    assert answer.status == status
    assert [each["state"] for each in talking.turns(answer.body["conversation"])] == ["done", "failed"]


def test_a_model_that_breaks_off_gives_an_error_event(talking):
    talking.model.cut("The capital is")
    *told, last = streamed(talking, QUESTION)

    assert (joined(told), last["type"], last["status"]) == ("The capital is", "error", 503)


def test_a_client_that_leaves_stops_the_reply(talking):
    talking.model.hold("Once upon a time")
    with posted(talking, {"message": "tell me a story", "stream": True}) as client, client.getresponse() as answer:
        assert next(events(answer))["text"] == "Once "

    assert talking.last_turn_is("stopped")["text"].strip() == "Once"


def test_a_client_that_leaves_before_a_whole_reply_stops_it_too(talking):
    held = talking.model.hold("Once upon a time")
    with posted(talking, {"message": "tell me a story"}):
        assert held.started.wait(SECONDS)

    talking.last_turn_is("stopped")


def test_quitting_ends_an_open_stream_and_the_turn_can_be_tried_again(by_itself):
    engine = by_itself.serve()
    by_itself.model.hold("Once upon a time")
    with posted(by_itself, {"message": "tell me a story", "stream": True}) as connection:
        told = events(connection.getresponse())
        next(told)
        engine.terminate()
        [last] = told

    assert (last["type"], last["status"], engine.wait(SECONDS)) == ("error", 503, 0)
    by_itself.model.say("The end.")
    assert by_itself.json("chat", "retry")["reply"] == "The end."


def test_the_stated_silence_is_the_one_in_force():
    manual = (Path(__file__).parents[2] / "docs" / "http.md").read_text("utf-8")

    assert f"each {streaming.KEEP_ALIVE_SECONDS:g} seconds of silence" in manual


@pytest.fixture
async def post(kith):
    """To a server in this process."""
    server = Server(Calls(kith.engine), token="token", mode="serve")
    await server.listen(0, lambda _: None)
    async with aiohttp.ClientSession(headers={"Authorization": "Bearer token"}) as client:
        yield lambda **body: client.post(f"http://127.0.0.1:{server.port}/v1/chat", json=body)
    await server.stop()


async def test_a_silent_model_is_waited_for_with_keep_alives(llm, post, monkeypatch):
    monkeypatch.setattr(streaming, "KEEP_ALIVE_SECONDS", 0)
    held = llm.hold("Once upon a time")
    async with asyncio.timeout(SECONDS), post(message="tell me a story", stream=True) as answer:
        await answer.content.readuntil(b"Once ")
        await answer.content.readuntil(b": keep-alive\n\n")
        held.release()

        assert '"reply": "Once upon a time"' in await answer.text()


@pytest.mark.parametrize("stream", [False, True])
async def test_a_spent_budget_is_429_until_midnight(kith, scripted, post, stream):
    await scripted.connect(kith, priced=True, daily_budget=0.000001)
    async with post(message=QUESTION, stream=stream) as answer:
        assert (answer.status, answer.headers["Retry-After"]) == (429, str(16 * 3600))
        assert "budget" in (await answer.json())["error"]
    assert not scripted.requests
