"""The tokens of MCP servers. The settings hold only a mark with each one's name."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import count

from app.base import keychain
from app.base.errors import KithError
from app.base.sections.tools import SECRET_MARK, McpServer
from app.base.text import quoted
from app.base.validation import BadField

_LABEL = re.compile(r"(?:token|secret|key|password|passwd|pass|pwd|auth|authorization|credentials?|cookie|pat|dsn)$")
_NO_SECRET = re.compile(r"true|false|[01]|(?:~|\.{0,2})/[\w./ -]*|[a-z]:[\\/].*|\$\{\w+\}", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"<[\w .-]+>|\$\{[\w:-]+\}|(?<![a-z0-9])your[_ -][\w -]*(?:key|token|secret|password)", re.IGNORECASE
)
_SCHEME = r"(?:(?:bearer|basic|token) +)?"
_PASSWORD = re.compile(r"://[^/:@\s]*:(?P<value>[^/\s]+)@")
_PAIRS = (
    re.compile(rf"^(?P<label>[\w-]+)(?:=|:(?!//) *){_SCHEME}(?P<value>.+)", re.IGNORECASE),
    re.compile(r"[?&;](?P<label>[\w-]+)=(?P<value>[^&;#\s]+)"),
    re.compile(rf'"(?P<label>[\w-]+)" *: *"{_SCHEME}(?P<value>[^"]+)"', re.IGNORECASE),
)
_RANDOM = re.compile(
    r"(?<![\w.@-])(?<!sha256:)(?P<value>(?=[\w.-]*?(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20})[\w.-]+)", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Sifted:
    server: McpServer
    secrets: dict[str, str] = field(repr=False)
    """By name. They are yet to be put in the keyring."""


def secret_names(server: McpServer) -> list[str]:
    return [name for _, text in _texts(server) for name in re.findall(SECRET_MARK, text)]


def _texts(server: McpServer) -> list[tuple[str, str]]:
    """Those that may hold a secret, each with its field."""
    fields = {"args": server.args, "env": server.env.values(), "url": [server.url], "headers": server.headers.values()}
    return [(name, text) for name, texts in fields.items() for text in texts]


async def secrets_for(server: McpServer, given: Mapping[str, str]) -> dict[str, str]:
    found = {}
    for name in secret_names(server):
        if not (value := given.get(name) or await keychain.secret(keychain.secret_name(name))):
            raise KithError(f"There is no secret called {quoted(name)}.", f"Save it with `kith secret set {name}`.")
        found[name] = value
    return found


def sifted(server: McpServer, *, taken: Collection[str] = ()) -> Sifted:
    """With a mark in place of whatever looks like a token, by its label or its form. No name is one of `taken`."""
    for place, text in _texts(server):
        # Some programs fill in ${NAME} from their own variables.
        if (found := _PLACEHOLDER.search(text)) and found[0][2:-1] not in server.env:
            raise BadField({(place,): f"Put your own value in place of {quoted(found[0])}."})
    sieve = _Sieve(server, taken)
    flags = ["", *(each if re.fullmatch(r"--?[\w-]+", each) else "" for each in server.args)]
    marked = {
        "args": tuple(sieve.marked(flag, each) for flag, each in zip(flags, server.args, strict=False)),
        "env": {name: sieve.marked(name, value) for name, value in server.env.items()},
        "url": sieve.marked("", server.url),
        "headers": {name: sieve.marked(name, value) for name, value in server.headers.items()},
    }
    return Sifted(server.model_copy(update=marked), sieve.secrets)


class _Sieve:
    def __init__(self, server: McpServer, taken: Collection[str]) -> None:
        self._server, self._taken = server, {*taken, *secret_names(server)}
        self.secrets: dict[str, str] = {}

    def marked(self, label: str, text: str) -> str:
        if _LABEL.search(label.lower()) and not (label.startswith("-") and text.startswith("--")):
            return self._replaced(re.compile(rf"^{_SCHEME}(?P<value>.+)", re.IGNORECASE | re.DOTALL), label, text)
        for pattern in (*_PAIRS, _PASSWORD):
            text = self._replaced(pattern, label or "password", text)
        is_path = _NO_SECRET.fullmatch(text)
        return text if is_path or re.search(SECRET_MARK, text) else self._replaced(_RANDOM, label or "token", text)

    def _replaced(self, pattern: re.Pattern[str], label: str, text: str) -> str:
        def replace(found: re.Match[str]) -> str:
            own, value = found.groupdict().get("label"), found["value"]
            if (own and not _LABEL.search(own.lower())) or _NO_SECRET.fullmatch(value) or re.search(SECRET_MARK, value):
                return found[0]
            mark = f"{{secret:{self._kept(own or label, keychain.as_pasted(value))}}}"
            return text[found.start() : found.start("value")] + mark + text[found.end("value") : found.end()]

        return pattern.sub(replace, text)

    def _kept(self, label: str, value: str) -> str:
        stem = re.sub("[^a-z0-9]+", "-", f"mcp {self._server.name} {label}".lower())[: keychain.MAX_NAME - 4]
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        name = next(each for each in names if each not in self._taken and each not in self.secrets)
        self.secrets[name] = value
        return name
