"""The output that goes to a file."""

import os
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from app.base.home import open_private
from app.schedule.task import Outcome, Task


def filed(task: Task, outcome: Outcome, at: datetime) -> Outcome:
    """Adds the text to the end, under its time. If that fails, the notice of the failure holds the text."""
    if outcome.failure or not (outcome.text and task.follow and task.follow.output and task.follow.output.target):
        return outcome
    path = Path(task.follow.output.target).expanduser()
    # Opening a pipe would wait for its reader, perhaps for good.
    if path.exists() and not path.is_file():
        return replace(outcome, failure="its output's target is not a file")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "a", encoding="utf-8", opener=open_private) as file:
            file.write(f"{chr(10) * bool(file.tell())}## {at:%Y-%m-%d %H:%M}\n\n{outcome.text}\n")
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        return replace(outcome, failure=f"its file could not be written ({error.strerror})")
    return outcome
