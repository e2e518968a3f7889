"""Kith installed as a package, far from any checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from setup_checkout import ROOT, python_in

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


def shipped_files(root):
    files = (file for package in ("app", "ui", "resources") for file in (root / package).rglob("*"))
    return {file.relative_to(root) for file in files if file.is_file() and "__pycache__" not in file.parts}


@pytest.mark.parametrize("package", [wheel_of, git_url_of])
def test_kith_installed_outside_the_checkout_keeps_and_fires_a_reminder(package, copy_checkout, environment, tmp_path):
    source, venv, elsewhere = copy_checkout(tmp_path / "source"), tmp_path / "venv", tmp_path / "another project"
    expected_files = shipped_files(source)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    install = [*PIP, "--python", python_in(venv), "install", "--no-compile", package(source, environment)]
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
    # pytest keeps the folders of its last three runs, and this one holds all of Qt.
    shutil.rmtree(venv)
