"""Kith installed as a package, far from any checkout."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from setup_checkout import PYPROJECT, ROOT, python_in

from app.base import schema
from tests.support.on_desktop import wait_for
from tests.support.process import PATIENCE_SECONDS, RealKith

PIP = [sys.executable, "-I", "-m", "pip", "--quiet"]


def wheel_of(source, environment):
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", source.parent, source], env=environment, check=True)
    [wheel] = source.parent.glob("kith_assistant-*.whl")
    return wheel


def git_url_of(source, environment):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    own = {name: value for name, value in environment.items() if not name.startswith("GIT_")}
    own |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "--message", "Everything"]):
        subprocess.run(["git", *arguments], cwd=source, env=own, check=True, capture_output=True)
    return f"git+{source.as_uri()}"


def lend_what_is_declared(venv):
    """Links in what Kith depends on, and nothing else, from the environment of the tests. pip then checks it."""
    [packages] = venv.glob("[Ll]ib/**/site-packages")
    declared = tomllib.loads(PYPROJECT.read_text("utf-8"))["project"]["dependencies"]
    waiting, seen = [(line, "") for line in declared], set()
    while waiting:
        line, extra = waiting.pop()
        wanted = Requirement(line)
        if (line, extra) in seen or (wanted.marker and not wanted.marker.evaluate({"extra": extra})):
            continue
        seen.add((line, extra))
        found = distribution(wanted.name)
        waiting += [(each, extra) for each in found.requires or () for extra in ("", *wanted.extras)]
        # Parsing the list of files would take longer than all the rest.
        tops = {re.split("[/,]", row)[0] for row in found.read_text("RECORD").splitlines()}
        for name in tops - {"..", "__pycache__", *(each.name for each in packages.iterdir())}:
            # urllib3-future's start-up file would rewrite the urllib3 that is lent.
            if not name.endswith(".pth"):
                (packages / name).symlink_to(found.locate_file(name))


def shipped_files(root):
    files = (file for package in ("app", "ui", "resources") for file in (root / package).rglob("*"))
    return {file.relative_to(root) for file in files if file.is_file() and "__pycache__" not in file.parts}


def test_an_install_from_git_has_every_file(copy_checkout, environment, tmp_path):
    source = copy_checkout(tmp_path / "source")
    install = [*PIP, "install", "--no-deps", "--no-compile", "--target", tmp_path / "installed"]
    subprocess.run([*install, git_url_of(source, environment)], env=environment, check=True)

    assert shipped_files(tmp_path / "installed") == shipped_files(source)
    assert any(tmp_path.glob("installed/bin/kith*"))


def test_kith_installed_outside_the_checkout_keeps_and_fires_a_reminder(copy_checkout, environment, tmp_path):
    source, venv, elsewhere = copy_checkout(tmp_path / "source"), tmp_path / "venv", tmp_path / "another project"
    expected_files = shipped_files(source)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    lend_what_is_declared(venv)
    install = [*PIP, "--python", python_in(venv), "install", wheel_of(source, environment)]
    subprocess.run(install, env=environment, check=True)
    source.rename(tmp_path / "gone")
    for decoy in ("app", "ui", "resources"):
        (elsewhere / decoy).mkdir(parents=True)
        (elsewhere / decoy / "__init__.py").write_text("raise SystemExit('the decoy was imported')")

    with RealKith(elsewhere, command=[python_in(venv).with_name("kith")]) as kith:
        # Only the installed migrations can make a database of the first revision usable.
        kith.home.database.touch()
        schema.migrate(kith.home.database, "0001")
        task = kith.json("remind", "in 1 second to stretch")
        assert any(kith.home.backups.glob("before-upgrade-*.db"))
        assert [listed["id"] for listed in kith.json("schedule", "list")] == [task["id"]]

        engine = kith.serve()
        [message] = wait_for(lambda: kith.json("inbox"), "the reminder", PATIENCE_SECONDS)
        kith.json("quit")
        assert (message["task_id"], message["message"], engine.wait(PATIENCE_SECONDS)) == (task["id"], "stretch", 0)

    finding = [python_in(venv), "-I", "-c", "import resources; print(resources.ICONS)"]
    icons = Path(subprocess.check_output(finding, text=True).strip())
    assert icons.is_relative_to(venv)
    assert {icon.name for icon in icons.glob("*.svg")} == {icon.name for icon in ROOT.glob("resources/icons/*.svg")}
    assert any(icons.glob("*.svg"))
    assert shipped_files(icons.parents[1]) == expected_files
