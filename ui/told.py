"""The offers and hints that the user has had, so that each comes only once."""

import logging
from contextlib import suppress

from app.base.errors import KithError
from app.base.home import Home, write_private
from app.base.text import MEGABYTE, one_line, read_file

log = logging.getLogger(__name__)


class Told:
    """One to a line. Losing the file only brings them back."""

    def __init__(self, home: Home) -> None:
        self._file = home.data / "hints-shown.txt"
        self._hints: set[str] = set()
        with suppress(KithError):
            self._hints = set(read_file(self._file, limit=MEGABYTE).splitlines())

    def __contains__(self, hint: str) -> bool:
        return one_line(hint) in self._hints

    def add(self, hint: str) -> None:
        self._hints.add(one_line(hint))
        try:
            write_private(self._file, "".join(f"{each}\n" for each in sorted(self._hints)))
        except KithError as error:
            log.warning("%s", error)
