"""What each server last said that it can do. It is kept in the home, so that a turn starts no server."""

import asyncio
import hashlib
import json
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import AwareDatetime, TypeAdapter

from app.base.errors import KithError
from app.base.home import write_private
from app.base.sections.tools import McpServer
from app.base.settings import MAX_ENTRIES
from app.conversation.mcp.standing import Shown, Standing

log = logging.getLogger(__name__)
FILE_NAME = "mcp-tools.json"
# Those of servers that were removed or edited stay a while, for the sake of Undo.
LISTINGS_KEPT = MAX_ENTRIES + 10
MAX_OFFERED = 100


@dataclass(frozen=True, slots=True)
class Listed:
    name: str
    """As its server calls it."""
    description: str
    parameters: dict[str, Any]
    destructive: bool


@dataclass(frozen=True, slots=True)
class Listing:
    at: AwareDatetime
    tools: tuple[Listed, ...] = ()
    error: str = ""
    """Why the latest attempt failed. The tools are then those from before it."""


def key_of(server: McpServer) -> str:
    """The same for as long as the settings lead to the same server."""
    way_in = [server.command, server.args, server.env, server.url, server.headers]
    return hashlib.sha256(json.dumps(way_in, sort_keys=True).encode()).hexdigest()[:32]


def offered(server: McpServer, listing: Listing) -> list[Listed]:
    return [each for each in listing.tools if not server.tools or each.name in server.tools][:MAX_OFFERED]


def standing_of(server: McpServer, listing: Listing | None) -> Standing:
    if listing is None:
        return Standing(server.name, server.enabled)
    chosen = {each.name for each in offered(server, listing)}
    tools = tuple(Shown(each.name, each.description, each.name in chosen) for each in listing.tools)
    unknown = sorted(set(server.tools) - {each.name for each in tools})
    error = listing.error or (f"It has no tool called {', '.join(unknown)}." if unknown else None)
    return Standing(server.name, server.enabled, tools, error, listing.at)


class Listings:
    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._known: dict[str, Listing] | None = None
        self._using_file = asyncio.Lock()

    async def of(self, server: McpServer) -> Listing | None:
        return (await self._loaded()).get(key_of(server))

    async def note(self, server: McpServer, listing: Listing) -> None:
        known = await self._loaded()
        known.pop(key_of(server), None)
        known[key_of(server)] = listing
        for key in list(known)[:-LISTINGS_KEPT]:
            del known[key]
        async with self._using_file:
            await asyncio.to_thread(self._write, dict(known))

    async def _loaded(self) -> dict[str, Listing]:
        if self._known is None:
            found = await asyncio.to_thread(self._read)
            self._known = found if self._known is None else self._known
        return self._known

    def _read(self) -> dict[str, Listing]:
        try:
            return TypeAdapter(dict[str, Listing]).validate_json(self._path.read_bytes())
        except (OSError, ValueError):
            return {}

    def _write(self, known: dict[str, Listing]) -> None:
        try:
            write_private(self._path, TypeAdapter(dict[str, Listing]).dump_json(known, ensure_ascii=True).decode())
        except KithError:
            log.warning("The MCP servers' tools could not be saved", exc_info=True)
