import pytest


@pytest.fixture(autouse=True)
def no_errors(caplog):
    """A beat runs in the background, where an error would otherwise pass unseen."""
    yield
    assert [record.getMessage() for record in caplog.get_records("call") if record.levelname == "ERROR"] == []


@pytest.fixture
def browser(monkeypatch):
    """The addresses that were opened."""
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda link: opened.append(link) or True)
    return opened
