"""From the command line to an exit status: 0 done, 1 failed, 2 bad input."""

import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from app.base.errors import BadInput, KithError
from app.base.home import Home
from app.base.text import printable
from app.cli.parser import NONE, build_parser
from app.cli.session import Desktop, Session

INTERRUPTED = 130
OBJECTS_BETWEEN_COLLECTIONS = 10_000


def main(argv: Sequence[str], desktop: Desktop) -> int:
    _collect_seldom()
    arguments = build_parser(only=NONE if set(argv) <= {"--background"} else argv[0] or None).parse_args(argv)
    session = Session(Home.find(), desktop, as_json=arguments.json)
    _never_fail_on_a_letter(as_json=arguments.json)
    # Only the module of this one command is loaded.
    module, _, function = arguments.run.partition(".")
    try:
        status = getattr(importlib.import_module(f"app.cli.{module}"), function)(session, arguments)
        if sys.stdout:
            sys.stdout.flush()
    except KithError as error:
        print(f"kith: {printable(str(error))}", file=sys.stderr)
        return 2 if isinstance(error, BadInput) else 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has all it wants, as in `kith inbox | head`. Python would complain again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        where = f" {error.filename}" if error.filename else ""
        print(f"kith: The system refused{where}: {error.strerror or error}.", file=sys.stderr)
        return 1
    return int(status or 0)


def _collect_seldom() -> None:
    """Loading the libraries makes many objects and next to no garbage. Searching them slows every command."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def _never_fail_on_a_letter(*, as_json: bool) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8" if as_json else None, errors="replace")
