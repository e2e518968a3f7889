"""Keys, addresses, connecting, and health."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from app.base.sections import model as section
from app.base.sections.model import Model
from app.base.validation import BadField
from app.llm import character, costs, link
from app.llm.errors import BadKey, ModelError, NoModel, Outage
from app.llm.providers import provider
from app.llm.route import route_of
from tests.llm.asking import asking
from tests.support.scripted_model import FAST, PRICES, SMART, ScriptedModel, failure


def at(model, **values):
    return {"provider": "openai", "base_url": model.url, "smart": SMART, "fast": FAST} | values


async def check(kith, name):
    return next(each for each in await kith.engine.health.check() if each.name == name)


@pytest.mark.parametrize(
    ("provider", "given", "url", "key", "hosted"),
    [
        ("openai", "", "https://api.openai.com/v1", "openai", True),
        ("openai", " https://API.openai.com/ ", "https://api.openai.com/v1", "openai", True),
        ("openai", "localhost:11434", "http://localhost:11434/v1", "model-localhost-11434", False),
        ("openai", "http://[::1]:80/v1/chat/completions", "http://[::1]:80/v1", "model---1-80", False),
        ("openai", "http://127.0.0.1.example.org.lan", "http://127.0.0.1.example.org.lan/v1", None, True),
        ("openai", "example.org/api/v1", "https://example.org/api/v1", "model-example.org", True),
        ("anthropic", "http://127.0.0.1:9/v1", "http://127.0.0.1:9", "anthropic", True),
        ("anthropic", "https://example.org", "https://example.org", "model-example.org", True),
    ],
)
def test_an_address_is_read_as_people_paste_it_and_names_its_own_key(provider, given, url, key, hosted):
    route = route_of(Model(provider=provider, base_url=given))

    assert (route.server.url, key and route.server.key_name, route.hosted) == (url, key, hosted)


@pytest.mark.parametrize(
    "given",
    ["http://example.org/v1", "https://me:pw@example.org", "https://example.org?key=1", "ftp://x", "x:99999", "a b"],
)
async def test_an_address_that_would_expose_a_key_or_is_none_is_refused(kith, given):
    with pytest.raises(BadField):
        await kith.engine.settings.change({"model.base_url": given})


async def test_nothing_in_the_environment_reaches_a_server_unasked(gateway, model, kith, monkeypatch):
    with ScriptedModel() as elsewhere:
        for name in ("API_KEY", "ORG_ID", "PROJECT_ID", "ADMIN_KEY"):
            monkeypatch.setenv(f"OPENAI_{name}", "leak")
        monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "leak")
        for sdk in ("OPENAI", "ANTHROPIC"):
            monkeypatch.setenv(f"{sdk}_CUSTOM_HEADERS", "Authorization: leak\nX-Other: leak")
            monkeypatch.setenv(f"{sdk}_BASE_URL", elsewhere.url)
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
            monkeypatch.setenv(name, elsewhere.root)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        model.say("Hello.")

        await gateway.complete(asking())

    assert (elsewhere.visits, "leak" in str(model.visits), "stainless-os" in str(model.visits)) == ([], False, False)


async def test_a_key_in_the_environment_connects_nothing(kith, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-found")

    await kith.engine.gateway.warm_up()
    with pytest.raises(NoModel, match="kith model connect"):
        await kith.engine.gateway.complete(asking())
    assert (kith.engine.gateway.connected, (await kith.check("model")).status) == (False, "ok")


async def test_a_refused_key_is_looked_up_again_and_never_shown(gateway, model, kith, monkeypatch):
    variable = "KITH_SECRET_" + re.sub(r"\W", "_", (await gateway.setup.standing()).key_name).upper()
    monkeypatch.setenv(variable, "sk-old")
    model.key = "sk-new"
    with pytest.raises(BadKey, match="refused the key"):
        await gateway.complete(asking())
    assert "refused the key" in (await kith.check("model")).detail

    monkeypatch.setenv(variable, "sk-new")
    model.fail(400, "sk-new may not do that")
    model.say("Hello.")
    with pytest.raises(ModelError, match=r"\(the key\) may not"):
        await gateway.complete(asking())
    await gateway.complete(asking())
    assert (await kith.check("model")).status == "ok"


async def test_a_redirect_is_not_followed(gateway, model):
    with ScriptedModel() as elsewhere:
        model.say(status=307, headers={"location": f"{elsewhere.url}/messages"})
        with pytest.raises(ModelError, match="no model's server"):
            await gateway.complete(asking())
    assert elsewhere.visits == []


async def test_nothing_is_saved_until_each_tier_has_answered(kith, model):
    setup = kith.engine.gateway.setup
    model.say("OK")
    model.fail(404, "no such model")
    with pytest.raises(ModelError, match=f"no model called {FAST}"):
        await setup.connect(at(model))
    assert not kith.engine.gateway.connected

    model.respond = lambda _: "OK"
    tested = await setup.connect(at(model, prices=PRICES))

    assert [(each.model, each.context, each.cost > 0) for each in tested] == [
        (SMART, 200_000, True),
        (FAST, 200_000, True),
    ]
    assert (kith.engine.gateway.hosted, (await setup.standing()).smart.price) == (True, "$2 in, $10 out")


async def test_one_servers_models_and_prices_are_not_carried_to_another(kith, model):
    await model.connect(kith, priced=True, context=9000)
    with ScriptedModel() as other:
        other.models, other.respond = ["only"], lambda _: "OK"
        [tested] = await kith.engine.gateway.setup.connect({"provider": "openai", "base_url": other.url})

    now = kith.engine.settings.now.model
    assert (tested.model, now.smart, now.prices, now.context) == ("only", "", (), 0)


async def test_a_disconnected_providers_models_are_not_carried_to_the_next(kith):
    setup = kith.engine.gateway.setup
    await kith.engine.settings.change({"model.provider": "openai", "model.smart": "gpt-6-sol"})
    await setup.disconnect()

    assert setup._wanted({"provider": "anthropic", "base_url": ""}).smart == ""


@pytest.mark.parametrize("protocol", ["openai", "anthropic"])
async def test_the_list_tells_a_bad_key_from_an_unreachable_server(kith, model, protocol):
    setup, values = kith.engine.gateway.setup, at(model, provider=protocol)
    model.key, model.models = "sk-right", [FAST, "text-embedding-small"]

    assert [each.model for each in await setup.models(values, key=" sk-right\n")] == [FAST]
    with pytest.raises(BadKey, match="refused the key"):
        await setup.models(values, key="sk-wrong")
    with pytest.raises(BadKey, match="character that no key has"):
        await setup.models(values, key="sk-…")
    model.close()
    with pytest.raises(Outage, match="Nothing answers"):
        await setup.models(values, key="sk-right")


async def test_only_the_doctor_asks_the_server(kith, model):
    await model.connect(kith, smart="misspelt")
    await kith.engine.gateway.warm_up()
    assert ((await kith.check("model")).status, model.visits) == ("ok", [])

    assert "does not list misspelt" in (await check(kith, "model's server")).detail
    model.pages["/v1/models"] = failure(401)
    assert "needs a key" in (await check(kith, "model's server")).detail
    assert model.requests == []


async def test_local_only_keeps_speech_from_elevenlabs(kith):
    from app.base.errors import Unavailable
    from app.identity.schema import Voice

    with ScriptedModel() as listener:
        await kith.engine.settings.change({"voice.elevenlabs_url": listener.root, "model.local_only": True})
        await kith.meet({"voice.provider": "elevenlabs"})
        voices = kith.engine.voices
        for use in (voices.offered("elevenlabs"), voices.test_key("k"), voices.preview("elevenlabs", Voice(), "Hi")):
            with pytest.raises(Unavailable, match="Local only"):
                await use
        assert re.match("(Piper|The system's voice) speaks.*Local only", await voices.check())
    assert listener.visits == []


def test_the_engine_starts_without_the_sdks():
    heavy = "{'anthropic', 'openai', 'genai_prices', 'httpx2', 'app.llm.calls'}"
    code = f"import sys, app.engine; print(sorted({heavy} & set(sys.modules)))"

    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_the_documented_limits_are_those_in_force():
    page = (Path(__file__).parents[2] / "docs" / "models.md").read_text("utf-8")
    rows = re.findall(r"^\| [^|]+ \| (.+) \|$", page.partition("## Limits")[2].partition("\n## ")[0], re.MULTILINE)

    assert [int(number.replace(",", "")) for row in rows for number in re.findall(r"\d[\d,]*", row)] == [
        provider.CONNECT_SECONDS,
        provider.SILENCE_SECONDS,
        provider.NEARBY_SILENCE_SECONDS,
        link.CALL_SECONDS,
        link.COLD_LOAD_SECONDS,
        link.RETRIES + 1,
        link.LONGEST_WAIT_SECONDS,
        provider.MAX_ANSWER_BYTES // 2**20,
        character.PATIENCE_SECONDS,
        section.MAX_BUDGET,
        section.MAX_PRICES,
        section.MAX_PRICE,
        section.MAX_NAME,
        section.MAX_ADDRESS,
        section.MAX_CONTEXT,
        costs.MAX_DAYS,
    ]
