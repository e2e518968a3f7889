"""The model's tools."""

import re
from collections.abc import Sequence
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator

from app.base.sections.section import Section
from app.base.validation import Whole

MAX_HOSTS = 50
MAX_SERVER_NAME = 40
SECRET_MARK = r"\{secret:([^{}]+)\}"
"""Stands for the secret of that name in an MCP server's arguments, address, variables and headers."""


def _web_address(text: str) -> str:
    if not (address := text.strip()):
        return ""
    try:
        parts = urlsplit(address)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or re.search(r"[\s\x00-\x1f]", re.sub(SECRET_MARK, "", address)):
        raise ValueError("Write an address that starts with https:// or http://.")
    if "@" in parts.netloc:
        raise ValueError("Leave the name and password out of the address: the settings are no place for them.")
    return address


def _host(text: str) -> str:
    """A whole address may be pasted, and its host and port are kept."""
    written = text.strip().lower().split("://")[-1].partition("/")[0]
    if written.count(":") > 1 and not written.startswith("["):
        written = f"[{written}]"
    found = re.fullmatch(r"(?:[\w.-]+|\[[0-9a-f:.]+\])(?::([0-9]{1,5}))?", written)
    if not found or not 0 < int(found[1] or 1) < 2**16:
        raise ValueError('Write a host, with or without a port, such as "wiki.lan" or "192.168.1.20:8123".')
    return written


def _server_name(text: str) -> str:
    if not re.fullmatch(r"\w[\w .@/-]*", name := text.strip()):
        raise ValueError('Use letters, digits and dashes, such as "notes".')
    return name


def named_once(servers: Sequence["McpServer"]) -> Sequence["McpServer"]:
    names = [server.name.lower() for server in servers]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f'Two servers are called "{twice[0]}". Give each a name of its own.')
    return servers


WebAddress = Annotated[str, Field(max_length=2000), AfterValidator(_web_address)]
Value = Annotated[str, Field(max_length=4000, pattern=r"^[^\x00]*$", coerce_numbers_to_str=True)]
Key = Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]{1,100}$")]


class Web(Section):
    searxng_url: WebAddress = Field(default="", description='Your SearXNG server; "" searches with ddgs.')
    allowed_hosts: tuple[Annotated[str, Field(max_length=300), AfterValidator(_host)], ...] = Field(
        default=(),
        max_length=MAX_HOSTS,
        description='Private hosts whose pages may be read, such as ["wiki.lan", "192.168.1.20:8123"].',
    )


class McpServer(Section):
    name: Annotated[str, Field(max_length=MAX_SERVER_NAME), AfterValidator(_server_name)] = Field(
        description="What its tools are called by."
    )
    command: Value = Field(default="", description="The program to start, for a server on this machine.")
    args: tuple[Value, ...] = Field(default=(), max_length=100, description="The program's arguments.")
    env: dict[Key, Value] = Field(
        default_factory=dict, max_length=100, description='Its variables, such as {TOKEN = "{secret:notes}"}.'
    )
    url: WebAddress = Field(default="", description="Its address, for a server that is reached over HTTP.")
    headers: dict[Key, Value] = Field(
        default_factory=dict,
        max_length=20,
        description='Sent to that address, such as {Authorization = "Bearer {secret:notes}"}.',
    )
    tools: tuple[Annotated[str, Field(max_length=200)], ...] = Field(
        default=(), max_length=200, description="The tools to offer the model; [] for all."
    )
    timeout_seconds: Whole = Field(default=60, ge=1, le=3600, description="How long one of its tools may take.")
    enabled: bool = Field(default=True, description="false keeps the entry and offers none of its tools.")

    @model_validator(mode="after")
    def _has_one_way_in(self) -> Self:
        if bool(self.command.strip()) == bool(self.url):
            raise ValueError('Give either a "command" or a "url".')
        return self
