"""The record of what the environment was built from, and what a difference from it calls for."""

import json
import sys
import zlib
from pathlib import Path
from typing import Literal, NamedTuple

from setup_checkout import DEV_LOCK, PIPER_LOCK, PYPROJECT, ROOT, RUN_LOCK, VENV, WHISPER_LOCK, base_python, python_in

STAMP = VENV / "kith-setup.json"
NO_TOOLS = "none"
UNFINISHED = "unfinished"

Work = Literal["nothing", "project", "tools", "everything"]


class Stamp(NamedTuple):
    checkout: str
    python: str
    packages: str
    tools: str
    project: str


def wanted(*, dev: bool) -> Stamp:
    return Stamp(
        checkout=str(ROOT),
        python=f"{base_python()} {sys.version}",
        packages="".join(map(_fingerprint, (RUN_LOCK, PIPER_LOCK, WHISPER_LOCK))),
        tools=_fingerprint(DEV_LOCK) if dev else NO_TOOLS,
        project=_fingerprint(PYPROJECT),
    )


def work_needed(built: Stamp | None, target: Stamp) -> Work:
    """The development tools only add to Kith's own packages, so an environment that has them serves `run` too."""
    if built is None or built._replace(tools=target.tools, project=target.project) != target:
        return "everything"
    if target.tools not in (NO_TOOLS, built.tools):
        return "tools" if built.tools == NO_TOOLS else "everything"
    return "nothing" if built.project == target.project else "project"


def read() -> Stamp | None:
    try:
        return Stamp(**json.loads(STAMP.read_bytes())) if python_in(VENV).exists() else None
    except (OSError, ValueError, TypeError):
        return None


def write(stamp: Stamp) -> None:
    draft = STAMP.with_suffix(".draft")
    draft.write_text(json.dumps(stamp._asdict(), indent=2), encoding="utf-8")
    draft.replace(STAMP)


def _fingerprint(file: Path) -> str:
    # This notices edits and guards nothing, and hashlib would load OpenSSL on every start.
    return f"{zlib.crc32(file.read_bytes()):08x}"
