import pytest


@pytest.fixture
async def kith(kith):
    """With Wren, who was met just now: on Monday 1 March 2027 at 08:00. Growth first runs on Sunday the 7th."""
    await kith.engine.settings.change({"da.heartbeat_schedule": "0 12 1 1 *"})
    await kith.meet()
    await kith.engine.settled()
    return kith


@pytest.fixture
def growth(kith):
    return kith.engine.growth
