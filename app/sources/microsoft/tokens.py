"""Access tokens, which last about an hour and are kept only in memory."""

import asyncio
from collections.abc import Sequence
from datetime import datetime, timedelta

from app.base import keychain
from app.base.children.apart import in_child
from app.base.clock import Clock
from app.sources.microsoft import signing
from app.sources.microsoft.signing import PERMISSIONS, App, Code, Granted
from app.sources.source import Source
from app.sources.web import host_of

RENEWED_BEFORE = timedelta(minutes=5)


def app_for(sources: Sequence[Source]) -> App:
    """Of sources that share a sign-in."""
    entry = sources[0].entry
    graph = f"https://{host_of(entry.graph)}"
    return App(entry.client_id, entry.authority, tuple({f"{graph}/{PERMISSIONS[each.kind]}": 0 for each in sources}))


async def ask_for_code(sources: Sequence[Source]) -> Code:
    """Not if the keyring could not keep the sign-in afterwards."""
    await keychain.unlock(sources[0].secret)
    return await in_child(signing.begin, app_for(sources))


async def wait_for_user(sources: Sequence[Source], code: Code) -> Granted:
    return await in_child(signing.finish, app_for(sources), code)


class Tokens:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._known: dict[tuple[str, App], tuple[str, datetime]] = {}
        # A renewal may rewrite the keyring's entries.
        self._renewing = asyncio.Lock()

    async def get(self, source: Source, anew: bool) -> str:
        key = source.secret, app_for([source])
        async with self._renewing:
            if anew or key not in self._known or self._known[key][1] <= self._clock.now():
                self._known.pop(key, None)
                granted = await in_child(signing.renew, key[1], source.secret)
                self._known[key] = granted.token, self._clock.now() + timedelta(0, granted.seconds) - RENEWED_BEFORE
            return self._known[key][0]

    def forget(self, secret: str) -> None:
        """The user may have signed in as someone else."""
        self._known = {key: each for key, each in self._known.items() if key[0] != secret}
