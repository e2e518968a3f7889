"""`kith mcp`: reminders and memory as tools for another program's model."""

import asyncio
import sys
from argparse import Namespace
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from app import VERSION
from app.base.errors import KithError
from app.cli.link import Link
from app.cli.session import Session

INSTRUCTIONS = (
    "Kith is the user's personal assistant. It keeps their reminders and long-term memories. "
    "Give times in plain English, as the user would say them."
)
NOT_RUNNING = "Kith is not running, so nothing rings until the user starts it."
_READS_ONLY = ("list_tasks", "recall")


class Tools:
    def __init__(self, link: Link) -> None:
        self._link = link
        # The client's context is out of sight, so outside text counts as in view for as long as it stays connected.
        self._outside = False

    async def listed(self, _: ServerRequestContext[Any], __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_tool(each) for each in await self._link.call("visitor.tools")])

    async def call(
        self, context: ServerRequestContext[Any], asked: types.CallToolRequestParams
    ) -> types.CallToolResult:
        client = context.session.client_params
        try:
            answer = await self._link.call(
                "visitor.call",
                tool=asked.name,
                arguments=asked.arguments or {},
                program=client.client_info.name if client else "",
                outside=self._outside,
            )
        except KithError as error:
            answer = {"text": str(error), "failed": True}
        self._outside |= answer.get("outside", False)
        text = answer["text"]
        if asked.name == "create_task" and answer.get("task_id") and not await self._link.rings():
            text = f"{text} {NOT_RUNNING}"
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=answer["failed"])


def _tool(spec: dict[str, Any]) -> types.Tool:
    hints = types.ToolAnnotations(
        read_only_hint=spec["name"] in _READS_ONLY,
        destructive_hint=spec["name"] == "cancel_task",
        open_world_hint=False,
    )
    return types.Tool(
        name=spec["name"], description=spec["description"], input_schema=spec["parameters"], annotations=hints
    )


def server_for(link: Link) -> Server[Any]:
    tools = Tools(link)
    return Server(
        "kith", version=VERSION, instructions=INSTRUCTIONS, on_list_tools=tools.listed, on_call_tool=tools.call
    )


def serve(session: Session, _: Namespace) -> None:
    async def until_input_ends() -> None:
        link = Link(session.home)
        server = server_for(link)
        try:
            async with stdio_server() as (reading, writing):
                await server.run(reading, writing, server.create_initialization_options())
        finally:
            await link.close(settled=True)

    if session.at_a_terminal:
        print("This waits for an MCP client, which should start it by itself. Ctrl+D ends it.", file=sys.stderr)
    asyncio.run(until_input_ends())
