"""The microphone."""

CALLS: dict[str, str] = {}
