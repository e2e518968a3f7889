import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "packaging"))


@pytest.fixture(scope="session")
def wheels(tmp_path_factory):
    """The locked packages, downloaded once for the whole run through the user's own pip configuration."""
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
            subprocess.run([*download, "--quiet", "-r", ROOT / "packaging" / "requirements.lock"], check=True)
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
