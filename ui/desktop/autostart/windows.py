"""Start at login on Windows: a value under the user's Run key."""

import subprocess
import sys
from contextlib import suppress

from app.base.errors import KithError
from ui.desktop.command import home_environment, kith_command

RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
# Where Task Manager and Settings record that an entry is switched off: its first byte is then odd.
APPROVED = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"
MAX_COMMAND_LENGTH = 260


def run_command() -> str:
    """The home is an argument, because setting a variable would take `cmd` and its console window."""
    command = subprocess.list2cmdline(kith_command("keep-alive", *home_environment().values(), console=False))
    if len(command) > MAX_COMMAND_LENGTH:
        raise KithError(
            f"Windows starts no command longer than {MAX_COMMAND_LENGTH} characters at login: {command}",
            "Move Kith or its home to a shorter path.",
        )
    return command


if sys.platform == "win32":
    import winreg

    def is_on(name: str) -> bool:
        approval = _read(APPROVED, name)
        switched_off = isinstance(approval, bytes) and approval[0] % 2 == 1
        return bool(_read(RUN, name)) and not switched_off

    def turn_on(name: str) -> None:
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN) as key:
            winreg.SetValueEx(key, name, 0, winreg.REG_SZ, run_command())
        _delete(APPROVED, name)

    def turn_off(name: str) -> None:
        _delete(RUN, name)
        _delete(APPROVED, name)

    def _read(path: str, name: str) -> object:
        with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
            return winreg.QueryValueEx(key, name)[0]
        return None

    def _delete(path: str, name: str) -> None:
        with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, path, 0, winreg.KEY_WRITE) as key:
            winreg.DeleteValue(key, name)
