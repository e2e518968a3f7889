"""A server as people have it to hand: the JSON from its README, a command line, or an address."""

import json
import re
import shlex
import sys
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from app.base.errors import BadInput
from app.base.sections.tools import MAX_SERVER_NAME, McpServer
from app.base.settings import MAX_ENTRIES
from app.base.text import pasting_remedy, quoted
from app.base.validation import BadField, field_errors

MAX_SNIPPET = 100_000
_STRING = r'("(?:[^"\\\n]|\\.)*")'
_WRAPPERS = ("mcp", "mcpservers", "mcp_servers", "servers", "context_servers")
_ADDRESSES = ("url", "serverurl", "httpurl")
_RUNNERS = {"npx", "uvx", "bunx", "uv", "pipx", "docker", "run", "node", "python", "python3", "cmd", "c"}
_FILLER = {"mcp", "server", "servers", "main", "index", "api", "www"}


def is_snippet(text: str) -> bool:
    """A command may have JSON among its arguments."""
    opens_as_command = re.match(r'\s*(?:[\w~.]|/\w)[^\s"]* ', text)
    return not opens_as_command and bool(re.search(r"""["\u201d]\s*:\s*[{\["\u201c]""", text))


def servers_in(snippet: str) -> list[McpServer]:
    """Reads the settings of Claude, Cursor, VS Code and their like, whole or in part, comments and all."""
    if len(snippet) > MAX_SNIPPET:
        raise BadInput(f"The snippet is longer than the limit of {MAX_SNIPPET:,} characters.")
    found = _json(snippet)
    while inner := [each for key, each in found.items() if key.lower() in _WRAPPERS and _holds_servers(each)]:
        found = inner[0]
    entries = {"": found} if _is_server(found) else {name: each for name, each in found.items() if _is_server(each)}
    if not entries:
        raise BadInput("The snippet names no server.", 'Each needs a "command" or a "url".')
    if len(entries) > MAX_ENTRIES:
        raise BadInput(f"The snippet has more than the limit of {MAX_ENTRIES} servers.")
    return [_server(name, {key.lower(): each for key, each in entry.items()}) for name, entry in entries.items()]


def _json(snippet: str) -> dict[str, Any]:
    text = re.sub(r"(?m)^[^\S\n]*```.*$", "", re.sub("[\ufeff\u200b\x1a]", "", snippet)).replace("\u00a0", " ")
    if '"' not in text:
        text = re.sub("[\u201c\u201d]", '"', text)
    for noise in (r"(?://|#)[^\n]*|/\*[\s\S]*?\*/|\.\.\.,?", r",(?=\s*(?:[}\]]|\Z))"):
        text = re.sub(f"{_STRING}|{noise}", lambda found: found[1] or "\n" * found[0].count("\n"), text)
    try:
        # Only the entry may have been copied, without the braces around it.
        found = json.loads(f"{{{text}}}" if text.lstrip().startswith('"') else text)
    except json.JSONDecodeError as error:
        remedy = pasting_remedy(text.split("\n")[error.lineno - 1]) or "Copy all of it again."
        raise BadInput(f"The snippet has a mistake in line {error.lineno}: {error.msg}.", remedy) from None
    except (RecursionError, ValueError):
        raise BadInput("The snippet cannot be read as JSON.") from None
    return found if isinstance(found, dict) else {}


def _holds_servers(value: object) -> bool:
    return isinstance(value, dict) and not _is_server(value)


def _is_server(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    return any(key.lower() in ("command", *_ADDRESSES) and isinstance(each, str | list) for key, each in value.items())


def _server(name: str, entry: Mapping[str, Any]) -> McpServer:
    command, args = entry.get("command") or "", entry.get("args") or []
    if isinstance(command, str) and not args and re.match(r"\w+ ", command):
        command = _words(command)
    if isinstance(command, list) and isinstance(args, list):
        command, *args = *command, *args
    fields = {
        "command": command,
        "args": args,
        "env": _as_text(entry.get("env") or entry.get("environment") or {}),
        "url": next((entry[key] for key in _ADDRESSES if entry.get(key)), ""),
        "headers": _as_text(entry.get("headers") or {}),
        "enabled": entry.get("disabled") is not True and entry.get("enabled") is not False,
    }
    try:
        return _checked(re.sub(r"[^\w.@/-]+", " ", name).strip(" .@/-")[-MAX_SERVER_NAME:], fields)
    except BadField as error:
        raise BadInput(f"The server {quoted(name)} cannot be used. {error}") from None


def _as_text(values: Any) -> Any:
    if not isinstance(values, dict):
        return values
    return {name: each if isinstance(each, str) else json.dumps(each) for name, each in values.items()}


def typed_server(name: str, way_in: str, extras: str, **others: object) -> McpServer:
    """`way_in` is a command line or an address. `extras` has a variable or a header on each line."""
    pairs = {}
    for line in filter(None, map(str.strip, extras.splitlines())):
        if not (found := re.fullmatch(r"""(?:export +)?([\w.-]+)\s*[=:]\s*(["']?)(.*)\2""", line)):
            raise BadField({("env",): "Write a name and a value on each line, such as LEVEL=debug."})
        pairs[found[1]] = found[3]
    if is_address(way_in):
        return _checked(name, {"url": way_in, "headers": pairs, **others})
    words = _words(way_in)
    while words and (found := re.fullmatch(r"(\w+)=(.*)", words[0])):
        pairs[found[1]], words = found[2], words[1:]
    if not words:
        raise BadField({("command",): "Type the command that starts the server, or its address."})
    return _checked(name, {"command": words[0], "args": words[1:], "env": pairs, **others})


def is_address(way_in: str) -> bool:
    return bool(re.match(r"\s*\w+://", way_in))


def as_typed(server: McpServer) -> tuple[str, str]:
    """The `way_in` and `extras` that give this server."""
    if server.url:
        return server.url, "\n".join(f"{name}: {value}" for name, value in server.headers.items())
    return shlex.join([server.command, *server.args]), "\n".join(f"{name}={each}" for name, each in server.env.items())


def _words(line: str) -> list[str]:
    reader = shlex.shlex(line.replace("\\\n", " "), posix=True)
    reader.whitespace_split, reader.commenters = True, ""
    reader.escape = "" if sys.platform == "win32" else "\\"
    try:
        return list(reader)
    except ValueError:
        raise BadField({("command",): "A quotation mark in the command is never closed."}) from None


def _checked(name: str, fields: Mapping[str, object]) -> McpServer:
    try:
        server = McpServer.model_validate({"name": name.strip() or "server", **fields})
    except ValidationError as error:
        raise BadField(field_errors(error)) from None
    return server if name.strip() else server.model_copy(update={"name": _suggested_name(server)})


def _suggested_name(server: McpServer) -> str:
    """The word that tells it apart, such as "filesystem" in server-filesystem."""
    places = [server.url.split("/")[2]] if server.url else [server.command, *server.args]
    for place in (each for each in places if not each.startswith("-")):
        last = re.split(r"[/\\]", place)[-1].lower().partition("@")[0]
        word = next((each for each in re.findall("[a-z][a-z0-9]*", last) if each not in _FILLER), "")
        if word and word not in _RUNNERS:
            return word[:MAX_SERVER_NAME]
    return "server"
