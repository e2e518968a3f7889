"""`tools`: the MCP servers and what each can do."""

from argparse import Namespace
from collections.abc import Iterator

from app.base.text import counted, one_line
from app.cli.session import Json, Session

NONE = "No MCP server is set up. Add one in Settings, under Tools, or as [[mcp_servers]] in config.toml."
DESCRIPTION_WIDTH = 80


def list_(session: Session, given: Namespace) -> None:
    def in_words(servers: list[Json]) -> str:
        return "\n\n".join("\n".join(_lines(each)) for each in servers) or NONE

    session.show(session.call("tools", limit=given.limit), in_words)


def _lines(server: Json) -> Iterator[str]:
    if not server["enabled"]:
        yield f"{server['name']}: switched off"
        return
    yield f"{server['name']}: {server['error'] or counted(len(server['tools']), 'tool')}"
    names = [one_line(each["name"]) for each in server["tools"]]
    for name, tool in zip(names, server["tools"], strict=True):
        about = one_line(tool["description"], width=DESCRIPTION_WIDTH) if tool["offered"] else "(not offered)"
        yield f"  {name.ljust(max(map(len, names)))}  {about}".rstrip()
