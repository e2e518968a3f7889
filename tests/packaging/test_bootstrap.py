"""The real bootstrap with the real pip, in a checkout that has few packages and a probe in place of Kith."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from setup_checkout import PIPER_LOCK, ROOT, RUN_LOCK, WHISPER_LOCK, python_in
from setup_stamp import NO_TOOLS, UNFINISHED, Stamp, work_needed

PROBE = """
import json, os, sys

def main():
    seen = {"arguments": sys.argv[1:], "cwd": os.getcwd(), "input": sys.stdin.read(), "file": __file__}
    print(json.dumps(seen | {"pid": os.getpid()}))
    return 7 if "fail" in sys.argv else 0

if __name__ == "__main__":
    sys.exit(main())
"""
BUILT = Stamp(checkout="/home/kith", python="3.11.7", packages="p1", tools="t1", project="j1")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


@pytest.fixture
def checkout(tmp_path, small_locks):
    root = tmp_path / "my projects" / "kith"
    for package in ("app", "ui", "resources"):
        (root / package).mkdir(parents=True)
        (root / package / "__init__.py").touch()
    (root / "ui" / "launch.py").write_text(PROBE)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, root)
    shutil.copytree(ROOT / "packaging", root / "packaging")
    for lock_file, entries in zip((RUN_LOCK, PIPER_LOCK, WHISPER_LOCK), (*small_locks, small_locks[0]), strict=True):
        (root / "packaging" / lock_file.name).write_text(entries)
    return root


def command(checkout, *arguments):
    return [sys.executable, checkout / "packaging" / "bootstrap.py", *arguments]


def bootstrap(checkout, *arguments, typed="", **options):
    return subprocess.run(command(checkout, *arguments), input=typed, capture_output=True, text=True, **options)


def start(checkout, environment, **options):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command(checkout, "run"), env=environment, text=True, **pipes, **options)


def test_the_first_run_sets_up_then_steps_aside_and_a_failed_update_leaves_it_working(checkout, environment, tmp_path):
    """Each environment takes many seconds to build, so the stories go on with the one they have."""
    (tmp_path / "ui").mkdir()
    (tmp_path / "ui" / "__init__.py").write_text("raise SystemExit('the decoy was imported')")

    first = bootstrap(checkout, "run", "two words", "fail", typed="for Kith", cwd=tmp_path, env=environment)
    second = bootstrap(checkout, "run", env=environment)
    script = subprocess.run([python_in(checkout / ".venv").with_name("kith")], input=b"", capture_output=True)

    assert first.returncode == 7, first.stderr
    seen = json.loads(first.stdout)
    assert (seen["arguments"], seen["input"], Path(seen["cwd"])) == (["two words", "fail"], "for Kith", tmp_path)
    assert "Setting up" in first.stderr
    assert (second.returncode, second.stderr) == (0, "")
    assert Path(json.loads(script.stdout)["file"]) == checkout / "ui" / "launch.py"
    assert any(checkout.glob(".venv/**/cronsim/__pycache__/*.pyc"))
    assert any(checkout.glob("app/__pycache__/*.pyc"))
    assert any(checkout.glob(".venv/**/hatchling/cli/__pycache__/*.pyc"))

    lock_file = checkout / "packaging" / RUN_LOCK.name
    working = lock_file.read_text()
    lock_file.write_text(re.sub(r"sha256:\w+", "sha256:" + "0" * 64, working))

    update = bootstrap(checkout, "run", env=environment)
    lock_file.write_text(working)
    afterwards = bootstrap(checkout, "run", env=environment)

    assert (update.returncode, update.stdout) == (1, "")
    assert "DO NOT MATCH THE HASHES" in update.stderr
    assert "pip could not install the packages" in update.stderr
    assert (afterwards.returncode, afterwards.stderr) == (0, "")


@posix_only
def test_after_a_kill_two_runs_build_one_environment_and_a_copy_its_own(checkout, environment, wheels, tmp_path):
    with start(checkout, environment, start_new_session=True) as killed:
        assert any("Installing the locked packages" in line for line in killed.stderr)
        os.killpg(killed.pid, signal.SIGKILL)

    runs = [start(checkout, environment), start(checkout, environment)]
    outputs = [run.communicate() for run in runs]

    assert [run.returncode for run in runs] == [0, 0], outputs
    assert sorted("Setting up" in errors for _, errors in outputs) == [False, True]
    # Kith has the very process that was started, so signals reach it.
    assert [json.loads(output)["pid"] for output, _ in outputs] == [run.pid for run in runs]

    copy = shutil.copytree(checkout, tmp_path / "copy", symlinks=True)
    # Only its place differs, and that this time the mirror lacks Piper.
    mirror = shutil.copytree(wheels, tmp_path / "mirror", ignore=shutil.ignore_patterns("cronsim*"))
    first, second = (bootstrap(copy, "run", env=environment | {"PIP_FIND_LINKS": mirror.as_uri()}) for _ in range(2))

    assert (first.returncode, Path(json.loads(first.stdout)["file"])) == (0, copy / "ui" / "launch.py")
    assert "Kith will speak with the system's voice" in first.stderr
    assert (second.returncode, second.stderr) == (0, "")


@pytest.mark.parametrize(
    ("built", "wanted", "work"),
    [
        ({}, {}, "nothing"),
        ({}, {"tools": NO_TOOLS}, "nothing"),
        ({"tools": UNFINISHED}, {"tools": NO_TOOLS}, "nothing"),
        ({}, {"project": "j2"}, "project"),
        ({"project": UNFINISHED}, {}, "project"),
        ({"tools": NO_TOOLS}, {}, "tools"),
        ({"tools": UNFINISHED}, {}, "everything"),
        ({}, {"tools": "t2"}, "everything"),
        ({}, {"packages": "p2"}, "everything"),
        ({}, {"python": "3.12.1"}, "everything"),
        ({}, {"checkout": "/opt/kith"}, "everything"),
    ],
)
def test_set_up_redoes_what_a_change_has_spoiled(built, wanted, work):
    assert work_needed(BUILT._replace(**built), BUILT._replace(**wanted)) == work


def test_an_unknown_command_lists_the_known_ones_and_sets_nothing_up(checkout):
    result = bootstrap(checkout, "start")

    assert result.returncode == 2
    assert "there is no command 'start'" in result.stderr
    assert "run [ARGS]" in result.stderr
    assert not (checkout / ".venv").exists()


def old_pythons():
    """Every real one on this machine, and this one in disguise, so that there is always a case."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    real = [python for name in ("2.7.*", "3.[6-9].*", "3.10.*") for python in pyenv.glob(f"versions/{name}/bin/python")]
    disguise = "import runpy, sys; sys.version_info = (3, 10, 0); runpy.run_path(sys.argv[1], run_name='__main__')"
    return [[sys.executable, "-c", disguise], *([python] for python in real)]


def test_an_old_python_is_told_which_one_is_needed(checkout):
    for python in old_pythons():
        result = subprocess.run([*python, *command(checkout, "run")[1:]], capture_output=True, text=True)

        assert (result.returncode, result.stdout) == (1, ""), python
        assert result.stderr.startswith("Kith needs Python 3.11 or newer"), python
