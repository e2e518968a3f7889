"""The output that goes to a file."""

import os
from datetime import datetime
from pathlib import Path

from app.base.errors import KithError
from app.base.home import open_private


def append(target: str, text: str, at: datetime) -> None:
    """Adds the text to the end, under its time."""
    path = Path(target).expanduser()
    try:
        # Opening a pipe would wait for its reader, perhaps for good.
        if path.exists() and not path.is_file():
            raise KithError("its output's target is not a file")
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "a", encoding="utf-8", opener=open_private) as file:
            file.write("\n" * bool(file.tell()) + f"## {at:%Y-%m-%d %H:%M}\n\n{text}\n")
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise KithError(f"its file could not be written ({error.strerror})") from None
