"""A real MCP server, made with the SDK. Run as a program it speaks over stdio; `serving` offers it over HTTP.

As a program it writes its process id into the file that STARTS names, and offers one more tool if EXTRA names a file
that exists.
"""

import asyncio
import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

TOKEN = "tok-4f9a1c77e2b84d05a6c3"


def entry(starts, name="notes", **fields):
    """Its entry in the settings."""
    env = {"STARTS": str(starts), **fields.pop("env", {})}
    return {"name": name, "command": sys.executable, "args": ["-P", __file__], "env": env, **fields}


def build():
    from mcp.server.mcpserver import Image, MCPServer
    from mcp.server.mcpserver.exceptions import ToolError
    from mcp.types import ToolAnnotations

    server, notes = MCPServer("notes", log_level="CRITICAL"), []

    @server.tool()
    def add_note(title: str, stars: int = 0) -> str:
        """Adds a note."""
        notes.append(title)
        return f"Note {len(notes)}: {title}"

    @server.tool(annotations=ToolAnnotations(destructive_hint=True))
    def tidy() -> str:
        """Throws all notes away."""
        raise ToolError("The vault is locked.")

    @server.tool(structured_output=False)
    def picture():
        """Draws the notes."""
        return ["A chart", Image(data=b"\x89PNG", format="png")]

    @server.tool()
    def variable(name: str, times: int = 1) -> str:
        """Reads one of its variables."""
        return os.environ.get(name, "unset") * times

    @server.tool()
    async def wait() -> str:
        """Never ends."""
        await asyncio.Event().wait()

    @server.tool()
    def misbehave(how: str) -> str:
        """Crashes, makes noise, or leaves a child behind."""
        if how == "child":
            return str(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"]).pid)
        print("chatter\n" * 50_000 + f"Error: no room for {os.environ.get('TOKEN')}", file=sys.stderr, flush=True)
        if how == "crash":
            os._exit(3)
        return "done"

    if os.environ.get("EXTRA") and Path(os.environ["EXTRA"]).exists():
        server.tool(name="extra")(lambda: "more")
    return server


@contextmanager
def serving():
    """Gives its address. It wants `TOKEN`."""
    import uvicorn

    app = build().streamable_http_app()

    async def guarded(scope, receive, send):
        if scope["type"] == "http" and dict(scope["headers"]).get(b"authorization") != f"Bearer {TOKEN}".encode():
            await send({"type": "http.response.start", "status": 401})
            await send({"type": "http.response.body"})
        else:
            await app(scope, receive, send)

    with socket.create_server(("127.0.0.1", 0)) as listening:
        server = uvicorn.Server(uvicorn.Config(guarded, log_config=None, ws="none", timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=[[listening]], daemon=True)
        address = f"http://127.0.0.1:{listening.getsockname()[1]}/mcp"
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()


if __name__ == "__main__":
    with Path(os.environ["STARTS"]).open("a") as file:
        print(os.getpid(), file=file)
    print("A banner where only JSON belongs: private words", flush=True)
    build().run()
