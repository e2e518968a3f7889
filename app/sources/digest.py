"""Short names for long or secret things."""

from hashlib import sha256


def digest(*parts: object) -> str:
    return sha256("\0".join(map(str, parts)).encode(errors="replace")).hexdigest()[:20]
