"""The phone."""

CALLS: dict[str, str] = {}
