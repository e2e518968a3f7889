import pytest
from PySide6.QtGui import QDesktopServices

from ui.shell import AT_LOGIN


@pytest.fixture
def user(user):
    """One who has been asked about starting at login. Off screen, that pop-up would take the keyboard."""
    user.shell._told.add(AT_LOGIN)
    return user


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
