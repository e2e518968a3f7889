"""Leaving with everything."""

CALLS = {"export": "exports.run"}
