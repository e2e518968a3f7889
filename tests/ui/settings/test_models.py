import pytest
from PySide6.QtWidgets import QApplication, QRadioButton

from app.base import keychain
from app.llm.errors import BadKey
from app.llm.request import Request, Said
from tests.support.at_the_windows import buttons
from tests.support.scripted_model import FAST, SMART, ScriptedModel
from tests.ui.settings.real_keyring import RealKeyring


@pytest.fixture
def model(monkeypatch):
    for variable in ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "KITH_SECRET_ANTHROPIC", "KITH_SECRET_OPENAI"):
        monkeypatch.delenv(variable, raising=False)
    with ScriptedModel() as model:
        model.respond = lambda _: "OK"
        yield model


def control(at, name):
    tab = next(each for each in at.page.findChildren(object) if getattr(each, "title", None) == "Models")
    return next(each for each in tab.findChildren(object) if getattr(each, "accessibleName", str)() == name)


async def another_server(at, address):
    await at.turn_to("Models")
    await at.user.click(at.page, "Another server")
    control(at, "Address").setText(address)


async def test_tab_leads_from_the_chosen_server_to_its_address_and_key(at, user):
    await at.turn_to("Models")
    await user.click(at.page, "Another server")
    next(each for each in at.page.findChildren(QRadioButton) if each.text() == "Another server").setFocus()
    reached = []
    for _ in range(3):
        await user.press("Tab")
        reached.append(QApplication.focusWidget().accessibleName())

    assert reached == ["Address", "Key", "For conversation"]


async def test_a_bad_key_is_told_from_a_dead_server_and_a_good_one_goes_to_the_keyring(
    model, desktop, at, user, monkeypatch
):
    RealKeyring(desktop, monkeypatch)
    with ScriptedModel() as gone:
        pass
    model.key = "sk-right"
    await another_server(at, "not an address")
    await user.click(at.page, "List models")
    assert "Write an address such as" in at.words

    control(at, "Address").setText(gone.url)
    await user.click(at.page, "List models")
    assert "Nothing answers at" in at.words

    control(at, "Address").setText(model.url)
    control(at, "Key").setText("sk-wrong")
    await user.click(at.page, "Test and connect")
    assert ("refused the key" in at.words, "model" in at.saved) == (True, False)

    control(at, "Key").setText("sk-right")
    await user.click(at.page, "List models")
    control(at, "For conversation").setCurrentIndex(1)
    control(at, "Key").setFocus()
    await user.press("Return")

    assert at.saved["model"] == {"provider": "openai", "base_url": model.url, "smart": SMART}
    assert (control(at, "Key").text(), await keychain.secret(f"model-127.0.0.1-{model.port}")) == ("", "sk-right")
    assert (await user.kith.engine.gateway.complete(Request("chat", "", (Said("user", "Hi"),)))).text == "OK"

    await at.turn_to("Keys")
    await user.click(at.page, "Remove")
    with pytest.raises(BadKey):
        await user.kith.engine.gateway.complete(Request("chat", "", (Said("user", "Hi"),)))


async def test_a_hosted_model_asks_for_its_price_and_local_only_then_blocks_it(model, at, user):
    await another_server(at, model.url)
    control(at, "For conversation").setEditText("big:cloud")
    await user.click(at.page, "Test and connect")
    assert "does not know what big:cloud costs" in at.words

    await user.type("$1.50")
    await user.press("Tab")
    await user.type("6")
    await user.press("Return")
    assert "Model: big:cloud ($1.50 in, $6 out)" in at.words

    await at.enter("Daily budget, in US dollars", "2,5")
    control(at, "Local only").click()
    await user.settle()
    assert (at.saved["model"]["daily_budget"], "“Local only” is on" in at.words) == (2.5, True)


async def test_a_test_can_be_stopped_and_disconnecting_undone(model, at, user):
    await another_server(at, model.url)
    held = model.hold()
    buttons(at.page)["Test and connect"].click()
    await held.reached()
    buttons(at.page)["Stop"].click()
    await user.settle()
    assert not user.kith.engine.gateway.connected

    await at.edit_by_hand(model.toml())
    assert f"Small jobs: {FAST} (free)" in at.words
    await user.click(at.page, "Disconnect")
    assert (user.kith.engine.gateway.connected, "Ollama" in buttons(at.page)) == (False, True)
    await user.press("Ctrl+Z")
    assert user.kith.engine.gateway.connected


@pytest.fixture
def found_key(model, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-found")


async def test_a_key_in_the_environment_is_offered_with_the_prices_and_not_used(found_key, at, user):
    await at.turn_to("Models")

    assert "Kith found a key in ANTHROPIC_API_KEY, and uses it only if you connect." in at.words
    assert ("$2 in, $10 out, for a million tokens" in at.words, user.kith.engine.gateway.connected) == (True, False)
