"""The tool that runs a shell command."""

from app.conversation.tools.tool import Tool


def command_tools() -> list[Tool]:
    return []
