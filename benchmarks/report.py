"""Printing each figure beside its target."""

import math
from collections.abc import Sequence

MISSED, NOT_RUN = "MISSED", "Not run: "
# nanobot 0.3.5, OpenClaw 2026.9.6 and Hermes 0.19.0, each as a daemon against a scripted model on two shared cores.
PEERS = {
    "memory": "nanobot 90, OpenClaw 810, Hermes 72",
    "wake-ups": "nanobot 1,520, OpenClaw 4,020, Hermes 750",
    "lateness": "to the model: nanobot 100, OpenClaw 1,300, Hermes 23,000, at best",
    "hello": "nanobot 6,700, OpenClaw 13,200, Hermes 11,700",
    "heartbeat": "one quiet beat: nanobot 7,200, OpenClaw 10,900, Hermes 9,500",
}


class Lacking(Exception):
    """A benchmark's data or server is not there."""

    STATUS = 3


def percentile(values: Sequence[float], percent: float) -> float:
    """The nearest rank, so that it is always a value that was measured."""
    return sorted(values)[max(0, math.ceil(len(values) * percent / 100) - 1)]


class Report:
    def __init__(self) -> None:
        self.missed: list[str] = []

    def figure(
        self,
        name: str,
        value: float,
        unit: str = "",
        *,
        at_most: float | None = None,
        at_least: float | None = None,
        beside: str = "",
    ) -> None:
        met = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
        bounds = [f"{sign} {bound:,g}" for sign, bound in (("<=", at_most), (">=", at_least)) if bound is not None]
        verdict = f"target {' and '.join(bounds)}: {'met' if met else MISSED}" if bounds else ""
        shown = f"{value:,.0f}" if value >= 100 or value == int(value) else f"{value:.3g}"
        print(f"{name:<58}{shown:>9} {unit:<8}{verdict:<24}{beside and f' ({beside})'}".rstrip(), flush=True)
        if not met:
            self.missed.append(name)

    @property
    def status(self) -> int:
        """The exit status: 1 if a target was missed."""
        return 1 if self.missed else 0
