"""Start at login. The system's own entry is the only record, so a change made in its settings shows here too."""

import sys
import zlib

from app.base.errors import KithError
from app.base.home import Home
from app.base.sample import is_sample
from ui.desktop.command import APP_ID, HOME_VARIABLE, home_environment

if sys.platform == "win32":
    from ui.desktop.autostart import windows as system
elif sys.platform == "darwin":
    from ui.desktop.autostart import macos as system
else:
    from ui.desktop.autostart import xdg as system


def starts_at_login() -> bool:
    try:
        return system.is_on(_entry_name())
    except OSError:
        # What Kith cannot read, the login cannot either.
        return False


def set_start_at_login(on: bool) -> None:
    """Takes effect at the next login."""
    if on and is_sample(Home.find()):
        raise KithError("A sample does not start at login.", "Run `kith` for your own.")
    try:
        (system.turn_on if on else system.turn_off)(_entry_name())
    except OSError as problem:
        place = f" ({problem.filename})" if problem.filename else ""
        raise KithError(
            f"Start at login could not be turned {'on' if on else 'off'}: {problem.strerror}{place}.",
            "Check that you may write there and that the disk has room.",
        ) from problem


def _entry_name() -> str:
    """Each home has its own entry, so that trying another home never replaces the usual one's."""
    home = home_environment().get(HOME_VARIABLE)
    return f"{APP_ID}.home{zlib.crc32(home.encode(errors='replace')):08x}" if home else APP_ID
