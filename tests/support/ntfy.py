"""A real ntfy server. Import the fixtures (`from tests.support.ntfy import ntfy, topic`)."""

import json
import os
import secrets
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.on_desktop import end, wait_for
from tests.support.ports import free_port

BUILD = Path(__file__).parents[2] / "build"


class Topic:
    def __init__(self, server, name=None):
        self.server, self.name = server, name or f"secret{secrets.token_hex(6)}"
        self.address = f"{server}/{self.name}"

    def events(self, query=""):
        with build_opener(ProxyHandler({})).open(f"{self.address}/json?poll=1{query}", timeout=30) as answer:
            return [json.loads(line) for line in answer]

    @property
    def rung(self):
        """What a phone has been sent, oldest first."""
        return [each for each in self.events() if each["event"] == "message"]

    @property
    def held(self):
        """What the server keeps for later, soonest first."""
        sent = self.events()
        return [each for each in self.events("&scheduled=1") if each not in sent]


def program():
    places = [BUILD / "ntfy" / "bin", *os.get_exec_path()]
    if not (found := shutil.which("ntfy", path=os.pathsep.join(map(str, places)))):
        pytest.skip("ntfy is missing. With micromamba, `bootstrap.py test` installs it.")
    return found


@contextmanager
def running_ntfy(folder, *options):
    """Gives its address."""
    port = free_port()
    (config := folder / "ntfy.yml").write_text("visitor-request-limit-burst: 100000\n")
    command = [program(), "serve", "--config", config, "--listen-http", f"127.0.0.1:{port}", *options]
    with (log := folder / "ntfy.log").open("wb") as output:
        server = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)

    def listens():
        assert server.poll() is None, log.read_text()
        with socket.socket() as probe:
            return not probe.connect_ex(("127.0.0.1", port))

    try:
        wait_for(listens, "ntfy to listen", 60)
        yield f"http://127.0.0.1:{port}"
    finally:
        end(server)


@pytest.fixture(scope="session")
def ntfy(tmp_path_factory):
    with running_ntfy(tmp_path_factory.mktemp("ntfy")) as address:
        yield address


@pytest.fixture
def topic(ntfy):
    return Topic(ntfy)
