"""Rotating log files, which hold no message text."""

import logging
import sys
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler

from app.base.home import Home, open_private

FILE_BYTES = 2**20
FILES_KEPT = 3


class _PrivateFile(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        return open(self.baseFilename, "a", encoding="utf-8", errors="replace", opener=open_private)


def log_to_file(home: Home, name: str) -> None:
    """The engine and the commands use different names, since only one process may rotate a file."""
    handler = _PrivateFile(home.logs / f"{name}.log", maxBytes=FILE_BYTES, backupCount=FILES_KEPT, delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    # A full disk must not turn each log line into a traceback on the terminal.
    logging.raiseExceptions = False
    logging.captureWarnings(True)
    for package in ("app", "ui"):
        logging.getLogger(package).setLevel(logging.INFO)
    sys.excepthook = lambda kind, error, trace: _log_and_print(error)


def _log_and_print(error: BaseException) -> None:
    logging.getLogger("app").error("Uncaught error", exc_info=error)
    sys.__excepthook__(type(error), error, error.__traceback__)
