"""The tools that read the web."""

from app.base.live_settings import LiveSettings
from app.conversation.tools.tool import Tool


def web_tools(settings: LiveSettings) -> list[Tool]:
    return []
