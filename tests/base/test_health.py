import asyncio

from app.base import health
from app.base.errors import KithError
from app.base.health import Caution, Health


def raising(error):
    async def probe():
        raise error

    return probe


async def test_each_fault_is_reported_by_itself_with_a_remedy(monkeypatch):
    monkeypatch.setattr(health, "PROBE_SECONDS", 0.01)
    checks = Health()
    checks.register("vital", raising(KithError("Broken.", "Mend it.")), vital=True)
    checks.register("minor", raising(KithError("Broken.", "Mend it.")))
    checks.register("caution", raising(Caution("Odd.", "Look.")), vital=True)
    checks.register("buggy", raising(ZeroDivisionError()), vital=True)
    checks.register("hanging", asyncio.Event().wait, vital=True, slow=True)

    found = await checks.check()
    assert [check.status for check in found] == ["failed", "warning", "warning", "failed", "failed"]
    assert all(check.remedy for check in found)
    assert "hanging" not in [check.name for check in await checks.check(thorough=False)]
