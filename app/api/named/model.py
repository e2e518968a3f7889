"""The model and its cost."""

CALLS: dict[str, str] = {}
