"""From a reminder's due time to its first sound at the test desktop's speaker, and what speech leaves in memory."""

import argparse
import asyncio
import json
import os
import subprocess
import tempfile
import time
from array import array
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median

import psutil

from app.api.client import find_engine
from app.base.errors import KithError
from app.base.home import Home
from app.voice import piper_files
from app.voice.link import ask_once
from benchmarks.report import PEERS, Lacking, Report
from benchmarks.running import KITH, pss_megabytes, running_kith, until
from tests.support.on_desktop import Desktop, end
from tests.support.scripted_model import ScriptedModel

AHEAD = timedelta(seconds=9)
SETTLE_SECONDS = 3
AUDIBLE = 500
TEXTS = ("stretch", "take the bread out of the oven", "call the dentist about Tuesday, and ask what it will cost")


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("bench speech")
    parser.add_argument("--reminders", type=int, default=6, help="how many are timed, each with no voice loaded")
    given, report = parser.parse_args(arguments), Report()
    if not piper_files.files_of(piper_files.USUAL):
        try:
            asyncio.run(ask_once("download", seconds=None, voice_id=piper_files.USUAL))
        except KithError as error:
            raise Lacking(f"It needs a Piper voice. {error}") from error
    with Desktop() as desktop, tempfile.TemporaryDirectory() as folder:
        home, env = Path(folder), desktop.env | {"HF_HUB_CACHE": str(piper_files.cache())}
        (home / "config.toml").write_text("[api]\nport = 0\n")
        interview = [KITH, "interview", "--answers", "-"]
        answers = json.dumps({"principal": "Sam", "name": "Wren"}).encode()
        subprocess.run(interview, input=answers, env=env | {"KITH_HOME": folder}, capture_output=True, check=True)
        with running_kith(home, "serve", env=env) as kith:
            time.sleep(SETTLE_SECONDS)
            report.figure("kith serve before it has spoken, PSS", pss_megabytes(kith.process.pid), "MB", at_most=72)
            delays, peak = [], 0.0
            for place in range(given.reminders):
                delays.append(first_sound(desktop, home, TEXTS[place % len(TEXTS)]))
                peak = max(peak, pss_megabytes(kith.process.pid))
                until(lambda: not psutil.Process(kith.process.pid).children())
            report.figure("Due time to first sound with Piper, median", median(delays), "ms", at_most=300)
            report.figure("Due time to first sound with Piper, worst", max(delays), "ms", at_most=300)
            report.figure("While speaking, PSS with the child", peak, "MB")
            report.figure("Idle again afterwards, PSS", pss_megabytes(kith.process.pid), "MB", at_most=72)
            talk_to_a_model(home)
            memory = pss_megabytes(kith.process.pid)
            report.figure("After speech and a model, whose SDK stays, PSS", memory, "MB", beside=PEERS["memory"])
    return report.status


def talk_to_a_model(home: Path) -> None:
    engine = find_engine(Home.at(home))
    assert engine is not None
    with ScriptedModel() as model:
        model.respond = lambda _: "Otters live along rivers and coasts."
        (home / "config.toml").write_text(f"[api]\nport = 0\n{model.toml('openai')}")
        engine.call("ask", {"text": "where do otters live?"})
        if not model.requests:
            raise RuntimeError("The model was not asked.")
        time.sleep(SETTLE_SECONDS)


def first_sound(desktop: Desktop, home: Path, text: str) -> float:
    """In milliseconds, which include the recorder's own delay."""
    engine, due = find_engine(Home.at(home)), datetime.now(UTC) + AHEAD
    assert engine is not None
    engine.call("tasks.add", {"forms": [{"description": text, "schedule": {"type": "once", "at": due.isoformat()}}]})
    record = ("parec", "-d", "speaker.monitor", "--latency-msec=10", "--format=s16le")
    recorder = desktop.spawn(*record, stdout=subprocess.PIPE)
    while True:
        heard, now = os.read(recorder.stdout.fileno(), 2**16), datetime.now(UTC)
        if not heard or now > due + AHEAD:
            raise RuntimeError("The reminder made no sound.")
        if max(array("h", heard[: len(heard) // 2 * 2]), default=0) > AUDIBLE:
            break
    end(recorder)
    [voice] = [each for each in json.loads(engine.call("status", {}))["checks"] if each["name"] == "voice"]
    if voice["status"] != "ok" or not voice["detail"].startswith("Piper"):
        raise RuntimeError(f"It was not Piper that spoke: {voice['detail']}")
    return (now - due).total_seconds() * 1000
