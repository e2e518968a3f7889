"""Kith's own child processes, which take what is heavy and give its memory back when they end."""

import sys

HIDDEN_COMMAND = "child"


def command_for(module: str) -> tuple[str, ...]:
    """Calls that module's `main`. `-P` keeps a folder named `app` where the user stands from shadowing Kith's."""
    return (sys.executable, *((HIDDEN_COMMAND,) if getattr(sys, "frozen", False) else ("-P", "-m")), module)
