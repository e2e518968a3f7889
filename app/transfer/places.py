"""Where other assistants usually keep their files. Looking costs a few `stat` calls."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

SETTINGS_LOOKED_AT = 2**18
_WORKSPACE = ("workspace/IDENTITY.md", "workspace/SOUL.md", "workspace/USER.md", "cron/jobs.json")
_PAI = ("PAI/USER", "LIFEOS/USER", "skills/PAI/USER", "skills/CORE/USER", "PAI_CONFIG.yaml")
_USUAL = (
    ("PAI", "CLAUDE_CONFIG_DIR", ".claude", _PAI),
    ("PA mode", "CLAUDE_CONFIG_DIR", ".claude", ("state/personal-assistant",)),
    ("OpenClaw", "OPENCLAW_STATE_DIR", ".openclaw", (*_WORKSPACE, "state/openclaw.sqlite")),
    ("Hermes", "HERMES_HOME", ".hermes", ("SOUL.md", "memories/MEMORY.md", "memories/USER.md", "cron/jobs.json")),
    ("nanobot", "", ".nanobot", (*_WORKSPACE, "workspace/cron/jobs.json")),
)


class Place(NamedTuple):
    source: str
    path: Path


def usual_places() -> list[Place]:
    found: dict[Path, list[str]] = {}
    for source, variable, name, signs in _USUAL:
        with suppress(OSError, RuntimeError):
            folder = Path(os.environ.get(variable) or f"~/{name}").expanduser()
            if folder.is_dir() and (any((folder / each).exists() for each in signs) or _names_one(source, folder)):
                found.setdefault(folder, []).append(source)
    return [Place(" and ".join(sources), folder) for folder, sources in found.items()]


def _names_one(source: str, folder: Path) -> bool:
    """Whoever uses Claude Code has this file, and only PAI puts an assistant in it."""
    if source != "PAI" or not (settings := folder / "settings.json").is_file():
        return False
    with settings.open("rb") as file:
        return b'"daidentity"' in file.read(SETTINGS_LOOKED_AT).replace(b"\0", b"").lower()
