"""The ledger, the daily budget and the ceiling of one call."""

import asyncio
import base64
import random
from datetime import timedelta

import pytest

from app.base.sections.model import Model
from app.llm.errors import NoModel, NoPrice, Outage, OverBudget, OverCeiling
from app.llm.gateway import BudgetReached
from app.llm.prices import Usage, load_prices, most_tokens_in, price_of
from app.llm.request import Said
from app.llm.route import route_of
from app.llm.tokens import tokens_of
from tests.llm.asking import WEATHER, asking
from tests.support.process import RealKith, zone_at_midday
from tests.support.scripted_model import Reply

# On the smart tier it can cost a little over $0.04.
DEAR = asking(tier="smart", max_output=4000)
PROSE = (
    "I was thinking about the trip to Lisbon in March, and whether we should book the earlier flight (it's £40 less). "
)


def told(kith):
    kith.engine.events.subscribe(BudgetReached, (notices := []).append)
    return notices


async def spent(kith):
    return (await kith.engine.gateway.costs.today()).spent


async def test_at_the_budget_a_call_is_refused_unsent_and_the_user_is_told_once_a_day(kith, model):
    await model.connect(kith, priced=True, daily_budget=0.05)
    model.respond = lambda _: Reply("Long.", usage=(10, 3000))
    notices = told(kith)
    await kith.engine.gateway.complete(DEAR)

    for _ in range(2):
        with pytest.raises(OverBudget, match=r"budget of \$0.05") as raised:
            await kith.engine.gateway.complete(DEAR)
    assert (len(model.requests), len(notices)) == (1, 1)
    assert kith.on_the_wall(raised.value.retry_at) == "2027-03-02T00:00"

    await kith.off_until("23:59")
    notices = told(kith)
    with pytest.raises(OverBudget):
        await kith.engine.gateway.complete(DEAR)
    assert notices == []

    await kith.until(timedelta(minutes=1))
    await kith.engine.gateway.complete(DEAR)
    with pytest.raises(OverBudget):
        await kith.engine.gateway.complete(DEAR)
    assert len(notices) == 1


async def test_calls_at_once_cannot_pass_the_budget_together(gateway, kith, model):
    await kith.engine.settings.change({"model.daily_budget": 0.13})
    held = [model.hold(usage=(10, 4000)) for _ in range(3)]

    calls = [asyncio.create_task(gateway.complete(DEAR)) for _ in range(10)]
    while sum(call.done() for call in calls) < 7:
        await asyncio.wait([call for call in calls if not call.done()], return_when=asyncio.FIRST_COMPLETED)
    for each in held:
        each.release()
    outcomes = await asyncio.gather(*calls, return_exceptions=True)

    refusals = [each for each in outcomes if isinstance(each, OverBudget)]
    assert (len(model.requests), len(refusals), await spent(kith)) == (3, 7, pytest.approx(0.12006))
    # The calls under way might have left room.
    assert refusals[0].retry_at == kith.at(timedelta(minutes=1))
    assert "once the calls under way have ended" in refusals[0].remedy


def test_another_process_respects_a_reservation_and_a_kill_does_not_free_it(tmp_path, model):
    # A test may write 16 tokens, at a cent each.
    settings = model.toml(prices=[["dear", 0, 10_000]], fast="dear", smart="dear", daily_budget=0.2)
    with RealKith(tmp_path, zone=zone_at_midday(), settings=settings) as kith:
        held = model.hold()
        first = kith.start("model", "test")
        assert held.started.wait(60)
        first.kill()
        first.wait()

        assert "$0.16 is spent or set aside" in kith.refuses("model", "test", status=1)
        assert len(model.requests) == 1


async def test_a_call_that_is_stopped_cut_or_refused_is_entered_with_what_it_used(gateway, model, kith):
    model.hold("Once upon a time")
    call = asyncio.create_task(gateway.complete(asking(purpose="stopped"), lambda _: call.cancel()))
    await asyncio.wait([call])
    model.cut("Half")
    model.fail(529, times=3)
    for purpose in ("cut", "refused"):
        with pytest.raises(Outage):
            await gateway.complete(asking(purpose=purpose))

    spends = {each.purpose: (each.failed, each.cancelled, each.cost > 0) for each in await gateway.costs.listed()}
    assert spends == {"stopped": (0, 1, True), "cut": (1, 0, True), "refused": (1, 0, False)}
    assert await spent(kith) < 0.00001


async def test_a_silent_server_is_given_up_on_and_charged_for_all_that_it_may_have_written(
    gateway, model, kith, monkeypatch
):
    model.say("Warm.", usage=(1, 1))
    await gateway.complete(DEAR)
    monkeypatch.setattr("app.llm.link.CALL_SECONDS", 0.2)
    model.hold()

    with pytest.raises(Outage, match="too long"):
        await gateway.complete(DEAR)
    assert await spent(kith) == pytest.approx(0.04, rel=0.01)


async def test_the_usual_ceiling_lets_a_long_turn_through_and_holds_even_if_all_the_room_is_used(gateway, model):
    model.respond = lambda arrived: Reply("Yes.", usage=(13_000, arrived.max_output))

    def turn(repeats):
        history = [Said(("user", "assistant")[place % 2], PROSE * repeats) for place in range(40)]
        return asking("And?", *history, tools=(WEATHER,) * 10, tier="smart", max_output=4096, ceiling=0.10)

    await gateway.complete(turn(7))
    assert (tokens_of(turn(7)) > 11_000, model.requests[0].max_output) == (True, 4096)
    assert (await gateway.complete(turn(12))).cost <= 0.10
    assert 2048 <= model.requests[1].max_output < 4096

    with pytest.raises(OverCeiling, match=r"limit for one action is \$0.10") as raised:
        await gateway.complete(turn(30))
    assert (len(model.requests), raised.value.worst_case > 0.10) == (2, True)


def test_only_plain_words_count_for_less_than_a_token_a_byte():
    noise = base64.b64encode(random.Random(1).randbytes(900)).decode()
    for text in ("龘靐齉" * 50, "👩‍👩‍👧🫠" * 50, "1234567890", noise, "xkcdqz"):
        assert most_tokens_in(text) == len(text.encode())
    assert len(PROSE.split()) * 1.5 < most_tokens_in(PROSE) < len(PROSE) * 0.55


async def test_a_model_on_this_machine_is_free_whatever_the_budget(kith, model):
    await model.connect(kith, daily_budget=0)
    model.say("Hello.")

    answer = await kith.engine.gateway.complete(asking(ceiling=0))

    [spend] = await kith.engine.gateway.costs.listed()
    assert (answer.cost, spend.calls, spend.output_tokens, kith.engine.gateway.hosted) == (0, 1, 2, False)


async def test_a_relay_to_a_hosted_model_needs_a_price_and_is_blocked_by_local_only(kith, model):
    gateway = kith.engine.gateway
    await model.connect(kith, fast="big:120b-cloud")
    with pytest.raises(NoPrice, match="big:120b-cloud"):
        await gateway.complete(asking())

    await kith.engine.settings.change({"model.prices": [["big:120b-cloud", 1, 2]]})
    model.say("Hello.", usage=(1000, 1000))
    assert (await gateway.complete(asking())).cost == pytest.approx(0.003)

    await kith.engine.settings.change({"model.local_only": True})
    with pytest.raises(NoModel, match="Local only"):
        await gateway.complete(asking(tier="smart"))
    assert (gateway.connected, len(model.requests), (await kith.check("model")).status) == (False, 1, "warning")


@pytest.mark.parametrize(
    ("settings", "usage", "cost"),
    [
        ({"provider": "anthropic"}, Usage(10_000, 1000), 0.0015),
        ({"provider": "anthropic"}, Usage(10_000, 0, cache_read=8000, cache_written=1000), 0.000305),
        ({"provider": "anthropic", "fast": "claude-sonnet-5-6"}, Usage(10_000, 1000), 0.03),
        ({"provider": "anthropic", "fast": "claude-sonnet-4-5"}, Usage(300_000, 0), 1.8),
        ({"provider": "anthropic", "prices": [["claude-haiku-5-5", 1, 1]]}, Usage(1000, 1000), 0.002),
        ({"provider": "openai"}, Usage(10_000, 1000), 0.0015),
        ({"provider": "openai", "base_url": "localhost:8080", "fast": "gpt-6-sol"}, Usage(10_000, 1000), 0),
        ({"provider": "openai", "base_url": "models.example.org", "fast": "gpt-6-sol"}, Usage(), None),
        ({"provider": "openai", "base_url": "192.168.1.9:8080", "fast": "small"}, Usage(), None),
    ],
)
async def test_prices(kith, settings, usage, cost):
    load_prices()
    route = route_of(Model(**settings))

    if cost is None:
        with pytest.raises(NoPrice):
            price_of(route, route.fast, kith.clock.now())
    else:
        assert price_of(route, route.fast, kith.clock.now()).of(usage) == pytest.approx(cost)


async def test_costs_are_summed_by_day_purpose_and_assistant_and_hold_no_words(kith, model, caplog):
    await kith.meet()
    wren = (await kith.engine.registry.get("Wren")).id
    await model.connect(kith, priced=True)
    model.respond = lambda _: Reply("A secret answer", usage=(1000, 100), cached=400)
    for purpose in ("chat", "chat", "summary"):
        await kith.engine.gateway.complete(asking("A secret", purpose=purpose, assistant_id=wren))
    await kith.until("00:30")
    await kith.engine.gateway.complete(asking("A secret", tier="smart"))

    costs = kith.engine.gateway.costs
    assert [(str(each.day), each.purpose, each.assistant, each.calls, each.cost) for each in await costs.listed()] == [
        ("2027-03-02", "chat", None, 1, 0.003),
        ("2027-03-01", "chat", "Wren", 2, 0.0003),
        ("2027-03-01", "summary", "Wren", 1, 0.00015),
    ]
    assert [(each.calls, each.cached_tokens) for each in await costs.listed(by="assistant", da="wren")] == [(3, 1200)]
    assert len(await costs.listed(days=1)) == len(await costs.listed(limit=1)) == 1
    stored = b"".join(path.read_bytes() for path in kith.home.data.glob("kith.db*"))
    assert (b"A secret" in stored, "A secret" in caplog.text) == (False, False)
