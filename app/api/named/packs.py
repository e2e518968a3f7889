"""Packs."""

CALLS: dict[str, str] = {}
