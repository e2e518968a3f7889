import pytest

from tests.memory.talking import Talk


@pytest.fixture
async def talk(kith, scripted):
    """Kith with a scripted model."""
    await scripted.connect(kith)
    await kith.engine.settled()
    yield Talk(kith, scripted)
    assert scripted.unscripted == []
