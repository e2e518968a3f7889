"""The model's tools."""

CALLS = {"tools": "mcp.examine"}
