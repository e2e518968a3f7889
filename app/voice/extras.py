"""What to say when an optional part of Kith is missing."""

import sys


def how_to_add(extra: str) -> str:
    if getattr(sys, "frozen", False):
        return f"This bundle was built without it. Install one that was made with `bootstrap.py bundle {extra}`."
    return f'In the environment that holds Kith, run: pip install "kith-assistant[{extra}]".'
