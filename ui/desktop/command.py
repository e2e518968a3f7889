"""The command that starts this very installation of Kith, for shortcuts and login entries that know no PATH of ours."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

# Names the desktop entry, the LaunchAgent and Kith to the portal. GNOME accepts only the reverse-DNS form.
APP_ID = "org.kith.Kith"
HOME_VARIABLE = "KITH_HOME"


def kith_command(*args: str, console: bool = True) -> list[str]:
    """Works from any folder. With `console=False` it opens no console window on Windows."""
    if getattr(sys, "frozen", False):
        program = Path(sys.executable)
        return [str(program.with_stem("kith" if console else "kithw") if sys.platform == "win32" else program), *args]
    # Not resolved: the link's own place is what selects the virtual environment.
    python = Path(sys.executable)
    if sys.platform == "win32" and not console and python.with_name("pythonw.exe").exists():
        python = python.with_name("pythonw.exe")
    return [str(python), "-P", "-m", "ui.launch", *args]


def home_environment() -> dict[str, str]:
    """What a program that the desktop starts must be told to reach the same home as this one."""
    home = os.environ.get(HOME_VARIABLE)
    return {HOME_VARIABLE: str(Path(home).expanduser().absolute())} if home else {}


def with_home(argv: list[str]) -> list[str]:
    """The same command carrying the home, for Unix launchers that take a command and no environment."""
    settings = [f"{name}={value}" for name, value in home_environment().items()]
    return ["env", *settings, *argv] if settings else argv


def command_line(*args: str) -> str:
    """One line for the user to paste into a keyboard shortcut."""
    argv = kith_command(*args, console=False)
    if sys.platform == "win32":
        line = subprocess.list2cmdline(argv)
        home = home_environment().get(HOME_VARIABLE)
        return f'cmd /c set "{HOME_VARIABLE}={home}" && start "" {line}' if home else line
    return shlex.join(with_home(argv))
