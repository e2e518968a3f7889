"""The longest stall of the event loop while an SDK loads, and the time to a first token from a scripted server."""

import asyncio
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.report import Report

CALLS = 40
STALL_MS, FIRST_TOKEN_MS = 200, 25
TURN = "Here is one more ordinary sentence of a long conversation, about the weather and the week ahead. " * 6
NO_REAL_KEY = {"KITH_SECRET_ANTHROPIC": "scripted"}
CASES = (("openai", False), ("openai", True), ("anthropic", True))


async def _longest_stall(work: "asyncio.Future[object]") -> float:
    longest, before = 0.0, time.perf_counter()
    while not work.done():
        await asyncio.sleep(0.001)
        longest, before = max(longest, time.perf_counter() - before), time.perf_counter()
    work.result()
    return longest


async def _measure(folder: Path, settings: dict[str, object]) -> dict[str, float]:
    """In a process of its own, with a durable database. The server is in another."""
    import gc

    from app.base import schema
    from app.base.clock import SystemClock
    from app.base.home import Home
    from app.base.settings import Settings
    from app.engine import Engine
    from app.llm.request import Request, Said

    home, clock = Home.at(folder), SystemClock()
    home.create()
    schema.prepare(home, clock.now())
    engine = Engine(home, Settings(), clock, [])
    await engine.settings.change(settings)
    gc.freeze()  # As the engine's host does.

    async def first_token(turns: int) -> float:
        history = [Said("assistant" if place % 2 else "user", f"{place}. {TURN}") for place in range(turns)]
        request, arrivals = Request("chat", TURN, (*history, Said("user", f"Hello at {clock.now()}"))), []
        started = time.perf_counter()
        await engine.gateway.complete(request, lambda _: arrivals.append(time.perf_counter()))
        return arrivals[0] - started

    found = {"stall in a cold first call": await _longest_stall(asyncio.ensure_future(first_token(0)))}
    for name, turns in (("first token, short", 0), ("first token, 12,000 tokens", 60)):
        found[name] = statistics.median([await first_token(turns) for _ in range(CALLS)])
    await engine.stop()
    return found


def main(_arguments: list[str]) -> int:
    from tests.support.scripted_model import ScriptedModel

    report = Report()
    with ScriptedModel() as model:
        model.respond = lambda _: "Hello there."
        for provider, priced in CASES:
            command = [sys.executable, "-P", "-m", __name__, json.dumps(model.settings(provider, priced))]
            found = json.loads(subprocess.check_output(command, env=os.environ | NO_REAL_KEY))
            for name, seconds in found.items():
                target = STALL_MS if "stall" in name else FIRST_TOKEN_MS
                report.figure(
                    f"{provider}, {'priced' if priced else 'free'}: {name}", seconds * 1000, "ms", at_most=target
                )
    return report.status


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(asyncio.run(_measure(Path(scratch), json.loads(sys.argv[1])))))
