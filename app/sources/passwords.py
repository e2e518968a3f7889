"""The secrets that the sources need, without the keyring's libraries in the engine's memory."""

import asyncio
import sys
from datetime import datetime, timedelta

from app.base import keychain
from app.base.children.apart import in_child
from app.base.clock import Clock

REMEMBERED = timedelta(hours=1)


class Passwords:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._known: dict[str, tuple[str, datetime]] = {}

    async def get(self, name: str) -> str | None:
        if found := keychain.in_environment(name):
            return found.value
        if "keyring" in sys.modules:
            return await keychain.secret(name)
        now = self._clock.now()
        if (known := self._known.get(name)) and abs(now - known[1]) < REMEMBERED:
            return known[0]
        if value := await in_child(_from_keyring, name):
            self._known[name] = value, now
        return value

    def remembers(self, name: str) -> bool:
        return name in self._known

    def doubt(self, *names: str) -> None:
        """They are read again when they are next needed."""
        for name in names:
            self._known.pop(name, None)


def _from_keyring(name: str) -> str | None:
    return asyncio.run(keychain.secret(name))
