"""Builds .venv from a lock file. pip does the installing, because only pip obeys the user's pip configuration."""

import os
import shutil
import subprocess
import sys
import time
import tomllib
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import setup_stamp
import setup_system
from setup_checkout import (
    DEV_LOCK,
    PIPER_LOCK,
    PYPROJECT,
    ROOT,
    RUN_LOCK,
    STATE,
    VENV,
    WHISPER_LOCK,
    SetupError,
    base_python,
    python_in,
    say,
)
from setup_needs import Need, Packages, missing
from setup_stamp import UNFINISHED, Stamp

PREVIOUS = STATE / "previous-venv"
LINES_SHOWN_ON_FAILURE = 15
PIP_INSTALL = ("install", "--no-deps", "--no-user", "--no-compile", "--no-input", "--disable-pip-version-check")
PIP_FAILURE = (
    "pip could not install the packages. "
    "Check the network, the free disk space and pip's settings (python3 -m pip config list), then try again."
)
ENSUREPIP = Need(
    "Python's ensurepip module",
    "set-up",
    Packages(f"python3.{sys.version_info.minor}-venv"),
    lambda: _python_has("ensurepip.__main__"),
)


def bring_up_to_date(*, dev: bool) -> None:
    with _one_at_a_time():
        # Read only now: another set-up may have done the work while this one waited.
        built, target = setup_stamp.read(), setup_stamp.wanted(dev=dev)
        work = setup_stamp.work_needed(built, target)
        if built is None or work == "everything":
            _rebuild(target, DEV_LOCK if dev else RUN_LOCK)
        elif work != "nothing":
            _extend(built, target, add_tools=work == "tools")


def create(venv: Path) -> None:
    make: list[str | Path] = [base_python(), "-I", "-m", "venv", venv]
    failure = f"Python could not make an environment in {venv}."
    # Debian ships Python without ensurepip. The system's pip can stand in for it, and needs no root.
    if not ENSUREPIP.present() and _python_has("pip"):
        step([*make, "--without-pip"], failure=failure)
        step([base_python(), "-m", "pip", "--python", python_in(venv), *PIP_INSTALL, "pip"], failure=PIP_FAILURE)
    else:
        setup_system.provide(missing([ENSUREPIP]), again=True)
        if not ENSUREPIP.present():
            raise SetupError(f"{failure} Install what it lacks, then try again.")
        step(make, failure=failure)
    # pip looks for this file in the environment that runs it, and would miss the one that the user wrote.
    site_settings = Path(sys.prefix, "pip.ini" if sys.platform == "win32" else "pip.conf")
    if site_settings.is_file():
        shutil.copy(site_settings, venv)


def pip_install(venv: Path, *arguments: str | Path) -> None:
    step([python_in(venv), "-I", "-m", "pip", *PIP_INSTALL, *arguments], failure=PIP_FAILURE)


def step(command: list[str | Path], *, failure: str) -> None:
    """Runs a command with no input. A terminal sees its progress on one line; its last words show if it fails."""
    last_lines: deque[str] = deque(maxlen=LINES_SHOWN_ON_FAILURE)
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        close_fds=False,  # It inherits the lock: see _one_at_a_time.
    ) as process:
        for line in process.stdout or ():
            last_lines.append(line.rstrip())
            if line.lstrip().startswith(("Collecting", "Downloading", "Installing", "WARNING: Retrying")):
                _show_progress(line.strip())
    _show_progress("")
    if process.returncode:
        say("\n".join(last_lines))
        raise SetupError(failure)


def _python_has(module: str) -> bool:
    probe = f"import importlib.util; raise SystemExit(not importlib.util.find_spec({module!r}))"
    return not subprocess.run([base_python(), "-P", "-c", probe], capture_output=True).returncode


def _rebuild(target: Stamp, lock_file: Path) -> None:
    say(f"Setting up {VENV}. This is needed once, and after an update.")
    with _keeping_the_previous():
        create(VENV)
        _install_packages(lock_file, with_extras=True)
        _install_project()
        setup_stamp.write(target)


def _extend(built: Stamp, target: Stamp, *, add_tools: bool) -> None:
    """Marks each part as unfinished first, so that an interruption is noticed and spoils that part alone."""
    if add_tools:
        say(f"Adding the development tools to {VENV}.")
        setup_stamp.write(built._replace(tools=UNFINISHED))
        _install_packages(DEV_LOCK)
        built = built._replace(tools=target.tools)
    if built.project != target.project:
        setup_stamp.write(built._replace(project=UNFINISHED))
        _install_project()
    setup_stamp.write(built._replace(project=target.project))


def _install_packages(lock_file: Path, *, with_extras: bool = False) -> None:
    say("  Installing the locked packages")
    pip_install(VENV, "--require-hashes", "--requirement", lock_file)
    if with_extras:
        _install_extra(PIPER_LOCK, "Piper", "the offline voice", "speak with the system's voice")
        _install_extra(WHISPER_LOCK, "faster-whisper", "for dictation", "take no dictation")
    _compile([VENV / ("Lib" if sys.platform == "win32" else "lib")])


def _install_extra(lock_file: Path, name: str, purpose: str, without: str) -> None:
    """Some platforms have no wheels for it, and Kith works there too."""
    say(f"  Installing {name}, {purpose}")
    try:
        pip_install(VENV, "--require-hashes", "--only-binary=:all:", "--requirement", lock_file)
    except SetupError:
        say(f"{name} could not be installed, so Kith will {without}. To try again:")
        say(f'  "{python_in(VENV)}" -m pip install -r "{lock_file}"')


def _install_project() -> None:
    say("  Installing Kith")
    pip_install(VENV, "--no-build-isolation", "--no-index", "--editable", ROOT)
    packages = tomllib.loads(PYPROJECT.read_text("utf-8"))["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    _compile([ROOT / package for package in packages])


def _compile(folders: list[Path]) -> None:
    # On every core, where pip would use one. Some packages ship templates named .py, so failures mean nothing.
    subprocess.call(
        [python_in(VENV), "-I", "-m", "compileall", "-qq", "-j0", *folders],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        close_fds=False,
    )


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 5
        print(f"\r    {text[:width]:{width}}\r", end="", file=sys.stderr, flush=True)


@contextmanager
def _keeping_the_previous() -> Iterator[None]:
    """An update that fails, say with no network, must not take away the Kith that worked."""
    if setup_stamp.read():
        _remove(PREVIOUS)
        VENV.rename(PREVIOUS)
    else:
        _remove(VENV)
    try:
        yield
    except BaseException:
        _remove(VENV)
        if PREVIOUS.exists():
            PREVIOUS.rename(VENV)
            say(f"The earlier environment is back in {VENV}.")
        raise
    shutil.rmtree(PREVIOUS, ignore_errors=True)


def _remove(folder: Path) -> None:
    if folder.is_dir() and not folder.is_symlink():
        shutil.rmtree(folder)
    else:
        folder.unlink(missing_ok=True)


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    STATE.mkdir(parents=True, exist_ok=True)
    with (STATE / "busy").open("ab") as file:
        if not _take(file.fileno()):
            say("Waiting for another set-up of this checkout to finish.")
            while not _take(file.fileno()):
                time.sleep(0.2)
        # If this process is killed, a pip that it started lives on, and must go on holding the lock.
        os.set_inheritable(file.fileno(), True)
        yield


def _take(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
