"""The real servers that tests take from conda-forge: llama.cpp and ntfy. Without one, its tests skip."""

import os
import shutil
import subprocess
from typing import NamedTuple

from setup_checkout import ROOT, say

BUILD = ROOT / "build"


class Server(NamedTuple):
    name: str
    program: str
    package: str
    folder: str


SERVERS = (
    Server("llama.cpp", "llama-server", "llama.cpp=*=cpu*", "llama"),
    Server("ntfy", "ntfy", "ntfy>=2.16", "ntfy"),
)


def provide() -> None:
    for server in SERVERS:
        _provide(server)


def _provide(server: Server) -> None:
    prefix = BUILD / server.folder
    # Written last, so that an interrupted install is done again. It names the place, which an environment cannot leave.
    done = prefix / "installed-at"
    if shutil.which(server.program) or (done.exists() and done.read_text("utf-8") == str(prefix)):
        return
    micromamba = shutil.which("micromamba")
    if not micromamba or os.environ.get("KITH_SETUP_NO_INSTALL"):
        say(f"{server.name} is missing, so the tests that need it will skip. With micromamba, set-up can install it.")
        return
    say(f"Installing {server.name} from conda-forge, for the tests.")
    shutil.rmtree(prefix, ignore_errors=True)
    command = [micromamba, "create", "--yes", "--quiet", "--prefix", str(prefix), "--override-channels"]
    if subprocess.call([*command, "--channel", "conda-forge", server.package], stdin=subprocess.DEVNULL, stdout=2):
        say(f"{server.name} could not be installed, for the reason above. The tests that need it will skip.")
    else:
        done.write_text(str(prefix), "utf-8")
