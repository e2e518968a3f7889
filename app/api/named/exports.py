"""Export."""

CALLS: dict[str, str] = {}
