import pytest

from tests.ui.settings.at_the_page import NO_HOTKEY, AtThePage


@pytest.fixture
async def at(user, monkeypatch):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    user.kith.home.config.write_text(NO_HOTKEY)
    return AtThePage(user, await user.open("settings"))
