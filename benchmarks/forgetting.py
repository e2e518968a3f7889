"""Memory in a well-used home: what a prompt and a preview wait for, and how long forgetting holds up a write."""

import argparse
import asyncio
import random
import tempfile
import time
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import accumulate
from pathlib import Path

from app.base.database import Transaction, new_id
from app.base.settings import Settings
from app.conversation.prompt_memory import recalled
from app.conversation.tools.tool import Scene
from app.memory import scrubbing, shelf, turn_store
from app.memory.keeping import drafted
from app.memory.turn import Thread, Turn
from benchmarks.report import Report, percentile
from tests.support.virtual import VirtualKith

TURNS_IN_A_CONVERSATION = 1000
REPEATS = 40
WORDS_ONLY = Settings.model_validate({"recall": {"embeddings": "off"}})
_CHANCE = random.Random(1)
_WORDS = ["".join(_CHANCE.choices("bcdfghklmnprstaeiou", k=_CHANCE.randint(3, 9))) for _ in range(5000)]
_OFTEN = list(accumulate(1 / rank for rank in range(10, 10 + len(_WORDS))))


def _sentence(words: int) -> str:
    return " ".join(_CHANCE.choices(_WORDS, cum_weights=_OFTEN, k=words))


def _converse(tx: Transaction, kith: VirtualKith) -> str:
    now, exchanges = kith.clock.now(), TURNS_IN_A_CONVERSATION // 2
    thread = Thread(new_id(), "imported", now, now, "closed", now, exchanges=exchanges)
    said = [(number + 1, role) for number in range(exchanges) for role in ("user", "assistant")]
    turn_store.add_threads(tx, [thread])
    turn_store.add_turns(tx, [Turn(new_id(), thread.id, number, now, role, _sentence(20)) for number, role in said])
    return thread.id


async def _milliseconds(job: Callable[[], Awaitable[object]], clock: Callable[[], float] = time.perf_counter) -> float:
    began = clock()
    await job()
    return 1000 * (clock() - began)


async def _beside_writes(kith: VirtualKith, report: Report, name: str, job: Awaitable[object], **target: float) -> None:
    began, running, waits = time.perf_counter(), asyncio.ensure_future(job), []
    while not running.done():
        waits.append(await _milliseconds(lambda: kith.engine.database.write(lambda _: None)))
        await asyncio.wait([running], timeout=0.02)
    await running
    report.figure(name, time.perf_counter() - began, "s")
    report.figure("  the longest that a write waited", max(waits), "ms", **target)


async def _measure(folder: Path, turns: int, memories: int) -> int:
    report = Report()
    async with VirtualKith(folder, settings=WORDS_ONLY) as kith:
        engine, now = kith.engine, kith.clock.now()
        write, forgetting = engine.database.write, engine.memories.forgetting
        threads = [await write(partial(_converse, kith=kith)) for _ in range(turns // TURNS_IN_A_CONVERSATION)]
        await write(lambda tx: [shelf.add(tx, drafted(_sentence(8), "summary", now)) for _ in range(memories)])
        secret = await engine.memories.keeping.add("My locker code is zebra7391")
        await engine.recall.search("locker")
        await engine.settled()
        report.figure("The file", kith.home.database.stat().st_size / 2**20, "MB")
        timed = {
            "Memories for a prompt": lambda: recalled(engine.memories.parts, Scene("", now, _sentence(12)), tokens=500),
            "Preview of a question": lambda: engine.conversation.preview(f"where is my {_sentence(2)}?"),
            "Preview of a memory": lambda: engine.conversation.preview(f"remember that I like {_sentence(4)}"),
        }
        for name, job in timed.items():
            times = [await _milliseconds(job, time.process_time) for _ in range(REPEATS)]
            report.figure(
                f"{name}, median CPU time", percentile(times, 50), "ms", at_most=20 if "prompt" in name else 50
            )
        # Rewriting the file is measured apart, since it waits for a time at which nothing is due.
        scrubbing.REWRITTEN_AT_ONCE = 0
        await _beside_writes(kith, report, "Forgetting a memory", forgetting.memory(secret.id), at_most=250)
        await _beside_writes(
            kith, report, "Forgetting a conversation", forgetting.conversation(threads[0]), at_most=250
        )
        await _beside_writes(kith, report, "Rewriting the file", scrubbing.scrub(engine.memories.parts, any_size=True))
    return report.status


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="bench forgetting", description=__doc__)
    parser.add_argument("--turns", type=int, default=100_000, help="how many turns (default 100,000)")
    parser.add_argument("--memories", type=int, default=2000, help="how many memories (default 2,000)")
    given = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(_measure(Path(folder), given.turns, given.memories))
