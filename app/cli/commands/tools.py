"""The tools that the model has."""

from app.cli.commands.parts import LIMIT, Command

COMMANDS = (Command("tools", "tools.list_", "Try each MCP server, and list its tools or its error", (LIMIT,)),)
