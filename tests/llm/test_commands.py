import json

import pytest

from app.identity.schema import TRAITS
from tests.support.process import QuickKith, zone_at_midday
from tests.support.scripted_model import FAST, SMART, Reply

SCORES = dict.fromkeys(TRAITS, 11)


@pytest.fixture
def alone(tmp_path):
    with QuickKith(tmp_path, zone=zone_at_midday()) as kith:
        yield kith


def test_connecting_testing_and_reading_the_cost_while_the_engine_runs(alone, model):
    alone.serve()
    model.respond = lambda _: Reply("OK", usage=(1000, 10))
    assert "To use it: kith model connect openai" in alone.says("model", "show", OPENAI_API_KEY="sk-found")
    assert alone.json("cost") == []

    said = alone.says("model", "connect", "--url", model.root, "--smart", SMART, "--price", SMART, "$2", "10,0")
    assert f"{SMART} answers. It holds 200,000 tokens and can use tools." in said
    assert alone.json("model", "list") == [
        {"model": FAST, "input_price": 0, "output_price": 0},
        {"model": SMART, "input_price": 2, "output_price": 10},
    ]
    assert alone.json("model", "test") == [{"model": SMART, "context": 200_000, "tools": True, "cost": 0.0021}]

    [spend] = alone.json("cost", "--days", "2")
    assert (spend["purpose"], spend["calls"], spend["input_tokens"], spend["cost"]) == ("test", 2, 2000, 0.0042)
    assert "Today: $0.0042 of a budget of $1.00." in alone.says("cost", "--by", "model")
    assert "days" in alone.refuses("cost", "--days", "0")
    assert alone.json("model", "disconnect")["connected"] is False
    assert "No model is connected" in alone.refuses("model", "test", status=1)


def test_with_no_kind_it_asks_and_a_hosted_model_needs_its_price(alone, model):
    model.models, model.respond = ["small", "big:cloud"], lambda _: "OK"

    ran = alone.run("model", "connect", typed=f"9\nother\n{model.url}\n1\nsmall\nlots\n1\n2\n")

    assert (ran.status, "leaves this machine" in ran.output, "Type an amount" in ran.errors) == (0, True, True)
    shown = alone.json("model", "show")
    assert (shown["smart"], shown["fast"]["model"]) == (
        {"model": "big:cloud", "input_price": 1, "output_price": 2},
        "small",
    )


def test_a_key_that_cannot_be_kept_connects_nothing_and_is_in_no_file(alone, model, tmp_path):
    model.key, model.respond = "sk-right", lambda _: "OK"
    connect = ("model", "connect", "--url", model.url, "--ask-key")

    assert "refused the key" in alone.refuses(*connect, typed="sk-wrong", status=1)
    assert f"KITH_SECRET_MODEL_127_0_0_1_{model.port}" in alone.refuses(*connect, typed="sk-right\n", status=1)

    assert alone.json("model", "show")["provider"] == "none"
    assert [path for path in tmp_path.rglob("*") if path.is_file() and b"sk-right" in path.read_bytes()] == []


def test_the_interview_ends_by_offering_a_model(alone, model):
    model.models, model.respond = ["only"], lambda _: "OK"

    ran = alone.run("interview", typed=f"Sam\nJuno\n\n\nsystem\nn\ny\nother\n{model.url}\n")

    assert ("Connected. It runs on this machine" in ran.errors, alone.json("model", "show")["connected"]) == (
        True,
        True,
    )


def test_the_model_reads_the_description_the_users_numbers_outrank_it_and_the_word_list_stands_in(alone, model):
    alone.home.config.write_text(model.toml())
    answers = json.dumps({"description": "serious, like a lighthouse keeper", "formality": 5, "traits": {"warmth": 77}})
    model.say(SCORES)
    model.say("I would rather not.")

    read, listed = (alone.json("interview", "--answers", "-", typed=answers)["personality"]["traits"] for _ in range(2))

    assert read == SCORES | {"formality": 90, "warmth": 77}
    assert (listed["curiosity"], listed["playfulness"] < 30, "lighthouse" in model.requests[0].text) == (70, True, True)
