"""A real model, SmolLM2-135M, behind llama.cpp's server. It proves the protocol, not the quality of answers.

Import the fixture (`from tests.support.llama import llama`), then `await llama.connect(kith)`. It calls no tools.
"""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from filelock import FileLock

from tests.conftest import NO_DOWNLOAD
from tests.support.on_desktop import end, wait_for
from tests.support.ports import free_port

BUILD = Path(__file__).parents[2] / "build"
REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
CONTEXT = 4096
LONGEST_ANSWER = 96
_DOWNLOAD = """
import sys, huggingface_hub
print([huggingface_hub.hf_hub_download(sys.argv[1], name) for name in sys.argv[2:]][0])
"""


class Llama:
    def __init__(self, port):
        self.root = f"http://127.0.0.1:{port}"
        self.url = f"{self.root}/v1"

    def settings(self, **overrides):
        values = {"provider": "openai", "base_url": self.url, "fast": "", "smart": ""} | overrides
        return {f"model.{name}": value for name, value in values.items()}

    async def connect(self, kith, **overrides):
        await getattr(kith, "engine", kith).settings.change(self.settings(**overrides))


def model_file():
    """Made once for the checkout."""
    made = BUILD / "models" / "SmolLM2-135M-Instruct.gguf"
    made.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(made.with_suffix(".lock")):
        if not made.exists():
            got = subprocess.run([sys.executable, "-c", _DOWNLOAD, REPOSITORY, *FILES], capture_output=True, text=True)
            if got.returncode:
                pytest.skip(f"{NO_DOWNLOAD}: {got.stderr.strip().splitlines()[-1]}")
            draft, converter = made.with_suffix(".part"), Path(__file__).with_name("to_gguf.py")
            subprocess.run([sys.executable, "-P", converter, Path(got.stdout.strip()).parent, draft], check=True)
            draft.replace(made)
    return made


@contextmanager
def running_llama(log):
    """It is listening, though it may still be loading the model."""
    places = [BUILD / "llama" / "bin", BUILD / "llama" / "Library" / "bin", *os.get_exec_path()]
    if not (program := shutil.which("llama-server", path=os.pathsep.join(map(str, places)))):
        pytest.skip("llama-server is missing. With micromamba, `bootstrap.py test` installs it.")
    model = model_file()
    port = free_port()
    options = {
        "-c": CONTEXT,
        "-n": LONGEST_ANSWER,
        "-np": 1,
        "-t": 1,
        "--temp": 0,
        "--host": "127.0.0.1",
        "--port": port,
    }
    command = [program, "-m", model, "--jinja", *(str(word) for pair in options.items() for word in pair)]
    with log.open("wb") as output:
        server = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)

    def listens():
        assert server.poll() is None, log.read_text()
        with socket.socket() as probe:
            return not probe.connect_ex(("127.0.0.1", port))

    try:
        wait_for(listens, "llama-server to listen", 60)
        yield Llama(port)
    finally:
        end(server)


@pytest.fixture(scope="session")
def llama(tmp_path_factory):
    with running_llama(tmp_path_factory.mktemp("llama") / "server.log") as server:
        yield server
