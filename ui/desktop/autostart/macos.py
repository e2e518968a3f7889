"""Start at login on macOS: a LaunchAgent."""

import plistlib
from pathlib import Path
from xml.parsers.expat import ExpatError

from ui.desktop.command import home_environment, kith_command


def is_on(name: str) -> bool:
    try:
        agent = plistlib.loads(_path(name).read_bytes())
        return bool(agent["RunAtLoad"]) and not agent.get("Disabled") and Path(agent["ProgramArguments"][0]).exists()
    except (FileNotFoundError, ExpatError, ValueError, LookupError, TypeError):
        return False


def turn_on(name: str) -> None:
    agent = {
        "Label": name,
        # launchd's own KeepAlive cannot tell bad input from a crash, and never gives up.
        "ProgramArguments": kith_command("keep-alive"),
        "EnvironmentVariables": home_environment(),
        "RunAtLoad": True,
        "LimitLoadToSessionType": "Aqua",
        # Otherwise launchd throttles it as background work.
        "ProcessType": "Interactive",
    }
    _path(name).parent.mkdir(parents=True, exist_ok=True)
    _path(name).write_bytes(plistlib.dumps(agent))


def turn_off(name: str) -> None:
    """The agent is not unloaded, since that would end the running Kith."""
    _path(name).unlink(missing_ok=True)


def _path(name: str) -> Path:
    return Path.home() / "Library" / "LaunchAgents" / f"{name}.plist"
