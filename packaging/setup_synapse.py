"""Synapse, for the tests that talk with a real Matrix server. Without it they skip.

It has an environment of its own, since it pins other versions than Kith does.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import setup_venv
from setup_checkout import ROOT, SetupError, base_python, python_in, say

PREFIX = ROOT / "build" / "synapse"
LOCK = ROOT / "packaging" / "requirements-synapse.lock"
# Written last, so that an interrupted install is done again.
DONE = PREFIX / "installed-from"
SKIPS = "The tests with a real Matrix server will skip."


@contextmanager
def meanwhile() -> Iterator[None]:
    """Installs it while the block does the rest of the set-up."""
    # Without ensurepip, making an environment may call the system's package manager, as the block does.
    if not setup_venv.ENSUREPIP.present():
        yield
        provide()
        return
    installing = threading.Thread(target=provide, daemon=True)
    installing.start()
    yield
    installing.join()


def provide() -> None:
    # An environment can leave neither its place nor its Python.
    stamp = f"{hashlib.sha256(LOCK.read_bytes()).hexdigest()} {PREFIX} {base_python()}"
    if DONE.exists() and DONE.read_text("utf-8") == stamp:
        return
    if sys.platform == "win32" or os.environ.get("KITH_SETUP_NO_INSTALL"):
        say(f"Synapse is missing. {SKIPS}")
        return
    say("Installing Synapse, for the tests.")
    shutil.rmtree(PREFIX, ignore_errors=True)
    try:
        setup_venv.create(PREFIX)
        setup_venv.pip_install(PREFIX, "--require-hashes", "--only-binary=:all:", "--requirement", LOCK)
    except SetupError as error:
        say(f"Synapse could not be installed. {error} {SKIPS}")
        return
    # This compiles just what the server loads, which is a fraction of what was installed.
    if subprocess.call([python_in(PREFIX), "-I", "-c", "import synapse.app.homeserver"], stdin=subprocess.DEVNULL):
        say(f"Synapse does not run here, for the reason above. {SKIPS}")
    else:
        DONE.write_text(stamp, "utf-8")
