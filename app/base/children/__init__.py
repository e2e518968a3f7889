"""Kith's own child processes, which take what is heavy and give its memory back when they end."""

import sys

HIDDEN_COMMAND = "child"


def command_for(module: str) -> tuple[str, ...]:
    """Calls that module's `main`. `-P` keeps a folder named `app` where the user stands from shadowing Kith's."""
    if not getattr(sys, "frozen", False):
        return (sys.executable, "-P", "-m", module)
    # The program with no console has no standard streams either.
    return (sys.executable.replace("kithw.exe", "kith.exe"), HIDDEN_COMMAND, module)
