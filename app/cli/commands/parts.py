"""What a command is made of. `run` names the function, in a module of `app.cli`, that carries it out."""

from argparse import ArgumentTypeError
from typing import Any, NamedTuple

MAX_LIMIT = 10**9


class Argument(NamedTuple):
    name: str
    options: dict[str, Any]


class Command(NamedTuple):
    name: str
    run: str
    help: str
    arguments: tuple[Argument, ...] = ()
    commands: tuple["Command", ...] = ()


def count(number: str) -> int:
    if not (number.isascii() and number.isdigit() and len(number) <= 10 and int(number) <= MAX_LIMIT):
        raise ArgumentTypeError(f"{number[:20]!r} is not a whole number from 0 to {MAX_LIMIT}")
    return int(number)


def given(name: str, help: str, **options: Any) -> Argument:  # noqa: A002
    return Argument(name, {"help": help, **options})


def text(help: str, *, optional: bool = False) -> Argument:  # noqa: A002
    return given("text", f"{help}; - reads standard input", metavar="TEXT", nargs="*" if optional else "+")


LIMIT = given("--limit", "show at most N", type=count, metavar="N")
DA = given("--da", "the assistant's name (default: the primary)", metavar="NAME")
