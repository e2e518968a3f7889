"""Starting the real program, and measuring it from outside. Linux only."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.support.on_desktop import end

KITH = str(Path(sys.executable).with_name("kith"))
POLL_SECONDS = 0.002


@dataclass(frozen=True, slots=True)
class Started:
    process: subprocess.Popen[bytes]
    env: Mapping[str, str]
    began: float
    """By `time.monotonic`."""
    ready_seconds: float


def until(condition: Callable[[], object], *, seconds: float = 120) -> float:
    """The time, by `time.monotonic`, at which the condition came to hold."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s in vain.")
        time.sleep(POLL_SECONDS)
    return time.monotonic()


@contextmanager
def running_kith(home: Path, *arguments: str, env: Mapping[str, str] | None = None) -> Iterator[Started]:
    """With no `env` it gets none of the caller's desktop."""
    bare = {"PATH": os.environ["PATH"], "HOME": str(home), "DBUS_SESSION_BUS_ADDRESS": f"unix:path={home}/no-bus"}
    env = {**(env or bare | {"PULSE_SERVER": f"unix:{home}/no-sound"}), "KITH_HOME": str(home)}
    began = time.monotonic()
    process = subprocess.Popen([KITH, *arguments], env=env, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        ready = until(lambda: (home / "instance.json").exists() or process.poll() is not None)
        if process.poll() is not None:
            raise RuntimeError(f"Kith ended with status {process.returncode} instead of starting.")
        yield Started(process, env, began, ready - began)
    finally:
        end(process)


def let_settle(pid: int, *, seconds: float) -> None:
    """Waits that long, and on a slow machine until the start is over. One that never rests is given a minute."""
    time.sleep(seconds - 1)
    process = psutil.Process(pid)
    for _ in range(60):
        before = process.cpu_times()
        time.sleep(1)
        if process.cpu_times() == before:
            return


def pss_megabytes(pid: int) -> float:
    """Of the process and its children."""
    process = psutil.Process(pid)
    return sum(each.memory_full_info().pss for each in (process, *process.children(recursive=True))) / 2**20


def wake_ups(pid: int) -> int:
    """How often any of its threads has so far gone to sleep."""
    statuses = [status.read_text() for status in Path(f"/proc/{pid}/task").glob("*/status")]
    return sum(int(status.partition("\nvoluntary_ctxt_switches:")[2].split()[0]) for status in statuses)
