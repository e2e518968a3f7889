import os

import pytest

from tests.support.pages import Pages


@pytest.fixture(autouse=True)
def on_its_own(monkeypatch):
    """With no proxy and no keyring of the user's."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")


@pytest.fixture
def pages():
    with Pages() as pages:
        yield pages


@pytest.fixture(scope="session")
def mcp_url():
    from tests.support.mcp_server import serving

    with serving() as address:
        yield address
