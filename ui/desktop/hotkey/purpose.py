"""What a hotkey is for, as a desktop shows it and as a command does the same."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Purpose:
    name: str
    description: str
    command: tuple[str, ...]


QUICK_ASK = Purpose("quick-ask", "Open quick-ask", ("show", "quick-ask"))
TALK = Purpose("talk", "Push to talk", ("listen",))
NO_PORTAL = "This desktop lets no program set a hotkey: it has no GlobalShortcuts portal."
"""The one refusal that choosing another key does not mend."""
