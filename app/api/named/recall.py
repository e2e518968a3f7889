"""Searching and importing."""

CALLS: dict[str, str] = {}
