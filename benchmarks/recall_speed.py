"""Warm recall over a great many turns, and a running engine's memory and lateness around an import."""

import asyncio
import json
import os
import random
import sqlite3
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from app.api.client import find_engine
from app.base import schema
from app.base.clock import SystemClock
from app.base.home import Home
from app.base.settings import Settings
from app.engine import Engine
from app.memory.recall import minilm, minilm_files
from app.memory.recall.embedder import MINILM
from app.memory.recall.packing import packed
from app.memory.recall.state import Line
from app.voice.piper_files import cache
from benchmarks.recall import Conversation, conversations_in, kith
from benchmarks.report import Lacking, Report, percentile
from benchmarks.running import pss_megabytes, running_kith, until

MILLISECONDS_FOR_100_000 = 50
IDLE_MEGABYTES = 72
LATE_MILLISECONDS = 250
TURNS_IN_A_CONVERSATION = 25
RARE_WORDS, SHARE_OF_RARE_WORDS = 200_000, 0.1
REAL_VECTORS, NOISE = 500, 25
QUESTIONS = 200


def synthetic_turns(sample: Sequence[Conversation], count: int) -> Iterator[list[Line]]:
    """With the sample's lengths, speakers and word frequencies, and a long tail of made-up words by Zipf's law."""
    chance, real = random.Random(1), [turn for each in sample for turn in each.turns]
    common = Counter(word for turn in real for word in turn["text"].split())
    tail = [1 / (len(common) + rank) for rank in range(RARE_WORDS)]
    scale = SHARE_OF_RARE_WORDS * common.total() / sum(tail)
    words = [*common, *(f"x{rank:x}z" for rank in range(RARE_WORDS))]
    weights = list(accumulate([*common.values(), *(scale * each for each in tail)]))
    for first in range(0, count, 40 * TURNS_IN_A_CONVERSATION):
        lines = []
        for number in range(first, min(count, first + 40 * TURNS_IN_A_CONVERSATION)):
            like, conversation = real[number % len(real)], number // TURNS_IN_A_CONVERSATION
            at = datetime(2021, 1, 1, tzinfo=UTC) + timedelta(
                days=1500 * conversation * TURNS_IN_A_CONVERSATION / count
            )
            text = " ".join(chance.choices(words, cum_weights=weights, k=len(like["text"].split())))
            lines.append(Line(f"t{number}", f"c{conversation}", at, like["speaker"], text, None))
        yield lines


async def fill(home: Home, sample: Sequence[Conversation], count: int) -> None:
    """The words go through the real import. The vectors are real ones with noise, since embedding would take hours."""
    home.create()
    schema.prepare(home, datetime.now(UTC))
    engine = Engine(home, Settings(), SystemClock(), [], durable=False)
    for lines in synthetic_turns(sample, count):
        await engine.recall.import_turns(lines)
    await engine.stop()
    texts = [turn["text"] for each in sample for turn in each.turns][::4][:REAL_VECTORS]
    real = np.array([np.frombuffer(packed(vector), np.int8) for vector in minilm.embed(texts)])
    chance = np.random.default_rng(1)
    with closing(sqlite3.connect(home.database)) as database, database:
        keys = [key for (key,) in database.execute("SELECT key FROM recall_entries ORDER BY key")]
        for start in range(0, len(keys), 10_000):
            some = keys[start : start + 10_000]
            vectors = chance.choice(real, len(some)) + chance.normal(0, NOISE, (len(some), real.shape[1]))
            rows = zip(some, vectors.clip(-127, 127).astype(np.int8), strict=True)
            insert = "INSERT INTO recall_vectors (key, model, vector) VALUES (?, ?, ?)"
            database.executemany(insert, [(key, MINILM.number, vector.tobytes()) for key, vector in rows])
        database.execute("UPDATE recall_entries SET model = ?", (MINILM.number,))


def served_in(folder: Path) -> dict[str, str]:
    nowhere = dict.fromkeys(("DBUS_SESSION_BUS_ADDRESS", "PULSE_SERVER"), f"unix:path={folder}/none")
    return {"PATH": os.environ["PATH"], "HOME": str(folder), "HF_HUB_CACHE": str(cache())} | nowhere


def cpu_seconds(pid: int) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in (psutil.Process(pid), *psutil.Process(pid).children()))


def searching(report: Report, folder: Path, sample: Sequence[Conversation], count: int) -> None:
    """From the call to a running engine until its JSON is back."""
    if not (home := Home.at(folder)).database.exists():
        asyncio.run(fill(home, sample, count))
    report.figure(f"{count:,} turns: the database", home.database.stat().st_size / 2**20, "MB")
    queries = random.Random(1).sample([each["query"] for one in sample for each in one.questions], QUESTIONS)
    with running_kith(folder, "serve", env=served_in(folder)) as started:
        engine = find_engine(home)

        def milliseconds(query: str, **options: object) -> float:
            began = time.perf_counter()
            engine.call("recall", {"query": query, **options})
            return 1000 * (time.perf_counter() - began)

        hurried = [milliseconds(query, hurried=True) for query in queries]
        report.figure("  hurried, with the model not loaded: median", median(hurried), "ms")
        report.figure("  the first thorough search", milliseconds(queries[0]), "ms")
        before, most = cpu_seconds(started.process.pid), MILLISECONDS_FOR_100_000 * max(1, count / 100_000)
        times = [milliseconds(query) for query in queries]
        spent = 1000 * (cpu_seconds(started.process.pid) - before) / len(queries)
        report.figure("  warm: processor time of the engine and its child", spent, "ms", at_most=most)
        report.figure("  warm: median", median(times), "ms", at_most=most)
        report.figure("  warm: 95th percentile", percentile(times, 95), "ms", at_most=most)
        report.figure("  hurried and warm: median", median(milliseconds(each, hurried=True) for each in queries), "ms")
        report.figure("  memory while warm", pss_megabytes(started.process.pid), "MB")


def importing(report: Report, folder: Path, sample: Sequence[Conversation]) -> None:
    """All the sample's turns, into a running engine that has a reminder due every second."""
    turns = [turn for each in sample for turn in each.turns]
    with running_kith(folder, "serve", env=served_in(folder)) as started:
        process, now = psutil.Process(started.process.pid), datetime.now(UTC)
        due = [{"type": "once", "at": (now + timedelta(seconds=second)).isoformat()} for second in range(2, 12)]
        report.figure("Idle memory before an import and reminders", pss_megabytes(process.pid), "MB")
        kith(folder, "schedule", "add", "-", feed=json.dumps([{"description": "x", "schedule": at} for at in due]))
        began = time.monotonic()
        kith(folder, "history", "import", "-", feed="\n".join(map(json.dumps, turns)))
        report.figure(
            f"Import of {len(turns):,} turns", len(turns) / (time.monotonic() - began), "turns/s", at_least=100
        )
        kith(folder, "recall", "pets")
        until(lambda: not process.children())
        late = [
            datetime.fromisoformat(each["sent_at"]) - datetime.fromisoformat(each["due_at"])
            for each in json.loads(kith(folder, "inbox", "--json"))
        ]
        report.figure("Latest reminder meanwhile", max(late).total_seconds() * 1000, "ms", at_most=LATE_MILLISECONDS)
        report.figure("Idle memory after it and a search", pss_megabytes(process.pid), "MB", at_most=IDLE_MEGABYTES)


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(prog="bench recall_speed", description=__doc__)
    parser.add_argument("folder", type=Path, help="as for `bench recall`")
    parser.add_argument("--turns", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, metavar="HOME", help="build the large home there, or use it again")
    given = parser.parse_args(arguments)
    if not ((sample := conversations_in(given.folder)) and minilm_files.files()):
        raise Lacking("It needs files named N-turns.jsonl in the folder, and `kith embeddings download`.")
    report = Report()
    with TemporaryDirectory() as scratch:
        searching(report, given.keep or Path(scratch, "large"), sample, given.turns)
        importing(report, Path(scratch, "small"), sample)
    return report.status
