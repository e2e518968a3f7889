"""`bootstrap.py bundle` runs these on what it has built, which takes too long for every run of the tests."""

import os
import shutil

import pytest

PROGRAM = os.environ.get("KITH_BUNDLE")
collect_ignore_glob = [] if PROGRAM else ["test_*.py"]


@pytest.fixture
def frozen(tmp_path):
    """Makes a Kith run the bundle, with no Python to be found."""
    (path := tmp_path / "bin").mkdir()
    for program in filter(None, map(shutil.which, ("espeak-ng", "env", "say"))):
        (path / os.path.basename(program)).symlink_to(program)  # noqa: PTH119

    def frozen(kith):
        kith.command, kith.cold = [PROGRAM], True
        kith.env = {name: value for name, value in kith.env.items() if not name.startswith(("PYTHONP", "PYTHONH"))}
        kith.env["PATH"] = str(path)
        return kith

    return frozen
