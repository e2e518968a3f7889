import pytest
from PySide6.QtGui import QDesktopServices


@pytest.fixture
async def model(user, scripted):
    await user.kith.meet()
    await scripted.connect(user.kith)
    return scripted


@pytest.fixture
def opened(monkeypatch):
    """The addresses that were handed to the desktop."""
    addresses = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: addresses.append(url.toString()))
    return addresses
