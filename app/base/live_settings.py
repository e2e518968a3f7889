"""The settings in force, which follow the file while Kith runs."""

import asyncio
import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from app.base.errors import BadInput
from app.base.events import Events
from app.base.settings import Settings, load_settings

log = logging.getLogger(__name__)

SAVING_SECONDS = 1.0
"""How long a file may be gone, empty or broken because an editor is still saving it."""


@dataclass(frozen=True, slots=True)
class SettingsChanged:
    before: Settings
    after: Settings
    problem: BadInput | None = None
    """Why the file cannot be used. The settings then stay as they were."""


class _Stamp(NamedTuple):
    """All zero for a file that is not there."""

    inode: int = 0
    size: int = 0
    written: float = 0
    touched: float = 0


class LiveSettings:
    def __init__(self, path: Path, first: Settings, events: Events) -> None:
        self.path = path
        self.now = first
        self.problem: BadInput | None = None
        self._events = events
        self._stamp: _Stamp | None = None
        self._doubted: tuple[_Stamp, float] | None = None
        self._writing = asyncio.Lock()

    @property
    def outdated(self) -> bool:
        """Costs one `stat`. It stays true after `refresh` while the file seems half saved."""
        return self._current_stamp() != self._stamp

    def refresh(self) -> None:
        """Costs one `stat` unless the file has changed."""
        if (stamp := self._current_stamp()) == self._stamp:
            self._doubted = None
        elif self._stamp is None and stamp == _Stamp():
            self._stamp = stamp
        else:
            self._read(stamp, patiently=self._stamp is not None)

    async def change(self, values: Mapping[str, object]) -> Settings:
        """Takes names such as `ui.theme`. Raises `BadField` for a value, and `BadInput` if the file is broken."""
        from app.base.settings_edit import write_settings

        async with self._writing:
            try:
                await asyncio.to_thread(write_settings, self.path, values)
            finally:
                if (stamp := self._current_stamp()) != self._stamp:
                    self._read(stamp, patiently=False)
        return self.now

    def _read(self, stamp: _Stamp, *, patiently: bool) -> None:
        before, problem = self.now, None
        try:
            after = load_settings(self.path)
        except BadInput as error:
            after, problem = before, error
        if patiently and (problem or not stamp.size) and self._may_be_saving(stamp):
            return
        news = after != before or str(problem) != str(self.problem)
        self.now, self.problem, self._stamp, self._doubted = after, problem, stamp, None
        if news:
            if problem:
                log.warning("The settings file cannot be used")
            self._events.publish(SettingsChanged(before, after, problem))

    def _may_be_saving(self, stamp: _Stamp) -> bool:
        """By the system's own clocks, since it is the system that stamps files."""
        if stamp.written and time.time() - stamp.written > SAVING_SECONDS:
            return False
        if self._doubted is None or self._doubted[0] != stamp:
            self._doubted = stamp, time.monotonic()
        return time.monotonic() - self._doubted[1] < SAVING_SECONDS

    def _current_stamp(self) -> _Stamp:
        try:
            found = self.path.stat()
        except OSError:
            return _Stamp()
        return _Stamp(found.st_ino, found.st_size, found.st_mtime, found.st_ctime)
