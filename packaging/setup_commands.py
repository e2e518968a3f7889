"""The commands of bootstrap.py.

`run` passes through here on every start, so modules that only a real set-up needs are imported where they are used.
"""

import os
import signal
import sys
from collections.abc import Callable

import setup_needs
import setup_stamp
from setup_checkout import ROOT, VENV, SetupError, python_in, say

USAGE = """\
usage: python3 packaging/bootstrap.py COMMAND [ARGS]

  run [ARGS]     start Kith, or run one of its commands
  test [ARGS]    run the tests; ARGS go to pytest
  check [OS ...] run ruff, mypy and import-linter; or only mypy, as for darwin or win32
  bundle [EXTRA] build a Kith that needs no Python, with piper or whisper if named, and its installer
  bench [ARGS]   run the benchmarks
  system [test]  install the missing system packages (with `test`, the tests' too), even if refused before
  lock [ARGS]    write the lock files from pyproject.toml; ARGS go to `uv pip compile`

Each command sets up what it needs. See docs/install.md."""

PYTHON = str(python_in(VENV))
# Each worker may start a whole desktop, so more than this gains little.
MOST_TEST_WORKERS = 4
# pytest-qt stops the whole run if Qt does not load, and without the plugin pytest warns about the plugin's settings.
WITHOUT_QT = ("-pno:pytest-qt", "-Wignore:Unknown config option", "--ignore=tests/ui", "--ignore=tests/e2e")
CHECKS = (("ruff", "check"), ("ruff", "format", "--check"), ("mypy",), ("lint-imports",))


def run(arguments: list[str]) -> int:
    opens_window = not arguments and bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    _set_up_environment(dev=False)
    if missing := setup_needs.missing(setup_needs.for_kith()):
        import setup_system

        setup_system.provide(missing, remind=opens_window and any(need.purpose == "windows" for need in missing))
    return _become([PYTHON, "-P", "-m", "ui.launch", *arguments])


def test(arguments: list[str]) -> int:
    import setup_servers
    import setup_synapse

    with setup_synapse.meanwhile():
        _set_up_with_test_desktop()
        setup_servers.provide()
    os.chdir(ROOT)
    # Two for each core, as the tests spend half their time waiting for a disk, a server or the real clock.
    options = ["-n", str(min(2 * (os.cpu_count() or 1), MOST_TEST_WORKERS)), "--dist=worksteal"]
    if not _qt_loads() and not os.environ.get("CI"):
        say("Qt cannot be loaded on this system, so the tests in tests/ui and tests/e2e are left out.")
        options += WITHOUT_QT
    return _become([PYTHON, "-m", "pytest", *options, *arguments])


def bench(arguments: list[str]) -> int:
    _set_up_with_test_desktop()
    return _become([PYTHON, "-P", "-m", "benchmarks", *arguments])


def bundle(arguments: list[str]) -> int:
    if not set(arguments) <= {"piper", "whisper"}:
        return _refuse("bundle takes only the extras piper and whisper")
    _set_up_with_test_desktop()
    return _become([PYTHON, str(ROOT / "packaging" / "bundle" / "make.py"), *arguments])


def check(arguments: list[str]) -> int:
    import subprocess

    if not set(arguments) <= {"linux", "darwin", "win32"}:
        return _refuse("check takes only the names linux, darwin and win32")
    _set_up_environment(dev=True)
    failed = []
    for tool, *options in [("mypy", "--platform", name) for name in arguments] or CHECKS:
        title = " ".join([tool, *options])
        say(f"== {title}")
        if subprocess.call([python_in(VENV).parent / tool, *options], cwd=ROOT):
            failed.append(title)
    say(f"Failed: {', '.join(failed)}" if failed else "Every check passed.")
    return 1 if failed else 0


def system(arguments: list[str]) -> int:
    import setup_system

    if arguments not in ([], ["test"]):
        return _refuse("system takes only the word test")

    def missing() -> list[setup_needs.Need]:
        return setup_needs.missing(setup_needs.for_kith() + (setup_needs.for_tests() if arguments else []))

    setup_system.provide(missing(), again=True)
    if missing():
        return 1
    say("No system package is missing.")
    return 0


def lock(arguments: list[str]) -> int:
    import setup_lock

    setup_lock.write_lock_files(arguments)
    return 0


COMMANDS: dict[str, Callable[[list[str]], int]] = {
    command.__name__: command for command in (run, test, check, bundle, bench, system, lock)
}


def main(arguments: list[str]) -> int:
    if arguments[:1] in (["-h"], ["--help"], ["help"]):
        print(USAGE)
        return 0
    if not arguments or arguments[0] not in COMMANDS:
        return _refuse(f"there is no command {arguments[0]!r}" if arguments else "name a command")
    try:
        return COMMANDS[arguments[0]](arguments[1:])
    except (SetupError, OSError) as error:
        say(f"Set-up failed. {error}")
        if isinstance(error, PermissionError):
            say(f"Set-up writes to .venv and build in {ROOT}. They must belong to you and not be in use.")
        return 1
    except KeyboardInterrupt:
        say("\nInterrupted. Run the same command to start again.")
        return 128 + signal.SIGINT


def _refuse(reason: str) -> int:
    say(f"bootstrap.py: {reason}\n\n{USAGE}")
    return 2


def _set_up_environment(*, dev: bool) -> None:
    if setup_stamp.work_needed(setup_stamp.read(), setup_stamp.wanted(dev=dev)) != "nothing":
        import setup_venv

        setup_venv.bring_up_to_date(dev=dev)


def _set_up_with_test_desktop() -> None:
    import setup_system

    _set_up_environment(dev=True)
    setup_system.provide(setup_needs.missing(setup_needs.for_kith() + setup_needs.for_tests()), remind=True)
    os.environ["PATH"] = os.pathsep.join([str(python_in(VENV).parent), *os.get_exec_path()])


def _qt_loads() -> bool:
    import subprocess

    return not subprocess.run([PYTHON, "-c", "import PySide6.QtWidgets"], capture_output=True).returncode


def _become(command: list[str]) -> int:
    """Hands the process over, so that input, signals and the exit status are the command's own."""
    if sys.platform != "win32":
        os.execv(command[0], command)
    import subprocess

    # Windows has no exec. Ctrl+C reaches the child as well, and the child decides what it means.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)
