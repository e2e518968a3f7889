"""Import."""

CALLS: dict[str, str] = {}
