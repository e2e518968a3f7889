"""Asking in the terminal. All of it goes to standard error, which leaves standard output to the result."""

import sys
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from app.base.text import printable

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession

LONGEST_LINE = 2**16


def tell(*lines: str) -> None:
    print(printable("\n".join(lines)), file=sys.stderr, flush=True)


def typed(prompt: str = "> ", *, default: str = "") -> str:
    """At a terminal the default stands in the line, to be edited. Raises `EOFError` when the input ends."""
    if sys.stdin.isatty() and sys.stderr.isatty():
        return _terminal().prompt(prompt, default=default).strip()
    tell(f"{prompt}[{default}]" if default else prompt)
    if not (line := sys.stdin.readline(LONGEST_LINE)):
        raise EOFError
    return printable(line).strip() or default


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
