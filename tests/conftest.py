import builtins
import gc
import os
from functools import partial

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from app.base import database
from tests.support import warm
from tests.support.dovecot import PASSWORD, Dovecot
from tests.support.on_desktop import Desktop

NO_DOWNLOAD = "The model hub refused a download"
LONG_FILES = ("test_bootstrap.py", "test_installed.py", "test_kills.py", "test_real_faults.py", "test_simulation.py")

# A worker comes to hold Qt and several SDKs, which the collector would otherwise search again and again.
gc.set_threshold(20_000)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Hypothesis also draws from the constants of whichever modules are loaded, so examples would depend on earlier tests.
providers._get_local_constants = lambda: providers._local_constants
warm.enabled = True
# Windows that the tests build in their own process never appear on the user's screen.
os.environ["QT_QPA_PLATFORM"] = "offscreen"


class _CompiledOnce(dict):
    """SQLAlchemy compiles each statement anew for each database, which would be a third of a short test.

    A key starts with the dialect, and those of all the databases are alike.
    """

    def get(self, key):
        return super().get(key[1:])

    def __setitem__(self, key, compiled):
        super().__setitem__(key[1:], compiled)


database.create_engine = partial(database.create_engine, execution_options={"compiled_cache": _CompiledOnce()})


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Loading makes next to no garbage, and what it loads stays to the end."""
    # PySide reads the source of each module that is imported after it, in search of a feature that Kith does not use.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Each worker is handed an equal stretch of the list. One that began a long test last would end alone."""
    if workers := int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 0)):
        long = [[each for each in items if each.path.name == name] for name in LONG_FILES]
        total, start = len(items), 0
        items[:] = [each for each in items if each.path.name not in LONG_FILES]
        for worker in range(workers):
            items[start:start] = [each for file in long[worker::workers] for each in file]
            start += (total - start) // (workers - worker)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI installs all that the tests need, so a skip there means that something went unchecked.

    A voice or a model is the exception: the hub that serves it is not CI's to install.
    """
    report = yield
    if (
        report.skipped
        and os.environ.get("CI")
        and not hasattr(report, "wasxfail")
        and NO_DOWNLOAD not in report.longrepr[2]
    ):
        report.outcome, report.longrepr = "failed", f"Skipped under CI. {report.longrepr[2]}"
    return report


@pytest.fixture
def desktop():
    with Desktop() as desktop:
        yield desktop


@pytest.fixture(scope="session")
def dovecot():
    with Dovecot() as server:
        yield server


@pytest.fixture
def account(dovecot, monkeypatch):
    """A real mailbox, whose password is the secret "work"."""
    monkeypatch.setenv("KITH_SECRET_WORK", PASSWORD)
    return dovecot.account()


@pytest.fixture
async def kith(tmp_path):
    """The real engine on a virtual clock: Monday 1 March 2027, 08:00, in Berlin."""
    from tests.support.virtual import VirtualKith

    async with VirtualKith(tmp_path / "home") as kith:
        yield kith


@pytest.fixture
def scripted():
    """A model's server that is not connected yet."""
    from tests.support.scripted_model import ScriptedModel

    with ScriptedModel() as server:
        yield server


@pytest.fixture
async def llm(scripted, kith):
    """The same, as `kith`'s free model. A turn that the test did not expect fails it; a summary may be tried."""
    await scripted.connect(kith)
    yield scripted
    assert not [each for each in scripted.unscripted if each.tools]
