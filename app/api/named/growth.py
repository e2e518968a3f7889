"""The diary, opinions and growth."""

CALLS: dict[str, str] = {}
