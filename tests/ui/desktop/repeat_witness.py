"""Holds Ctrl+Alt+Space until the X server has really repeated it."""

import subprocess

from Xlib import X
from Xlib.display import Display
from Xlib.ext import record

REPEATS = 5
SPACE = 65
EVENT_SIZE = 32


def hold_until_repeated():
    server = Display()
    nothing = dict.fromkeys(("core_requests", "core_replies", "device_events", "errors"), (0, 0))
    nothing |= dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0))
    key_presses = nothing | {"delivered_events": (X.KeyPress, X.KeyPress), "client_started": 0, "client_died": 0}
    context = server.record_create_context(0, [record.AllClients], [key_presses])
    seen = []

    def hear(reply):
        if reply.category == record.StartOfData:
            subprocess.run(["xdotool", "keydown", "ctrl+alt+space"], check=True)
        seen.extend(code for code in reply.data[1::EVENT_SIZE] if code == SPACE)
        if len(seen) > REPEATS:
            subprocess.run(["xdotool", "keyup", "space", "keyup", "ctrl+alt"], check=True)
            raise SystemExit(0)

    server.record_enable_context(context, hear)


if __name__ == "__main__":
    hold_until_repeated()
