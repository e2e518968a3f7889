"""python3 packaging/bootstrap.py bench NAME [ARGS]"""

import compileall
import importlib
import sys
from pathlib import Path

BENCHMARKS = {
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
    "recall": "how much of a question's evidence is found, beside FTS5",
    "recall_speed": "warm recall over 100,000 turns, and memory and lateness around an import",
    "forgetting": "what memory adds to a prompt and a preview, and how long forgetting holds up a write",
    "api_load": "errors and lateness while twenty clients read the API flat out",
    "demo": "how long a sample home of 90 days and of a year takes to make",
}


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in BENCHMARKS:
        lines = [f"  {name:<15}{purpose}" for name, purpose in BENCHMARKS.items()]
        print(f"usage: {__doc__}", *lines, sep="\n", file=sys.stderr)
        return 2
    # Set-up compiles the sources once. Any that were edited since would be compiled again at every measured start.
    for package in ("app", "ui", "resources"):
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    return int(importlib.import_module(f"benchmarks.{arguments[0]}").main(arguments[1:]))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
