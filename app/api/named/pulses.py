"""Pulses."""

CALLS = {
    "pulse.list": "pulses.keeper.all",
    "pulse.run": "pulses.keeper.run",
    "pulse.switch": "pulses.keeper.switch",
    "pulse.add": "pulses.keeper.create",
}
