"""What a job shares with those who start one: its conversation's id, what it read, and the note that ends it."""

import re
from collections.abc import Iterable

from app.base.settings import Settings
from app.memory.turn import Turn
from app.schedule.runs import Run

HOW_TO_NOTE = "To keep something for this job's next run, end with a line that starts with: Note for next time:"
SOURCE = re.compile(r"^Source: .*", re.MULTILINE)
_NOTE = re.compile(
    r"(?:^[ #>*_-]*|(?<=[.!?]) [*_]*)notes? for next time[*_]*(?::|$)[*_]*", re.IGNORECASE | re.MULTILINE
)


def conversation_of(run: Run) -> str:
    return f"{run.task_id}-{run.due_at:%Y%m%d%H%M%S%f}"[:-3]


def task_of(conversation_id: str) -> str:
    return conversation_id.rpartition("-")[0]


def keeps_notes(conversation_id: str) -> bool:
    return conversation_id.startswith("pulse:")


def read_a_withheld_source(turns: Iterable[Turn], settings: Settings) -> bool:
    """Whether it read a kind of source of which one is kept from hosted models."""
    tools = {each.call.name for each in turns if each.call}
    read = [*settings.calendars * ("calendar" in tools), *settings.mailboxes * ("unread_mail" in tools)]
    return not all(each.hosted_model for each in read)


def note_apart(said: str) -> tuple[str, str]:
    """The result and the note. Kith adds the sources after all that the model said, and they go with the result."""
    result, *noted = _NOTE.split(said, maxsplit=1)
    rest = "".join(noted)
    return "\n\n".join([result.strip(), "\n".join(SOURCE.findall(rest))]).strip(), SOURCE.sub("", rest).strip()
