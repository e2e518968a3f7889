import pytest


@pytest.fixture
def packs(kith):
    return kith.engine.packs.choosing


@pytest.fixture
def says(kith):
    """An item's preview, or the reason for its silence."""

    async def says(name):
        [sample] = await kith.engine.packs.choosing.preview(name)
        return sample.text or f"silent: {sample.silence}"

    return says


@pytest.fixture
def sent(kith):
    """The packs' messages, oldest first."""

    async def sent():
        return [each for each in reversed(await kith.inbox()) if (each.task_id or "").startswith("pack:")]

    return sent
