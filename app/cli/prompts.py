"""Asking in the terminal. All of it goes to standard error, which leaves standard output to the result."""

import shutil
import sys
import textwrap
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from app.base.text import printable

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession

LONGEST_LINE = 2**16


def tell(*lines: str) -> None:
    """Long lines are folded between words, and keep their indent."""
    width = shutil.get_terminal_size().columns - 1
    folded = (
        textwrap.fill(line, width, subsequent_indent=line.removesuffix(line.lstrip()), break_long_words=False)
        for line in "\n".join(lines).split("\n")
    )
    print(printable("\n".join(folded if sys.stderr.isatty() else lines)), file=sys.stderr, flush=True)


def typed(prompt: str = "> ", *, default: str = "") -> str:
    """An empty line gives the default, and a dash nothing. Raises `EOFError` when the input ends."""
    prompt = printable(f"[{default}] {prompt}" if default else prompt)
    if sys.stdin.isatty() and sys.stderr.isatty():
        line = _terminal().prompt(prompt)
    else:
        tell(prompt)
        if not (line := sys.stdin.readline(LONGEST_LINE)):
            raise EOFError
    answer = printable(line).strip()
    return "" if answer == "-" else answer or default


def confirmed(question: str, *, usually: bool = False) -> bool:
    """The end of the input is a no."""
    with suppress(EOFError):
        tell(question)
        while (answer := typed("(Y/n) " if usually else "(y/N) ").lower()) not in ("", "y", "yes", "n", "no"):
            tell("Answer y or n.")
        return answer.startswith("y") if answer else usually
    return False


@cache
def _terminal() -> "PromptSession[str]":
    from prompt_toolkit import PromptSession
    from prompt_toolkit.output import create_output

    return PromptSession(output=create_output(sys.stderr))
