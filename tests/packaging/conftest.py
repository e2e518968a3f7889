import os
import re
import shutil
import subprocess
import sys
from importlib.metadata import requires
from pathlib import Path

import pytest
from filelock import FileLock
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "packaging"))


@pytest.fixture(scope="session")
def small_locks():
    """The lock file's entries for the build back-end, and that of a small package to stand in for Piper."""
    needed = {"hatchling", "editables"} | {canonicalize_name(Requirement(line).name) for line in requires("hatchling")}
    pins = re.findall(r"^(([\w-]+)==.*\n(?: .*\n)*)", (ROOT / "packaging/requirements.lock").read_text(), re.MULTILINE)
    return tuple("".join(block for block, name in pins if name in names) for names in (needed, {"cronsim"}))


@pytest.fixture(scope="session")
def wheels(small_locks, tmp_path_factory):
    """Those packages, downloaded once for the whole run through the user's own pip configuration."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "wheels"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            draft = tmp_path_factory.mktemp("downloads")
            download = [sys.executable, "-I", "-m", "pip", "download", "--no-deps", "--dest", draft]
            # The short time-out finds a missing index in seconds, and the real download keeps pip's patience.
            probe = subprocess.run([*download, "--retries=1", "--timeout=15", "pip"], capture_output=True, text=True)
            if probe.returncode and "connection broken" in probe.stderr:
                pytest.skip("no package index can be reached")
            (wanted := draft / "wanted.txt").write_text("".join(small_locks))
            subprocess.run([*download, "--quiet", "-r", wanted], check=True)
            draft.rename(folder)
    return folder


@pytest.fixture(scope="session")
def environment(wheels, tmp_path_factory):
    """A user whose pip is set to a mirror of their own, and whose system packages are left alone."""
    settings = tmp_path_factory.mktemp("pip") / "pip.conf"
    settings.write_text(f"[global]\nno-index = true\nfind-links = {wheels.as_uri()}\n")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "PYTHON", "KITH_"))}
    return kept | {"PIP_CONFIG_FILE": str(settings), "KITH_SETUP_NO_INSTALL": "1"}


@pytest.fixture(scope="session")
def copy_checkout():
    def copy(destination):
        litter = shutil.ignore_patterns(".git", ".venv", ".*_cache", ".hypothesis", "__pycache__", "build")
        return shutil.copytree(ROOT, destination, ignore=litter)

    return copy
