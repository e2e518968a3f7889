"""python3 packaging/bootstrap.py bench NAME [ARGS]"""

import compileall
import importlib
import sys
import traceback
from pathlib import Path

import pytest

from benchmarks.report import NOT_RUN, Lacking

FAILED = 4
BENCHMARKS = {
    "all": "every one of these beside its target, and a summary of what was missed",
    "lightness": "start-up, idle memory, wake-ups, hotkey, lateness and commands, beside a bare Qt program",
    "scale": "the engine with 10,000 and 100,000 tasks, beside an empty home",
    "long_list": "stalls while the window scrolls and searches 10,000 tasks",
    "simulation": "years of random use against an independent model",
    "kills": "SIGKILL while reminders fire",
    "speech": "from a reminder's due time to its first sound with Piper, and idle memory afterwards",
    "hearing": "from the end of five seconds of speech to its text, and how soon the microphone is open",
    "reading": "how many sentences are read right, and how fast",
    "talk": 'the tokens that "hello" sends, and what Kith adds before the first token',
    "gateway": "stalls while a model's SDK loads, and the time to a first token",
    "window_stalls": "stalls of the window over a first turn, a long reply and a long conversation",
    "sources": "CPU, stalls and memory with a 5,000-event calendar and a 50,000-message mailbox",
    "week": "a scripted working week of meetings and mail, and a beat over large sources",
    "fortnight": "two weeks with every pack on: what is doubled, empty or at night",
    "month": "growth in memory, threads and handles over a simulated month in one process",
    "recall": "how much of a question's evidence is found, beside FTS5",
    "recall_speed": "warm recall over 100,000 turns, and memory and lateness around an import",
    "forgetting": "what memory adds to a prompt and a preview, and how long forgetting holds up a write",
    "api_load": "errors and lateness while twenty clients read the API flat out",
    "demo": "how long a sample home of 90 days and of a year takes to make",
    "moving": "a year of use, exported and imported into an empty home",
}


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in BENCHMARKS:
        lines = [f"  {name:<15}{purpose}" for name, purpose in BENCHMARKS.items()]
        print(f"usage: {__doc__}", *lines, sep="\n", file=sys.stderr)
        return 2
    # Set-up compiles the sources once. Any that were edited since would be compiled again at every measured start.
    for package in ("app", "ui", "resources"):
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    module = "everything" if arguments[0] == "all" else arguments[0]
    try:
        return int(importlib.import_module(f"benchmarks.{module}").main(arguments[1:]))
    except (Lacking, pytest.skip.Exception) as lack:
        print(f"{NOT_RUN}{lack}")
        return Lacking.STATUS
    except (Exception, pytest.fail.Exception):
        # Python's own status for this would be that of a missed target.
        traceback.print_exc()
        return FAILED


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
