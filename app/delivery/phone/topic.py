"""The address of a topic on an ntfy server, and one request to it. Errors name only the host."""

import json
import re
import secrets
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from http.client import HTTPException
from ipaddress import ip_address
from typing import Any, NamedTuple
from urllib import request as urllib
from urllib.parse import quote, unquote, urlsplit

from app import VERSION
from app.base.errors import BadInput
from app.base.network import SILENT_SECONDS, in_words, tls_context

PUBLIC_SERVER = "https://ntfy.sh"
MAX_ANSWER_BYTES = 2**16
_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"
_HOME_NAMES = (".local", ".lan", ".home.arpa", ".internal", ".ts.net")


class Answer(NamedTuple):
    status: int
    retry_after: str
    said: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Topic:
    host: str
    server: str = field(repr=False)
    name: str = field(repr=False)
    authorization: str = field(repr=False)

    def ask(self, method: str, path: str = "", body: Mapping[str, object] | None = None) -> Answer:
        """It blocks. It follows no redirect, which could take the token elsewhere."""
        opener = urllib.OpenerDirector()
        opener.add_handler(urllib.ProxyHandler({} if _is_at_home(self.host) else None))
        secure = self.server.startswith("https:")
        opener.add_handler(urllib.HTTPSHandler(context=tls_context()) if secure else urllib.HTTPHandler())
        signed = {"Authorization": self.authorization} if self.authorization else {}
        headers = {"User-Agent": f"Kith/{VERSION}", "Content-Type": "application/json", **signed}
        sent = json.dumps(body, ensure_ascii=False).encode(errors="replace") if body else None
        try:
            request = urllib.Request(f"{self.server}/{path}", sent, headers, method=method)
            with opener.open(request, timeout=SILENT_SECONDS) as response:
                said = _object_in(response.read(MAX_ANSWER_BYTES))
                return Answer(response.status, response.headers.get("Retry-After", ""), said)
        except (OSError, HTTPException, ValueError) as error:
            raise in_words(error, self.host) from None


def new_topic() -> str:
    """On a public server, the name is all that keeps others from reading it. It is typed into a phone."""
    return "-".join(["kith", *("".join(secrets.choice(_UNMISTAKABLE) for _ in range(4)) for _ in range(4))])


def address_of(server: str, topic: str, token: str = "") -> str:
    """`token` may also be "user:password"."""
    scheme, _, rest = _with_scheme(server).rstrip("/").partition("://")
    login = f"{quote(token.strip(), ':')}@" if token.strip() else ""
    return f"{scheme}://{login}{rest}/{topic.strip()}"


def topic_at(address: str) -> Topic:
    try:
        parts = urlsplit(_with_scheme(address))
        host, _ = parts.hostname, parts.port
    except ValueError:
        host = None
    example = "Give one such as https://ntfy.sh/TOPIC, or https://TOKEN@ntfy.example.org/TOPIC."
    if not host or parts.scheme not in ("http", "https") or not re.fullmatch(r"[\w.:-]+", host):
        raise BadInput("That is not the address of an ntfy topic.", example)
    folder, _, name = parts.path.rstrip("/").rpartition("/")
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
        raise BadInput("The address must end in a topic of up to 64 letters, digits and dashes.", example)
    if parts.scheme == "http" and not _is_at_home(host):
        raise BadInput(f"Messages to {host} would not be encrypted.", "Use its https:// address.")
    server = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{quote(folder, '/%')}"
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    # ntfy takes a token as the password of nobody.
    login = f"{user}:{password}" if password else f":{user}"
    return Topic(host, server, name, f"Basic {b64encode(login.encode()).decode()}" if user or password else "")


def _with_scheme(address: str) -> str:
    return address.strip() if "://" in address else f"https://{address.strip()}"


def _is_at_home(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_HOME_NAMES)


def _object_in(body: bytes) -> dict[str, Any]:
    try:
        return said if isinstance(said := json.loads(body), dict) else {}
    except (ValueError, RecursionError):
        return {}
