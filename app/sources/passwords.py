"""The secrets that the sources need, kept for a while where reading one takes a process."""

from datetime import datetime, timedelta

from app.base import keychain_apart
from app.base.clock import Clock

REMEMBERED = timedelta(hours=1)


class Passwords:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._known: dict[str, tuple[str, datetime]] = {}

    async def get(self, name: str) -> str | None:
        if keychain_apart.is_at_hand(name):
            return await keychain_apart.secret(name)
        now = self._clock.now()
        if (known := self._known.get(name)) and abs(now - known[1]) < REMEMBERED:
            return known[0]
        if value := await keychain_apart.secret(name):
            self._known[name] = value, now
        return value

    def remembers(self, name: str) -> bool:
        return name in self._known

    def doubt(self, *names: str) -> None:
        """They are read again when they are next needed."""
        for name in names:
            self._known.pop(name, None)
