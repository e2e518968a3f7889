"""People."""

CALLS: dict[str, str] = {}
