"""The microphone. No call opens it: only a window does, which shows that it listens."""

CALLS = {
    "hearing.state": "hearing.state",
    "hearing.devices": "hearing.devices",
}
