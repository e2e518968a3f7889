"""Who the owner is in an app. They prove it once, with a code that only this machine has shown."""

import hmac
import re
import secrets
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from hashlib import sha256

CODE_LASTS = timedelta(minutes=10)
MOST_GUESSES = 5
_DIGITS = 9
_A_CODE = re.compile(r"(?:[/!]start\s+)?[`'\"]?(\d{3})[ -]?(\d{3})[ -]?(\d{3})[`'\".]?", re.ASCII)


@dataclass(frozen=True, slots=True)
class Pairing:
    app: str
    account: str = ""
    """Kith's own."""
    owner: str = ""
    owner_name: str = ""
    room: str = ""
    """Where the owner is reached, for as long as it stays private."""
    code_hash: str = ""
    code_until: datetime | None = None
    guesses: int = 0

    def is_open(self, now: datetime) -> bool:
        """A clock that was set back must not give a code a longer life."""
        return bool(self.code_until and timedelta() < self.code_until - now <= CODE_LASTS + timedelta(minutes=1))


def opened(pairing: Pairing, now: datetime) -> tuple[Pairing, str]:
    """With a new code. An owner stays the owner until it is used."""
    code = f"{secrets.randbelow(10**_DIGITS):0{_DIGITS}}"
    shown = "-".join(code[start : start + 3] for start in range(0, _DIGITS, 3))
    return replace(pairing, code_hash=_hashed(code), code_until=now + CODE_LASTS, guesses=0), shown


def code_in(text: str) -> str:
    """Empty unless the message is a code and nothing else, so that only a real guess counts as one."""
    return "".join(found.groups()) if (found := _A_CODE.fullmatch(text.strip())) else ""


def fits(pairing: Pairing, code: str) -> bool:
    return hmac.compare_digest(pairing.code_hash, _hashed(code))


def closed(pairing: Pairing) -> Pairing:
    return replace(pairing, code_hash="", code_until=None, guesses=0)


def missed(pairing: Pairing) -> Pairing:
    return closed(pairing) if pairing.guesses + 1 >= MOST_GUESSES else replace(pairing, guesses=pairing.guesses + 1)


def _hashed(code: str) -> str:
    return sha256(code.encode()).hexdigest()
