"""msal's token cache in the keyring. Windows takes 1,280 characters in an entry, so it is kept in pieces."""

import json
import zlib
from base64 import b64decode, b64encode
from itertools import count

from app.base import keychain
from app.sources.digest import digest

PIECE = 1000
_NEEDED = ("Account", "RefreshToken", "AppMetadata")


async def load(name: str) -> str | None:
    side, pieces, mark = await _head(name)
    packed = "".join([await keychain.secret(f"{name}.{side}{place}") or "" for place in range(pieces)])
    return zlib.decompress(b64decode(packed)).decode() if packed and digest(packed) == mark else None


async def save(name: str, cache: str) -> None:
    """Beside the old pieces, so that a failure halfway loses nothing. Access tokens are not kept."""
    needed = {kind: entries for kind, entries in json.loads(cache).items() if kind in _NEEDED}
    packed = b64encode(zlib.compress(json.dumps(needed).encode())).decode()
    old = (await _head(name))[0]
    new, starts = "b" if old == "a" else "a", range(0, len(packed), PIECE)
    for place, start in enumerate(starts):
        await keychain.store(f"{name}.{new}{place}", packed[start : start + PIECE])
    await keychain.store(name, f"{new} {len(starts)} {digest(packed)}")
    await _forget_side(name, old)


async def forget(name: str) -> None:
    await keychain.forget(name)
    for side in "ab":
        await _forget_side(name, side)


async def _forget_side(name: str, side: str) -> None:
    for place in count():
        if not await keychain.forget(f"{name}.{side}{place}"):
            return


async def _head(name: str) -> tuple[str, int, str]:
    match (await keychain.secret(name) or "").split():
        case [("a" | "b") as side, pieces, mark] if pieces.isdecimal() and len(pieces) < 4:
            return side, int(pieces), mark
    return "b", 0, ""
