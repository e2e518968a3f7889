"""The supervisor and its children are real processes. The child plays Kith, and ends each run as it is told."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.support.on_desktop import ROOT, Desktop, end, require, wait_for
from ui.desktop.keep_alive import GAVE_UP

KITH = """#!/bin/sh
trap 'echo drained >"$0.drained"; exit 0' TERM
run=$(($(wc -l <"$0.runs") + 1))
ending=$(sed -n ${run}p "$0.endings")
echo "$$ $*" >>"$0.runs"
[ "$ending" = stay ] || exit "${ending:-0}"
while :; do sleep 0.05; done
"""
SUPERVISE = "import sys; from ui.desktop.keep_alive import *; sys.exit(Supervisor(sys.argv[1:], {}).run())"


class Supervised:
    def __init__(self, folder, stack):
        self.kith = folder / "kith"
        self.kith.write_text(KITH)
        self.kith.chmod(0o700)
        self.kith.with_suffix(".runs").touch()
        self._stack = stack

    def start(self, *endings, settings="pauses=(0, 0, 0)", env=None):
        self.kith.with_suffix(".endings").write_text("".join(f"{ending}\n" for ending in endings))
        argv = [sys.executable, "-c", SUPERVISE.format(settings), self.kith]
        supervisor = subprocess.Popen(argv, cwd=ROOT, env=env or {"PATH": os.environ["PATH"]})
        self._stack.callback(end, supervisor)
        return supervisor

    def runs(self):
        return [line.split(" ", 1) for line in self.kith.with_suffix(".runs").read_text().splitlines()]

    def pid_of_run(self, number):
        return int(wait_for(lambda: self.runs()[number - 1 :], f"run {number}")[0][0])

    def arguments(self):
        return [arguments for _pid, arguments in self.runs()]


@pytest.fixture
def kith(tmp_path):
    require()
    with ExitStack() as stack:
        yield Supervised(tmp_path, stack)


@pytest.mark.parametrize("status", [0, 2])
def test_quit_and_bad_input_are_final(kith, status):
    assert kith.start(status).wait(20) == status
    assert kith.arguments() == ["--background"]


def test_kith_comes_back_after_a_kill_and_after_a_crash(kith):
    supervisor = kith.start("stay", 1, 0)

    os.kill(kith.pid_of_run(1), signal.SIGKILL)

    assert supervisor.wait(20) == 0
    assert kith.arguments() == ["--background"] * 3


def test_a_crash_loop_ends_and_the_user_is_told(kith):
    assert kith.start(*[1] * 10).wait(20) == 1
    assert kith.arguments() == ["--background"] * 4 + [f"notify {GAVE_UP}"]


def test_crashes_between_steady_runs_are_no_loop(kith):
    assert kith.start(*[1] * 10, 0, settings="pauses=(0, 0, 0), steady=0").wait(20) == 0
    assert kith.arguments() == ["--background"] * 11


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_logout_lets_kith_finish_and_starts_nothing_more(kith, name):
    supervisor = kith.start("stay")
    kith.pid_of_run(1)

    supervisor.send_signal(signal.Signals[name])

    assert supervisor.wait(20) == 0
    assert kith.kith.with_suffix(".drained").exists()
    assert len(kith.runs()) == 1


def test_a_logout_does_not_wait_for_the_pause_after_a_crash(kith):
    supervisor = kith.start(1, settings="pauses=(3600,)")
    crashed = kith.pid_of_run(1)
    wait_for(lambda: not os.access(f"/proc/{crashed}", os.F_OK), "the crash")

    supervisor.terminate()

    assert supervisor.wait(20) == 0
    assert len(kith.runs()) == 1


def test_kith_comes_back_only_while_its_display_is_there(kith):
    with Desktop() as desktop:
        supervisor = kith.start(1, "stay", "stay", env=desktop.env)
        second = kith.pid_of_run(2)

    os.kill(second, signal.SIGKILL)

    assert supervisor.wait(20) == 0
    assert len(kith.runs()) == 2


def test_the_command_starts_this_installation_in_the_home_that_it_is_given(kith, tmp_path):
    kith.kith.write_text('#!/bin/sh\necho "$KITH_HOME|$*"\n')
    frozen = "import sys; sys.frozen, sys.executable = True, sys.argv.pop(1); from ui.desktop.keep_alive import main"
    argv = [sys.executable, "-c", f"{frozen}; sys.exit(main())", kith.kith, "keep-alive", tmp_path]

    assert subprocess.check_output(argv, cwd=ROOT, env={}, text=True) == f"{tmp_path}|--background\n"
