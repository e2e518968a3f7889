"""llama.cpp, for the tests that talk with a real model. Without it they skip."""

import os
import shutil
import subprocess

from setup_checkout import ROOT, say

PREFIX = ROOT / "build" / "llama"
# Written last, so that an interrupted install is done again. It names the place, which an environment cannot leave.
DONE = PREFIX / "installed-at"
PACKAGE = "llama.cpp=*=cpu*"


def provide() -> None:
    if shutil.which("llama-server") or (DONE.exists() and DONE.read_text("utf-8") == str(PREFIX)):
        return
    micromamba = shutil.which("micromamba")
    if not micromamba or os.environ.get("KITH_SETUP_NO_INSTALL"):
        say("llama.cpp is missing, so the tests with a real model will skip. With micromamba, set-up can install it.")
        return
    say("Installing llama.cpp from conda-forge, for the tests.")
    shutil.rmtree(PREFIX, ignore_errors=True)
    command = [micromamba, "create", "--yes", "--quiet", "--prefix", str(PREFIX), "--override-channels"]
    if subprocess.call([*command, "--channel", "conda-forge", PACKAGE], stdin=subprocess.DEVNULL, stdout=2):
        say("llama.cpp could not be installed, for the reason above. The tests with a real model will skip.")
    else:
        DONE.write_text(str(PREFIX), "utf-8")
