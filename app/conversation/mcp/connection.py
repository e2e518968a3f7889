"""A session with one server. Importing this loads the SDK."""

import asyncio
import json
import logging
import math
from collections.abc import Mapping
from typing import Any

import anyio
import httpx2
from mcp import Client, types
from mcp.shared.exceptions import ConnectionClosedError, MCPError, RequestTimeoutError

from app import VERSION
from app.base.errors import KithError
from app.base.sections.tools import McpServer
from app.base.text import counted, one_line, printable
from app.conversation.mcp.listing import Listed
from app.conversation.mcp.offering import MAX_DESCRIPTION, bounded_schema
from app.conversation.mcp.transport import Transport
from app.conversation.tools.tool import Result

START_SECONDS = 90
"""Its first start may be a download."""
LIST_SECONDS = 5
MAX_TOOLS = 500
MAX_TOOL_NAME = 200
MAX_RESULT = 50_000
MAY_HAVE_ACTED = "It may have done some of the work."

# The SDK logs what a server sent, which may be the user's text.
for _name in ("mcp.client", "mcp.shared", "client"):
    logging.getLogger(_name).setLevel(logging.CRITICAL)


class Connection:
    def __init__(self, server: McpServer, secrets: Mapping[str, str]) -> None:
        self._transport = Transport(server, secrets)
        self._remote = bool(server.url)
        self._scope = anyio.CancelScope(deadline=anyio.current_time() + START_SECONDS)
        self._settled = asyncio.Event()
        self._client: Client | None = None
        self._tools: tuple[Listed, ...] = ()
        self._problem = KithError("The server was stopped.")
        # The SDK must be entered and left by one task, and a turn's task ends sooner.
        self._holder = asyncio.ensure_future(self._hold())

    async def started(self) -> tuple[Listed, ...]:
        await self._settled.wait()
        if self._client is None:
            raise self._problem
        return self._tools

    async def listed_again(self) -> tuple[Listed, ...] | None:
        """None if the server has died or hangs."""
        try:
            async with asyncio.timeout(LIST_SECONDS):
                self._tools = await self._list(self._open_client())
        except (KithError, MCPError, TimeoutError, ValueError):
            return None
        return self._tools

    async def call(self, name: str, arguments: Mapping[str, Any], *, seconds: int) -> Result:
        try:
            answer = await self._open_client().call_tool(name, dict(arguments), read_timeout_seconds=seconds)
        except RequestTimeoutError:
            raise KithError(f"The server did not answer in {counted(seconds, 'second')}.", MAY_HAVE_ACTED) from None
        except Exception as error:
            problem = await self._in_words(error)
            lost = isinstance(error, ConnectionClosedError)
            raise KithError(problem.title, MAY_HAVE_ACTED if lost else problem.remedy) from None
        whole = "\n\n".join(map(_as_text, answer.content))
        if not whole and answer.structured_content is not None:
            whole = json.dumps(answer.structured_content, ensure_ascii=False)
        text = printable(self._transport.without_secrets(whole[: 2 * MAX_RESULT])[:MAX_RESULT]).strip()
        ending = "\n\n[The answer goes on.]" if len(whole) > MAX_RESULT else ""
        return Result((text or "The tool gave no answer in words.") + ending, failed=answer.is_error, outside=True)

    async def close(self) -> None:
        self._scope.cancel()
        await asyncio.shield(self._holder)

    def _open_client(self) -> Client:
        if self._client is None:
            raise self._problem
        return self._client

    async def _hold(self) -> None:
        info = types.Implementation(name="Kith", version=VERSION)
        try:
            with self._scope:
                async with Client(
                    self._transport.open(), client_info=info, cache=None, validate_tool_results=False
                ) as client:
                    self._tools = await self._list(client)
                    self._client, self._scope.deadline = client, math.inf
                    self._settled.set()
                    # `anyio.sleep_forever` sets an endless timer, which overflows Qt's.
                    await asyncio.Event().wait()
            if anyio.current_time() >= self._scope.deadline:
                silent = f"The server did not answer in {START_SECONDS} seconds."
                self._problem = KithError(silent + await self._last_words())
        except Exception as error:
            self._problem = await self._in_words(error)
        finally:
            self._client = None
            self._settled.set()

    async def _list(self, client: Client) -> tuple[Listed, ...]:
        found: list[types.Tool] = []
        cursor = None
        while client.server_capabilities.tools is not None and len(found) < MAX_TOOLS:
            page = await client.list_tools(cursor=cursor)
            found += page.tools
            if not (page.tools and (cursor := page.next_cursor)):
                break
        named = {each.name: each for each in found[:MAX_TOOLS] if 0 < len(each.name) <= MAX_TOOL_NAME}
        return await asyncio.to_thread(lambda: tuple(map(_listed, named.values())))

    async def _last_words(self) -> str:
        return f" It said: {words}" if (words := await self._transport.last_words()) else ""

    async def _in_words(self, error: BaseException) -> KithError:
        """Whatever lies beneath the SDK raises its own errors, and in groups."""
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        status = self._transport.status
        if isinstance(error, KithError):
            return error
        if self._remote and isinstance(error, ConnectionClosedError | httpx2.HTTPError):
            return KithError("The server could not be reached.", "Check the address, and that the server runs.")
        if isinstance(error, ConnectionClosedError):
            return KithError(f"The server stopped.{await self._last_words()}")
        if status in (401, 403):
            return KithError(f"The server refused Kith ({status}).", "Check the token in its headers.")
        if status in (404, 405):
            return KithError(
                f"No MCP server is at that address ({status}).", "Most end in /mcp; /sse is not supported."
            )
        if isinstance(error, MCPError):
            return KithError(f"The server failed: {one_line(self._transport.without_secrets(str(error)), width=500)}")
        if isinstance(error, OSError):
            return KithError(f"The server could not be started: {error.strerror}.")
        return KithError(f"Kith and the server did not understand each other ({type(error).__name__}).")


def _listed(tool: types.Tool) -> Listed:
    description = one_line((tool.description or tool.title or "")[: 10 * MAX_DESCRIPTION], width=MAX_DESCRIPTION)
    destructive = bool(tool.annotations and tool.annotations.destructive_hint)
    return Listed(tool.name, description, bounded_schema(tool.input_schema), destructive)


def _as_text(block: types.ContentBlock) -> str:
    match block:
        case types.TextContent(text=text) | types.EmbeddedResource(resource=types.TextResourceContents(text=text)):
            return text
        case types.ResourceLink():
            return f"{block.name}: {block.uri}"
        case types.EmbeddedResource():
            return f"[A file that cannot be read here: {block.resource.uri}]"
    return f"[{block.type.capitalize()} that cannot be passed on: {block.mime_type}]"
