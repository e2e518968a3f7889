"""A clock that moves only when told to, so that the real engine can live years in seconds."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo


@dataclass
class _Alarm:
    ring: Callable[[], None]
    at: datetime | None = None

    def set(self, at: datetime | None) -> None:
        self.at = at


class VirtualClock:
    def __init__(self, now: datetime, zone: tzinfo) -> None:
        self._now = now.astimezone(UTC)
        self._zone = zone
        self._alarms: list[_Alarm] = []
        self._watchers: list[Callable[[], None]] = []

    def now(self) -> datetime:
        return self._now

    def zone(self) -> tzinfo:
        return self._zone

    def alarm(self, ring: Callable[[], None]) -> _Alarm:
        self._alarms.append(_Alarm(ring))
        return self._alarms[-1]

    def watch(self, look: Callable[[], None]) -> Callable[[], None]:
        self._watchers.append(look)
        return lambda: self._watchers.remove(look)

    def stop(self) -> None:
        self._alarms.clear()

    async def run_until(self, end: datetime, settled: Callable[[], Awaitable[None]]) -> None:
        """Goes from alarm to alarm, and waits at each until what it started has `settled`."""
        await settled()
        while due := [(alarm.at, place) for place, alarm in enumerate(self._alarms) if alarm.at and alarm.at <= end]:
            at, place = min(due)
            self._now = max(self._now, at)
            self._alarms[place].at = None
            self._alarms[place].ring()
            await settled()
        self._now = end.astimezone(UTC)

    def jump(self, *, to: datetime | None = None, zone: tzinfo | None = None) -> None:
        """What a machine sees when it wakes, or when its clock or its zone is set."""
        self._now = (to or self._now).astimezone(UTC)
        self._zone = zone or self._zone
        for look in list(self._watchers):
            look()
