"""Writes the lock files: every platform's packages, with their hashes and without any index's address."""

import ast
import os
import subprocess
import tempfile
import tomllib
from pathlib import Path

import setup_venv
from setup_checkout import DEV_LOCK, PIPER_LOCK, PYPROJECT, ROOT, RUN_LOCK, WHISPER_LOCK, SetupError, python_in, say

UV = "uv>=0.13,<0.14"
ADDED: dict[Path, list[str]] = {
    RUN_LOCK: [],
    PIPER_LOCK: ["--extra", "piper"],
    WHISPER_LOCK: ["--extra", "whisper"],
    DEV_LOCK: ["--group", "dev"],
}
UV_VARIABLES = {"index-url": "UV_DEFAULT_INDEX", "cert": "SSL_CERT_FILE"}


def write_lock_files(options: list[str]) -> None:
    """Versions that are already locked stay, unless the options say --upgrade or --upgrade-package NAME."""
    # uv gets an environment of its own, so that a broken lock file can be mended.
    with tempfile.TemporaryDirectory() as folder:
        venv = Path(folder)
        say("Fetching uv.")
        setup_venv.create(venv)
        setup_venv.pip_install(venv, UV)
        # Starting from the same pins keeps the versions that users run equal to those that are tested.
        everything = venv / "everything.lock"
        everything.write_bytes(b"".join(each.read_bytes() for each in ADDED if each.exists()))
        _compile(venv, everything, [*(word for words in ADDED.values() for word in words), *options])
        for lock_file, added in ADDED.items():
            draft = venv / lock_file.name
            draft.write_bytes(everything.read_bytes())
            _compile(venv, draft, added)
            lock_file.write_bytes(draft.read_bytes())
            say(f"Wrote {lock_file.relative_to(ROOT)}.")


def _compile(venv: Path, lock_file: Path, options: list[str]) -> None:
    oldest_python = tomllib.loads(PYPROJECT.read_text("utf-8"))["project"]["requires-python"].removeprefix(">=")
    command: list[str | Path] = [python_in(venv), "-I", "-m", "uv", "pip", "compile", PYPROJECT.name, "--quiet"]
    command += ["--universal", "--generate-hashes", "--python-version", oldest_python, "--group", "build"]
    command += ["--custom-compile-command", "python3 packaging/bootstrap.py lock", "--output-file", lock_file]
    if subprocess.call([*command, *options], cwd=ROOT, env=_pip_settings_for_uv(venv) | os.environ):
        raise SetupError(f"uv could not write {lock_file.name}, for the reason above.")


def _pip_settings_for_uv(venv: Path) -> dict[str, str]:
    """uv does not read pip's configuration."""
    listing = subprocess.run([python_in(venv), "-I", "-m", "pip", "config", "list"], capture_output=True, text=True)
    settings = dict(line.split("=", 1) for line in listing.stdout.splitlines() if "=" in line)
    return {
        variable: ast.literal_eval(settings[f"{section}.{option}"])
        for section in ("global", "install", ":env:")
        for option, variable in UV_VARIABLES.items()
        if f"{section}.{option}" in settings
    }
