"""Where things are in a checkout, and how set-up speaks to its user."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYPROJECT = ROOT / "pyproject.toml"
RUN_LOCK = ROOT / "packaging" / "requirements.lock"
DEV_LOCK = ROOT / "packaging" / "requirements-dev.lock"
PIPER_LOCK = ROOT / "packaging" / "requirements-piper.lock"
WHISPER_LOCK = ROOT / "packaging" / "requirements-whisper.lock"
VENV = ROOT / ".venv"
# Set-up's own notes, which have to outlive a rebuild of the environment.
STATE = ROOT / "build" / "setup"


class SetupError(Exception):
    """Set-up cannot go on. The message names the cause and the remedy."""


def python_in(venv: Path) -> Path:
    return venv / "Scripts" / "python.exe" if sys.platform == "win32" else venv / "bin" / "python"


def base_python() -> str:
    """The interpreter behind this one, which is the same whether or not an environment is activated."""
    return str(Path(getattr(sys, "_base_executable", sys.executable)).resolve())


def say(message: str) -> None:
    """Standard output belongs to the command that follows, which may be printing JSON."""
    print(message, file=sys.stderr, flush=True)
