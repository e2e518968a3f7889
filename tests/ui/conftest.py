import pytest


@pytest.fixture
def user_home(tmp_path, monkeypatch):
    """An empty account, with no system-wide entries."""
    home = tmp_path / "user"
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "KITH_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in ("XDG_CONFIG_DIRS", "XDG_DATA_DIRS"):
        monkeypatch.setenv(name, str(tmp_path / "system"))
    home.mkdir()
    return home


@pytest.fixture(scope="session")
def theme(qapp):
    from ui.theme.style import Theme

    return Theme(qapp, "light")


@pytest.fixture
async def user(qapp, theme, user_home, tmp_path, caplog, monkeypatch):
    """Someone at the real windows, over the real engine on a virtual clock."""
    from tests.support.at_the_windows import at_the_windows, stray_windows

    strays = stray_windows(monkeypatch)
    async with at_the_windows(tmp_path / "home", theme) as user:
        yield user
    assert strays == []
    assert [record.getMessage() for record in caplog.get_records("call") if record.levelname == "ERROR"] == []
