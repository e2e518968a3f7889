"""The action that runs a shell command."""

from pathlib import Path

from app.base.process import run_process
from app.base.text import counted, decoded, printable
from app.schedule.task import Outcome, Script

KEPT_OUTPUT_BYTES = 4000


async def run_script(script: Script, *, payload: str = "") -> Outcome:
    """What came with an event is its standard input, and so is never read as part of the command."""
    try:
        finished = await run_process(
            script.command,
            seconds=script.timeout_seconds,
            keep=KEPT_OUTPUT_BYTES,
            feed=payload.encode(),
            folder=Path.home(),
        )
    except OSError as error:
        return Outcome(failure=f"it could not be started ({error.strerror})")
    said = finished.output if finished.status == 0 else finished.errors or finished.output
    cut = finished.cut and len(said) == KEPT_OUTPUT_BYTES
    # A cut may fall inside a character, which would make all of it look like another encoding.
    text = printable(said.decode(errors="ignore") + "\n… (the rest was cut)" if cut else decoded(said)).strip()
    if finished.status is None:
        return Outcome(
            text, f"it timed out after {counted(script.timeout_seconds, 'second')} and was stopped", outside=True
        )
    return Outcome(text, f"it ended with status {finished.status}" if finished.status else "", outside=True)
