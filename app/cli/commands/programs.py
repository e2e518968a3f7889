"""Other programs."""

from app.cli.commands.parts import Command

COMMANDS = (Command("mcp", "mcp.serve", "Be an MCP server on standard input and output"),)
