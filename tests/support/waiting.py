"""Waiting for a condition without holding up the event loop."""

import asyncio
import time

import pytest


async def eventually(condition, what, seconds=60):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"Waited {seconds} s in vain for {what}.")
        await asyncio.sleep(0.01)
    return value
