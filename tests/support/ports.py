"""A port for a server that cannot be told to choose its own."""

import itertools
import os
import socket
from contextlib import suppress

# Below those that a system hands out unasked, so nobody is given it meanwhile. Each process has a stretch of its own.
_candidates = itertools.cycle(range(first := 10_000 + os.getpid() % 1000 * 20, first + 20))


def free_port():
    for port in itertools.islice(_candidates, 20):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise OSError(f"The ports from {first} on are all taken.")
