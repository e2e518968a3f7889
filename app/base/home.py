"""Where one user's Kith keeps its files."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

from app.base.errors import KithError

OWNER_ONLY_FOLDER = 0o700
OWNER_ONLY_FILE = 0o600


class Home(NamedTuple):
    data: Path
    config: Path
    logs: Path

    @classmethod
    def at(cls, folder: Path) -> "Home":
        return cls(folder, folder / "config.toml", folder / "logs")

    @classmethod
    def find(cls) -> "Home":
        """`KITH_HOME` if it is set, and otherwise the platform's usual folders."""
        if named := os.environ.get("KITH_HOME"):
            return cls.at(Path(named).expanduser().absolute())
        from platformdirs import PlatformDirs

        usual = PlatformDirs("kith" if sys.platform == "linux" else "Kith", appauthor=False)
        return cls(usual.user_data_path, usual.user_config_path / "config.toml", usual.user_log_path)

    @property
    def database(self) -> Path:
        return self.data / "kith.db"

    @property
    def backups(self) -> Path:
        return self.data / "backups"

    @property
    def pulses(self) -> Path:
        return self.data / "pulses"

    @property
    def token(self) -> Path:
        return self.data / "api-token"

    @property
    def instance(self) -> Path:
        return self.data / "instance.json"

    def lock(self, name: str) -> Path:
        return self.data / f"{name}.lock"

    def create(self) -> None:
        for folder in (self.data, self.config.parent, self.logs, self.backups):
            try:
                folder.mkdir(OWNER_ONLY_FOLDER, parents=True, exist_ok=True)
            except OSError as error:
                raise KithError(
                    f"Kith cannot create its folder {folder}: {error.strerror}.",
                    "Set KITH_HOME to a folder that you can write to.",
                ) from error


def open_private(path: str | Path, flags: int) -> int:
    """An opener for `open`, which creates files that only their owner can read."""
    return os.open(path, flags, OWNER_ONLY_FILE)


def write_private(path: Path, text: str) -> None:
    """Replaces the file in one step, so that a reader never sees half of it."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with open(draft, "w", encoding="utf-8", opener=open_private) as file:
            file.write(text)
        draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise KithError(f"Kith cannot write {path}: {error.strerror}.") from error
