"""The one source of the time, and of being woken."""

import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime, tzinfo
from typing import TYPE_CHECKING, Protocol

from app.base.zones import machine_zone

if TYPE_CHECKING:
    from app.base.timer import Timer

log = logging.getLogger(__name__)


class Alarm(Protocol):
    def set(self, at: datetime | None) -> None:
        """Rings once at that time, or at once if it has passed. Replaces the time set before."""


class Clock(Protocol):
    def now(self) -> datetime:
        """In UTC, to the millisecond."""

    def zone(self) -> tzinfo: ...

    def alarm(self, ring: Callable[[], None]) -> Alarm: ...

    def watch(self, look: Callable[[], None]) -> Callable[[], None]:
        """Calls `look` whenever the time or the zone may have jumped. Returns the function that cancels this."""

    def stop(self) -> None: ...


class SystemClock:
    def __init__(self) -> None:
        self._zone = machine_zone()
        self._watchers: list[Callable[[], None]] = []
        self._timer: Timer | None = None

    def now(self) -> datetime:
        return datetime.fromtimestamp(time.time_ns() // 10**6 / 1000, UTC)

    def zone(self) -> tzinfo:
        return self._zone

    def alarm(self, ring: Callable[[], None]) -> Alarm:
        return self._started_timer().alarm(ring)

    def watch(self, look: Callable[[], None]) -> Callable[[], None]:
        self._started_timer()
        self._watchers.append(look)
        return lambda: self._watchers.remove(look)

    def stop(self) -> None:
        if self._timer:
            self._timer.shutdown(wait=False)
            self._timer = None

    def _started_timer(self) -> "Timer":
        if self._timer is None:
            from app.base.timer import Timer

            self._timer = Timer(self._tick)
            self._timer.start()
        return self._timer

    def _tick(self) -> None:
        try:
            self._zone = machine_zone()
        except Exception:
            # The system's zone file may be caught half replaced.
            log.warning("The time zone could not be read; keeping %s", self._zone, exc_info=True)
        for look in list(self._watchers):
            look()
