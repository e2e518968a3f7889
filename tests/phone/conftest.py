import pytest

from app.delivery.phone.setup import Draft
from tests.support.ntfy import ntfy, topic  # noqa: F401 (fixtures)


@pytest.fixture(autouse=True)
def no_keyring(monkeypatch):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")


@pytest.fixture
def connect(kith, monkeypatch):
    """Sets a channel up as on a server: its address in a variable, and no test message."""

    async def connect(address, name="ntfy", kind="ntfy", **more):
        monkeypatch.setenv(f"KITH_SECRET_CHANNEL_{name.upper()}", address)
        others = [each.model_dump() for each in kith.engine.settings.now.channels]
        await kith.engine.settings.change({"channels": [*others, {"name": name, "kind": kind, **more}]})
        await kith.engine.settled()

    return connect


@pytest.fixture
def add(kith, monkeypatch):
    """The same, by way of the test that comes before saving."""

    async def add(address, kind="ntfy", name="mine", **more):
        monkeypatch.setenv(f"KITH_SECRET_CHANNEL_{name.upper()}", address)
        return await kith.engine.phone.setup.add(Draft(kind, "", name, **more))

    return add


@pytest.fixture
def routes(kith):
    async def routes(place=0):
        """How the newest message went on each channel but the voice."""
        went = (await kith.inbox())[place].deliveries
        return {each.channel: f"{each.status} {each.detail}".strip() for each in went if each.channel != "voice"}

    return routes
