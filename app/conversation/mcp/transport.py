"""The way to one server: a program that is started, or an address."""

import asyncio
import os
import re
import shutil
import sys
import threading
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from typing import Any

import httpx2
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

from app.base.errors import KithError
from app.base.sections.tools import SECRET_MARK, McpServer
from app.base.text import one_line, quoted

LAST_WORDS_BYTES = 16_000
LAST_WORDS_WIDTH = 300
SHORTEST_HIDDEN = 6
"""A shorter secret turns up in ordinary text by chance."""
# The SDK passes on little more than PATH and HOME.
_INHERITED = re.compile(
    r"LANG|LC_\w+|TZ|TMPDIR|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_\w+|(?i:(?:https?|no)_proxy)"
    r"|SSL_CERT_(?:FILE|DIR)|NODE_EXTRA_CA_CERTS"
)
# The SDK ends a server's own children only if the server refuses to exit. This ends them whenever it exits.
_TIDILY = ("/bin/sh", "-c", '"$@"; kill -s KILL -- -$$', "sh")


class Transport:
    def __init__(self, server: McpServer, secrets: Mapping[str, str]) -> None:
        self._server, self._secrets = server, secrets
        self._errors = b""
        self._listener: threading.Thread | None = None
        self.status = 0
        """Of the latest HTTP answer."""

    def open(self) -> AbstractAsyncContextManager[Any]:
        return self._reached() if self._server.url else self._started()

    def without_secrets(self, text: str) -> str:
        for name, value in sorted(self._secrets.items(), key=lambda each: -len(each[1])):
            if len(value) >= SHORTEST_HIDDEN:
                text = text.replace(value, f"{{secret:{name}}}")
        return text

    async def last_words(self) -> str:
        """The line of its standard error that is likeliest to name the cause."""
        if self._listener:
            await asyncio.to_thread(self._listener.join, 0.5)
        lines = self.without_secrets(self._errors.decode(errors="replace")).strip().splitlines()[-20:]
        telling = [line for line in lines if re.search(r"(?i)(?:error|fatal|exception)\b", line) and line[0] != " "]
        return one_line("".join((telling or lines)[-1:]), width=LAST_WORDS_WIDTH)

    def _filled(self, text: str) -> str:
        return re.sub(SECRET_MARK, lambda found: self._secrets[found[1]], text)

    @asynccontextmanager
    async def _started(self) -> AsyncIterator[Any]:
        parameters = await asyncio.to_thread(self._parameters)
        reading, writing = os.pipe()
        self._listener = threading.Thread(target=self._listen, args=[reading], name="mcp errors", daemon=True)
        self._listener.start()
        with os.fdopen(writing, "w") as errors:
            async with stdio_client(parameters, errors) as streams:
                errors.close()
                yield streams

    def _parameters(self) -> StdioServerParameters:
        server = self._server
        env = {name: value for name, value in os.environ.items() if _INHERITED.fullmatch(name)}
        env |= {name: _from_home(self._filled(value)) for name, value in server.env.items()}
        named = _from_home(server.command.strip())
        program = shutil.which(Path.home() / named if Path(named).name != named else named, path=env.get("PATH"))
        if not program:
            spaced = 'Its arguments belong in "args".' if " " in named else "Install it, or give its whole path."
            raise KithError(f"There is no program {quoted(server.command)}.", spaced)
        words = [str(program), *(_from_home(self._filled(each)) for each in server.args)]
        command, *args = words if sys.platform == "win32" else [*_TIDILY, *words]
        return StdioServerParameters(command=command, args=args, env=env, cwd=Path.home())

    def _listen(self, pipe: int) -> None:
        """A server that logs much would hang on a pipe that nobody empties."""
        with os.fdopen(pipe, "rb", buffering=0) as errors:
            while piece := errors.read(2**16):
                self._errors = (self._errors + piece)[-LAST_WORDS_BYTES:]

    @asynccontextmanager
    async def _reached(self) -> AsyncIterator[Any]:
        url = self._filled(self._server.url)
        # Building one loads the certificates.
        http = await asyncio.to_thread(
            httpx2.AsyncClient,
            headers={name: self._filled(value) for name, value in self._server.headers.items()},
            timeout=None,
            trust_env=httpx2.URL(url).host not in ("localhost", "127.0.0.1", "::1"),
            event_hooks={"response": [self._note]},
        )
        async with http, streamable_http_client(url, http_client=http, keep_open_on_network_error=True) as streams:
            yield streams

    async def _note(self, response: httpx2.Response) -> None:
        """The SDK reports every refusal in the same words."""
        if response.request.method == "POST":
            self.status = response.status_code


def _from_home(text: str) -> str:
    """As a shell would have."""
    return str(Path.home()) + text[1:] if text == "~" or text.startswith("~/") else text
