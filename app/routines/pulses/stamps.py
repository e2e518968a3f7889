"""Noticing that a file has changed, for one `stat` each."""

import time
from pathlib import Path

SETTLED_SECONDS = 2
"""The coarsest that a file system stamps."""


class Stamps:
    def __init__(self) -> None:
        self._seen: dict[Path, tuple[float, ...]] = {}
        self.doubtful = False

    def take(self, path: Path) -> None:
        """Before it is read. A file that was only just written may change again under the same stamp."""
        self._seen[path] = stamp = _stamp(path)
        self.doubtful |= bool(stamp) and abs(time.time() - stamp[0]) < SETTLED_SECONDS

    @property
    def outdated(self) -> bool:
        return self.doubtful or any(_stamp(path) != stamp for path, stamp in self._seen.items())


def _stamp(path: Path) -> tuple[float, ...]:
    try:
        found = path.stat()
    except OSError:
        return ()
    return found.st_mtime, found.st_ctime, found.st_ino, found.st_size
