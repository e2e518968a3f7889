"""The microphone."""

from app.cli.commands.parts import LIMIT, Command

_MICROPHONE = (
    Command("status", "hearing.status", "Show whether dictation is ready"),
    Command("download", "hearing.download", "Download the speech model; Ctrl+C cancels"),
    Command("devices", "hearing.devices", "List the input devices", (LIMIT,)),
)
COMMANDS = (
    Command("listen", "hearing.listen", "Start dictating in quick-ask, or finish"),
    Command("microphone", "", "Set up dictation", commands=_MICROPHONE),
)
