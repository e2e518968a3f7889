import pytest

from app.base import keychain
from app.base.errors import Unavailable
from app.conversation.bridges import answering, bridge
from tests.support.telegram import TOKEN, ScriptedTelegram


@pytest.fixture(autouse=True)
def no_keyring(monkeypatch):
    async def missing(name, *_, **__):
        raise Unavailable("There is no keyring on this desktop.", f"Give the key in {keychain.variable_for(name)}.")

    monkeypatch.setattr(keychain, "_use", missing)


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """So that a slow machine cuts nothing short."""
    monkeypatch.setattr(bridge, "DRAIN_SECONDS", 60)
    monkeypatch.setattr(answering, "TYPING_WAITS_SECONDS", 60)


@pytest.fixture
async def unpaired(kith, monkeypatch):
    monkeypatch.setenv("KITH_SECRET_TELEGRAM", TOKEN)
    with ScriptedTelegram(lambda: kith.clock.now().timestamp()) as server:
        await kith.meet()
        await kith.engine.bridges.setup.add("telegram", server=server.url)
        yield server
        await kith.stop()


@pytest.fixture
async def telegram(kith, unpaired):
    """With Sam as the owner."""
    assert "paired" in await unpaired.ask((await kith.engine.bridges.setup.pair("telegram")).code)
    kith.settings = kith.engine.settings.now
    return unpaired
