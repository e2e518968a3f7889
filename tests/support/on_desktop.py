"""A throw-away real desktop that lasts for a `with` block. The `desktop` script beside this file says what is in it."""

import json
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

SCRIPT = Path(__file__).with_name("desktop")
ROOT = SCRIPT.parents[2]

# The session lasts until its standard input closes, so it ends even when the tests are killed.
_REPORT_AND_STAY = "import json, os, sys; print(json.dumps(dict(os.environ)), flush=True); sys.stdin.read()"


def wait_for(condition, what, timeout=60):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"Waited {timeout} s in vain for {what}.")
        time.sleep(0.02)
    return value


def require(*programs):
    """Skips the test where one of these Linux programs is missing."""
    if sys.platform != "linux":
        pytest.skip("This test needs Linux.")
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"Not installed: {', '.join(missing)}.")


def end(process):
    """Ends a process, politely at first, and closes its pipes."""
    with process:
        process.terminate()
        try:
            process.wait(30)
        except subprocess.TimeoutExpired:
            process.kill()


class Desktop:
    """`env` is the whole environment inside. Programs run in the project's root unless `cwd` says otherwise."""

    def __enter__(self):
        require("bash", "setpriv")
        with ExitStack() as stack:
            pipe = subprocess.PIPE
            argv = [SCRIPT, sys.executable, "-c", _REPORT_AND_STAY]
            session = subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=pipe, text=True)
            stack.callback(end, session)
            report = session.stdout.readline()
            if not report:
                complaint = session.stderr.read().strip()
                (pytest.skip if "--install" in complaint else pytest.fail)(complaint)
            self.env = json.loads(report)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def run(self, *argv):
        """Runs a program to its end and returns what it printed, stripped. Its failure fails the test."""
        done = subprocess.run(argv, env=self.env, cwd=ROOT, capture_output=True, text=True, timeout=60)
        assert done.returncode == 0, f"{argv} exited with {done.returncode}: {done.stderr}"
        return done.stdout.strip()

    def spawn(self, *argv, **options):
        """Starts a program, which ends with the desktop at the latest."""
        process = subprocess.Popen(argv, **{"env": self.env, "cwd": ROOT} | options)
        self._stack.callback(end, process)
        return process

    def focused_title(self):
        """The title of the window that has the keyboard, or "" when none has."""
        argv = ["xdotool", "getwindowfocus", "getwindowname"]
        return subprocess.run(argv, env=self.env, capture_output=True, text=True, timeout=60).stdout.strip()
