"""Secrets. They come from the environment or the system's keyring, and Kith keeps them nowhere else."""

import asyncio
import os
from collections.abc import Callable
from typing import Any, TypeVar

from app.base.errors import Unavailable

SERVICE = "kith"
ELEVENLABS = "elevenlabs"
USUAL_VARIABLES = {"anthropic": "ANTHROPIC_API_KEY", "openai": "OPENAI_API_KEY", ELEVENLABS: "ELEVENLABS_API_KEY"}
Value = TypeVar("Value")


def variable_for(name: str) -> str:
    return f"KITH_SECRET_{name.upper().replace('-', '_')}"


async def secret(name: str) -> str | None:
    """Raises `Unavailable` if it is not in the environment, and the keyring is locked or missing."""
    for variable in (variable_for(name), USUAL_VARIABLES.get(name, "")):
        if value := os.environ.get(variable, "").strip():
            return value
    found: str | None = await _in_keyring(name, lambda keyring: keyring.get_password(SERVICE, name))
    return found


async def check_keyring() -> str:
    await _in_keyring("NAME", lambda keyring: keyring.get_password(SERVICE, "health-check"))
    return "The keyring is unlocked."


async def _in_keyring(name: str, use: Callable[[Any], Value]) -> Value:
    def attempt() -> Value:
        import keyring
        from keyring.errors import KeyringError, KeyringLocked, NoKeyringError

        way_out = f"or give the key in the environment variable {variable_for(name)}."
        try:
            return use(keyring)
        except NoKeyringError:
            remedy = f"Reminders do not need one. Install GNOME Keyring, KWallet or KeePassXC, {way_out}"
            raise Unavailable("There is no keyring on this desktop.", remedy) from None
        except KeyringLocked:
            raise Unavailable("The keyring is locked.", f"Unlock it, {way_out}") from None
        except KeyringError as error:
            raise Unavailable(f"The keyring cannot be used: {error}.", f"Mend it, {way_out}") from None

    return await asyncio.to_thread(attempt)
