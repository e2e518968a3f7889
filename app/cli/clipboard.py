"""Copying text from a terminal."""

import os
import shutil
import subprocess
import sys
from base64 import b64encode
from contextlib import suppress

COPY_SECONDS = 3


def copied(text: str) -> bool:
    """Whether one of the system's programs took it."""
    for command, encoding in _programs():
        if shutil.which(command[0]):
            with suppress(OSError, subprocess.SubprocessError):
                quiet = subprocess.DEVNULL
                subprocess.run(
                    command, input=text.encode(encoding), stdout=quiet, stderr=quiet, timeout=COPY_SECONDS, check=True
                )
                return True
    return False


def copy_request(text: str) -> str:
    """OSC 52, which also works through ssh. A terminal does not say whether it obeyed."""
    return f"\x1b]52;c;{b64encode(text.encode()).decode()}\a"


def _programs() -> list[tuple[list[str], str]]:
    choices = (
        (sys.platform == "darwin", ["pbcopy"], "utf-8"),
        (sys.platform == "win32", ["clip"], "utf-16"),
        ("WAYLAND_DISPLAY" in os.environ, ["wl-copy"], "utf-8"),
        ("DISPLAY" in os.environ, ["xclip", "-selection", "clipboard"], "utf-8"),
        ("DISPLAY" in os.environ, ["xsel", "--clipboard", "--input"], "utf-8"),
    )
    return [(command, encoding) for fits, command, encoding in choices if fits]
