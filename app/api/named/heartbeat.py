"""The heartbeat and its signals."""

CALLS: dict[str, str] = {}
