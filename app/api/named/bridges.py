"""Chat apps."""

CALLS: dict[str, str] = {}
