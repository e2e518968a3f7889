"""The system's keyring, the only place where Kith may keep a secret."""

import asyncio

from app.base.errors import Unavailable

SERVICE = "kith"
REMEDY = "Reminders do not need it. For keys, install and unlock GNOME Keyring, KWallet or KeePassXC."


async def check_keyring() -> str:
    return await asyncio.to_thread(_probe)


def _probe() -> str:
    import keyring
    from keyring.errors import KeyringError, KeyringLocked, NoKeyringError

    try:
        keyring.get_password(SERVICE, "health-check")
    except NoKeyringError:
        raise Unavailable("There is no keyring on this desktop.", REMEDY) from None
    except KeyringLocked:
        raise Unavailable("The keyring is locked.", "Unlock it in your desktop's password program.") from None
    except KeyringError as error:
        raise Unavailable(f"The keyring cannot be read: {error}.", REMEDY) from None
    return "The keyring is unlocked."
