"""From the end of five seconds of speech at the test desktop's microphone to its text, and what that costs."""

import argparse
import asyncio
import os
import tempfile
import time
import wave
from pathlib import Path
from statistics import median

import psutil

from app.voice.take import Take
from benchmarks.report import Report
from tests.support.hearing import spoken, whisper_folder
from tests.support.on_desktop import Desktop
from tests.support.virtual import VirtualKith

SENTENCE = "Remind me tomorrow at half past nine to call the dentist and ask what it will cost."


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("bench hearing")
    parser.add_argument("--size", choices=("tiny", "base", "small"), default="base", help="of OpenAI's model")
    parser.add_argument("--takes", type=int, default=5, help="how many are timed, after the one that loads it")
    given, report = parser.parse_args(arguments), Report()
    with Desktop() as desktop, tempfile.TemporaryDirectory() as folder:
        model, said = whisper_folder(given.size), spoken(SENTENCE, Path(folder, "said.wav"))
        with wave.open(str(said)) as file:
            report.figure("Length of the speech", file.getnframes() / file.getframerate(), "s", at_least=4.5)
        os.environ.update({name: desktop.env[name] for name in ("HOME", "PULSE_SERVER", "XDG_RUNTIME_DIR")})
        asyncio.run(measure(report, Path(folder, "home"), model, said, given.takes))
    return report.status


async def measure(report: Report, home: Path, model: Path, said: Path, takes: int) -> None:
    async with VirtualKith(home) as kith:
        await kith.engine.settings.change({"microphone.model": str(model)})
        first, *warm = [await one_take(kith.engine, said) for _ in range(1 + takes)]
        opening, waiting, cpu = map(median, zip(*warm, strict=True))
        report.figure("Key to first sound, cold", first[0] * 1000, "ms")
        report.figure("Key to first sound, warm, median", opening * 1000, "ms")
        report.figure("Release to text, cold", first[1], "s")
        report.figure("Release to text, warm, median", waiting, "s", at_most=1.5)
        report.figure("CPU of the transcriber, warm, median", cpu, "s")
        for name in ("recorder", "transcriber"):
            report.figure(f"The {name} while it stays, PSS", child(name).memory_full_info().pss / 2**20, "MB")


async def one_take(engine, said: Path) -> tuple[float, float, float]:
    """The seconds until it listens, from the release to the text, and of the transcriber's CPU in those."""
    listens, began = asyncio.Event(), time.monotonic()
    take = Take(listens.set, held=True)
    heard = asyncio.ensure_future(engine.hearing.listen(take, engine.voices, engine.home.lock("speech")))
    await asyncio.wait_for(listens.wait(), 60)
    opening = time.monotonic() - began
    await (await asyncio.create_subprocess_exec("paplay", "-d", "to_microphone", said)).wait()
    transcriber = child("transcriber")
    released, cpu = time.monotonic(), sum(transcriber.cpu_times()[:2])
    take.release()
    if "dentist" not in (text := await heard):
        raise RuntimeError(f"It was misheard: {text}")
    return opening, time.monotonic() - released, sum(transcriber.cpu_times()[:2]) - cpu


def child(name: str) -> psutil.Process:
    return next(each for each in psutil.Process().children() if f"app.voice.{name}" in each.cmdline())
