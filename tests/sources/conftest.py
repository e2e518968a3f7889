import pickle

import pytest

from app.base.children import apart
from app.base.errors import KithError
from app.base.home import Home
from app.base.process import Finished
from tests.support.certificates import Authority
from tests.support.on_desktop import Desktop
from tests.support.scripted_microsoft import ScriptedMicrosoft
from tests.support.virtual import VirtualKith
from tests.ui.settings.real_keyring import RealKeyring


@pytest.fixture(autouse=True)
def no_keyring(monkeypatch):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")


@pytest.fixture
async def kith(tmp_path):
    """With no heartbeat, which would speak of the meetings."""
    (home := Home.at(tmp_path / "home")).create()
    home.config.write_text("da.enabled = false\n")
    async with VirtualKith(home.data) as kith:
        yield kith


@pytest.fixture
def keyring(no_keyring, monkeypatch):
    with Desktop() as desktop:
        yield RealKeyring(desktop, monkeypatch)


@pytest.fixture
def authority(tmp_path, monkeypatch):
    """One that this machine trusts."""
    made = Authority(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(made.file))
    return made


@pytest.fixture
def microsoft(authority):
    with ScriptedMicrosoft(authority) as server:
        yield server


@pytest.fixture
def children(monkeypatch):
    """Grows by one for each child process. A thread stands in for it, which saves the time that loading takes."""
    started = []

    def serve(feed):
        try:
            return pickle.dumps(pickle.loads(feed)())
        except KithError as error:
            return pickle.dumps(error)

    async def run(command, *, feed, **_):
        started.append(command)
        return Finished(0, await apart.in_thread(serve, feed), b"", False)

    monkeypatch.setattr(apart, "run_process", run)
    return started
