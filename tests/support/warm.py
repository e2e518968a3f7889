"""Starts `kith` as a fork of a process that has loaded it already, which saves the second that loading takes.

The result is a real child of the caller, with its own id, pipes, signals and exit status. Run as a program, this file
is the process that is forked.
"""

import atexit
import ctypes
import gc
import importlib
import inspect
import os
import pickle
import runpy
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from functools import cache

KITH = (sys.executable, "-P", "-m", "ui.launch")
LOADED = (
    "app.api.host",
    "app.api.local",
    "app.api.server",
    "app.cli.main",
    "app.conversation.jobs",
    "app.conversation.tools.toolbox",
    "app.conversation.turns",
    "app.llm.providers.compatible",
    "prompt_toolkit",
    "rich.markdown",
    "sqlalchemy.dialects.sqlite",
)
enabled = False
"""The tests turn it on. A benchmark must meet the real start."""

_READ_AT_THE_START = ("PYTHON", "LD_", "LANG", "LC_")
_HARMLESS = ("PYTHON_KEYRING_BACKEND", "PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
_FORKABLE = {"stdin", "stdout", "stderr", "env", "cwd", "encoding", "text", "umask"}
_USUAL = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ} | {"LANG": "C.UTF-8"}
_PR_SET_CHILD_SUBREAPER = 36
_one_at_a_time = threading.Lock()


def popen(command, **options):
    """As `Popen`, which takes over whenever a fork would differ from a fresh start."""
    settled = {
        name: value
        for name, value in options["env"].items()
        if name.startswith(_READ_AT_THE_START) and name not in _HARMLESS
    }
    alike = tuple(command[: len(KITH)]) == KITH and settled == _USUAL and options.keys() <= _FORKABLE
    return (_Forked if enabled and alike and sys.platform == "linux" else subprocess.Popen)(command, **options)


class _Forked(subprocess.Popen):
    def _execute_child(self, *given):
        asked = inspect.signature(super()._execute_child).bind(*given).arguments
        ends = [asked[name] for name in ("p2cread", "c2pwrite", "errwrite")]
        order = (asked["args"][len(KITH) :], dict(asked["env"]), asked["cwd"] or ".", asked["umask"])
        with _one_at_a_time:
            line = _line()
            with _adopting():
                socket.send_fds(line, [pickle.dumps(order)], [own if end < 0 else end for own, end in enumerate(ends)])
                self.pid = int(line.recv(32))
        self._child_created = True
        pipes = ("p2cread", "p2cwrite", "c2pread", "c2pwrite", "errread", "errwrite")
        self._close_pipe_fds(*(asked[name] for name in pipes))


@cache
def _line():
    """The other side ends when this one closes, so also when the tests are killed."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        parent = subprocess.Popen([sys.executable, "-P", __file__], stdin=theirs, stdout=subprocess.DEVNULL, env=_USUAL)
    atexit.register(lambda: (ours.close(), parent.wait()))
    ours.recv(32)
    return ours


@contextmanager
def _adopting():
    """An orphan goes to this process, which can then wait for it as for any child."""
    prctl = ctypes.CDLL(None).prctl
    prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        yield
    finally:
        prctl(_PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)


def _load():
    gc.disable()
    for module in LOADED:
        # A command that needs it meets the error again.
        with suppress(Exception):
            importlib.import_module(module)
    gc.freeze()
    gc.enable()


def _fork_on_order():
    """Returns only in a fork."""
    line = socket.socket(fileno=os.dup(0))
    line.send(b"ready")
    while True:
        order, ends, *_ = socket.recv_fds(line, 2**20, 3)
        if not order:
            os._exit(0)
        reading, writing = os.pipe()
        if not (between := os.fork()):
            if pid := os.fork():
                os.write(writing, b"%d" % pid)
                os._exit(0)
            line.close()
            for own, end in enumerate(ends):
                os.dup2(end, own)
        else:
            os.waitpid(between, 0)
            line.send(os.read(reading, 32))
        for end in (reading, writing, *ends):
            os.close(end)
        if not between:
            return pickle.loads(order)


def _become_kith(words, environment, folder, umask):
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    # Tests that run in the background would pass on that Ctrl+C is ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.chdir(folder)
    if umask >= 0:
        os.umask(umask)
    # As Python makes them, for what the three are now.
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        stream = open(  # noqa: SIM115
            number,
            "w" if number else "r",
            buffering=1 if name == "stderr" else -1,
            encoding="utf-8",
            errors=getattr(sys, name).errors,
            newline="\n",
            closefd=False,
        )
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
    sys.argv[1:] = words
    runpy.run_module(KITH[-1], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    _load()
    _become_kith(*_fork_on_order())
