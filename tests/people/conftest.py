import pytest

from tests.sources.conftest import authority, children, microsoft, no_keyring  # noqa: F401
from tests.support.virtual import VirtualKith


@pytest.fixture
async def kith(tmp_path, children, caplog):  # noqa: F811
    """It is Monday 1 March 2027, 08:00."""
    async with VirtualKith(tmp_path / "home") as kith:
        yield kith
    assert [each.getMessage() for each in caplog.get_records("call") if each.levelname == "ERROR"] == []


@pytest.fixture
def book(kith):
    return kith.engine.people.book
