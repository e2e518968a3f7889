"""What the login starts: a small parent that sleeps while Kith runs, and starts it again after a crash."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence

from ui.desktop.command import HOME_VARIABLE, kith_command
from ui.desktop.display import display_identity

# Quit and bad input: starting again would defy the user, or fail in the same way.
FINAL_STATUSES = (0, 2)
# The pause after each crash in a row. One crash more, and Kith stays down.
PAUSES_SECONDS = (1, 2, 5, 15, 60)
# A run this long ends a row of crashes.
STEADY_SECONDS = 300
GAVE_UP = "Kith keeps crashing and has stopped. No reminder will ring until you start it again."

_SM_SHUTTINGDOWN = 0x2000


def main() -> int:
    """`kith keep-alive [HOME]`"""
    if home := sys.argv[2:]:
        os.environ[HOME_VARIABLE] = home[0]
    return Supervisor(kith_command()).run()


class Supervisor:
    def __init__(
        self, kith: list[str], pauses: Sequence[float] = PAUSES_SECONDS, steady: float = STEADY_SECONDS
    ) -> None:
        self._kith = kith
        self._pauses = pauses
        self._steady = steady
        self._child: subprocess.Popen[bytes] | None = None
        self._stopping = False
        self._pausing = False

    def run(self) -> int:
        for number in signal.Signals:
            if number.name in ("SIGTERM", "SIGINT", "SIGHUP"):
                signal.signal(number, self._stop)
        session = _session()
        crashes = 0
        while True:
            started = time.monotonic()
            status = self._run_kith("--background")
            if self._stopping:
                return 0
            if status in FINAL_STATUSES:
                return status

            crashes = 1 if time.monotonic() - started >= self._steady else crashes + 1
            if crashes > len(self._pauses):
                self._run_kith("notify", GAVE_UP)
                return 1
            self._pause(self._pauses[crashes - 1])
            # A logout may signal nobody, and only take the display from under Kith.
            if self._stopping or _session() != session:
                return 0

    def _run_kith(self, *args: str) -> int:
        self._child = subprocess.Popen([*self._kith, *args], stdin=subprocess.DEVNULL)
        if self._stopping:
            self._child.terminate()
        return self._child.wait()

    def _pause(self, seconds: float) -> None:
        self._pausing = True
        if not self._stopping:
            time.sleep(seconds)
        self._pausing = False

    def _stop(self, *_: object) -> None:
        self._stopping = True
        if self._pausing:
            raise SystemExit(0)
        if self._child:
            self._child.terminate()


def _session() -> object:
    """A value that changes when the desktop session ends, and differs again in the next one."""
    if sys.platform == "win32":
        import ctypes

        return bool(ctypes.WinDLL("user32").GetSystemMetrics(_SM_SHUTTINGDOWN))
    return display_identity()
