"""Other programs."""

CALLS: dict[str, str] = {}
