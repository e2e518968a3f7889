"""Running another program, with a limit on its time and on how much of its output is kept."""

import asyncio
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

STDOUT, STDERR = 1, 2
# What a program leaves running in the background may hold its pipes open for ever.
LAST_OUTPUT_SECONDS = 0.5


@dataclass(frozen=True, slots=True)
class Finished:
    status: int | None
    """None if it ran out of time."""
    output: bytes
    errors: bytes
    cut: bool


class _Capture(asyncio.SubprocessProtocol):
    def __init__(self, keep: int) -> None:
        self._keep = keep
        self.kept = {STDOUT: bytearray(), STDERR: bytearray()}
        self.cut = False
        self.exited = asyncio.Event()
        self.closed = asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        room = self._keep - len(self.kept[fd])
        self.kept[fd] += data[:room]
        self.cut |= len(data) > room

    def process_exited(self) -> None:
        self.exited.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()


async def run_process(
    command: str | Sequence[str],
    *,
    seconds: float,
    keep: int,
    feed: bytes = b"",
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
) -> Finished:
    """A string is a line for the shell. A time-out or a cancellation ends the program and all that it started."""
    loop, capture = asyncio.get_running_loop(), _Capture(keep)
    options: dict[str, Any] = {"cwd": folder, "env": environment, **unattached()}
    if isinstance(command, str):
        transport, _ = await loop.subprocess_shell(lambda: capture, command, **options)
    else:
        transport, _ = await loop.subprocess_exec(lambda: capture, *command, **options)
    try:
        stdin = cast(asyncio.WriteTransport, transport.get_pipe_transport(0))
        stdin.write(feed)
        stdin.close()
        in_time = await _within(seconds, capture.exited)
    finally:
        if not capture.exited.is_set():
            _kill_tree(transport.get_pid())
            await _within(LAST_OUTPUT_SECONDS, capture.exited)
        await _within(LAST_OUTPUT_SECONDS, capture.closed)
        transport.close()
    status = transport.get_returncode() if in_time else None
    return Finished(status, bytes(capture.kept[STDOUT]), bytes(capture.kept[STDERR]), capture.cut)


def unattached() -> dict[str, Any]:
    """The `Popen` options that keep a child away from this process's terminal and its signals."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


async def _within(seconds: float, event: asyncio.Event) -> bool:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
    return event.is_set()


def _kill_tree(pid: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False, **unattached())
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
