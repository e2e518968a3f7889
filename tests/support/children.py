"""The child processes of the test's own process."""

from contextlib import suppress

import psutil


def command_lines():
    """By process. One that ends while it is looked at is left out."""
    found = {}
    for child in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):
            found[child] = child.cmdline()
    return found


def running(module):
    return [child for child, words in command_lines().items() if module in words]
