"""Completion of commands and flags, for a shell."""

import json
from argparse import ArgumentParser, Namespace

import shtab

from app.cli.parser import build_parser
from app.cli.session import Session

_PATHS = {"FILE": shtab.FILE, "PATH": shtab.FILE, "DIR": shtab.DIRECTORY}


def _with_paths(parser: ArgumentParser) -> ArgumentParser:
    for action in parser._actions:
        if isinstance(action.choices, dict):
            for each in action.choices.values():
                _with_paths(each)
        elif action.metavar in _PATHS:
            action.complete = _PATHS[action.metavar]  # type: ignore[attr-defined]
    return parser


def script_for(shell: str) -> str:
    return shtab.complete(_with_paths(build_parser()), shell) + "\n"


def show(session: Session, given: Namespace) -> None:
    session.show(json.dumps({"shell": given.shell, "script": script_for(given.shell)}), lambda each: each["script"])
