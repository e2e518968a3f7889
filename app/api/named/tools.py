"""The model's tools."""

CALLS: dict[str, str] = {}
