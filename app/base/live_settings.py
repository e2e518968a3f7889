"""The settings in force, which follow the file while Kith runs."""

import asyncio
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from app.base.errors import BadInput
from app.base.events import Events
from app.base.settings import Settings, load_settings

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class SettingsChanged:
    before: Settings
    after: Settings
    problem: BadInput | None = None
    """Why the file cannot be used. The settings then stay as they were."""


class LiveSettings:
    def __init__(self, path: Path, first: Settings, events: Events) -> None:
        self.path = path
        self.now = first
        self.problem: BadInput | None = None
        self._events = events
        self._stamp: object = None
        self._writing = asyncio.Lock()

    def refresh(self) -> None:
        """Costs one `stat` unless the file has changed."""
        if (stamp := self._current_stamp()) == self._stamp:
            return
        before, troubled, self._stamp = self.now, self.problem, stamp
        try:
            self.now, self.problem = load_settings(self.path), None
        except BadInput as error:
            log.warning("The settings file cannot be used")
            self.problem = error
        if self.now != before or self.problem or troubled:
            self._events.publish(SettingsChanged(before, self.now, self.problem))

    async def change(self, values: Mapping[str, object]) -> Settings:
        """Takes names such as `ui.theme`. Raises `BadField` for a value, and `BadInput` if the file is broken."""
        from app.base.settings_edit import write_settings

        async with self._writing:
            await asyncio.to_thread(write_settings, self.path, values)
        self.refresh()
        return self.now

    def _current_stamp(self) -> object:
        try:
            found = self.path.stat()
        except OSError:
            return None
        return found.st_ino, found.st_mtime_ns, found.st_size
