"""Reading a secret without the keyring's libraries in the engine's memory."""

import asyncio
import sys

from app.base import keychain
from app.base.children.apart import in_child


def is_at_hand(name: str) -> bool:
    return bool(keychain.in_environment(name)) or "keyring" in sys.modules


async def secret(name: str) -> str | None:
    return await (keychain.secret(name) if is_at_hand(name) else in_child(_from_keyring, name))


def _from_keyring(name: str) -> str | None:
    return asyncio.run(keychain.secret(name))
