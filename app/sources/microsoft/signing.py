"""Signing in with a device code, and staying signed in. msal is heavy, so these run in a child process."""

import asyncio
import json
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode, urlsplit

from app.base.errors import KithError
from app.base.network import SILENT_SECONDS, Deadline
from app.base.text import one_line
from app.sources.errors import Refused
from app.sources.microsoft import vault
from app.sources.web import exchange, host_of

PERMISSIONS = {"calendar": "Calendars.Read", "mailbox": "Mail.ReadBasic"}
"""The second gives no access to the body of a mail."""
SAVED_EVERY_SECONDS = 86400
SIGN_IN_REMEDY = "Sign in: in Settings, under Accounts, or with `kith sources sign-in`."
_APP_REMEDY = "Check the client id, and that the app allows public client flows."
_PASSING = ("temporarily_unavailable", "server_error")


@dataclass(frozen=True, slots=True)
class App:
    """The user's own app registration, and what is asked of it."""

    client_id: str
    authority: str
    scopes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Code:
    code: str
    page: str
    """Where the user enters it."""
    flow: dict[str, Any] = field(repr=False)


@dataclass(frozen=True, slots=True, repr=False)
class Granted:
    token: str
    seconds: int
    cache: str
    user: str


def begin(app: App) -> Code:
    with _client(app) as (client, _):
        flow = client.initiate_device_flow(list(app.scopes))
    if "user_code" not in flow:
        raise KithError(f"Microsoft gave no code: {_why(flow)}.", _APP_REMEDY)
    host_of(flow["verification_uri"])
    return Code(one_line(flow["user_code"], width=40), one_line(flow["verification_uri"]), flow)


def finish(app: App, code: Code) -> Granted:
    """Waits for the user."""
    with _client(app) as (client, cache):
        answer = client.acquire_token_by_device_flow(code.flow)
    match answer.get("error"):
        case None:
            return _granted(answer, cache)
        case "authorization_pending" | "expired_token" | "code_expired":
            raise KithError("The code has run out.", "Sign in again, for a new one.")
        case "authorization_declined" | "access_denied":
            raise KithError("The sign-in was declined.")
    raise KithError(f"Microsoft refused the sign-in: {_why(answer)}.", _APP_REMEDY)


def renew(app: App, name: str) -> Granted:
    if not (stored := asyncio.run(vault.load(name))):
        raise Refused("It is not signed in to Microsoft.", SIGN_IN_REMEDY)
    with _client(app, stored) as (client, cache):
        accounts = client.get_accounts()
        answer = client.acquire_token_silent_with_error(list(app.scopes), accounts[0]) if accounts else None
    if answer and answer.get("error") in _PASSING:
        raise KithError("Microsoft cannot sign anyone in just now.", "Kith will try again.")
    if not answer or "access_token" not in answer:
        raise Refused("The sign-in to Microsoft has run out or was withdrawn.", SIGN_IN_REMEDY)
    granted = _granted(answer, cache)
    # The stored refresh token stays good for months, so the keyring need not take every new one.
    with suppress(KithError):
        if time.time() - _written_at(stored) > SAVED_EVERY_SECONDS:
            asyncio.run(vault.save(name, granted.cache))
    return granted


def _written_at(cache: str) -> int:
    tokens = json.loads(cache).get("RefreshToken", {}).values()
    return min((int(each.get("last_modification_time", 0)) for each in tokens), default=0)


@dataclass(frozen=True, slots=True, repr=False)
class _Answer:
    status_code: int
    text: str
    headers: dict[str, str]

    def raise_for_status(self) -> None:
        """msal calls this for an answer that it cannot use, and 5xx has been dealt with."""
        if self.status_code >= 400:
            raise ValueError


class _Wire:
    """msal's way out. It has the system's proxy and certificates, and reaches the authority and nothing else."""

    def __init__(self, authority: str) -> None:
        self._authority = urlsplit(authority)

    def get(self, url: str, params: Any = None, headers: Mapping[str, str] | None = None, **_: Any) -> _Answer:
        return self._send("GET", url, params, headers or {}, None)

    def post(self, url: str, params: Any = None, data: Any = None, headers: Any = None, **_: Any) -> _Answer:
        form = urlencode({name: value for name, value in (data or {}).items() if value is not None}).encode()
        return self._send("POST", url, params, headers or {}, form)

    def close(self) -> None:
        """No connection is kept."""

    def _send(self, method: str, url: str, params: Any, headers: Mapping[str, str], body: bytes | None) -> _Answer:
        if urlsplit(url)[:2] != self._authority[:2]:
            raise KithError(f"{self._authority.hostname} pointed at another server, {host_of(url)}.")
        url += f"{'&' if '?' in url else '?'}{urlencode(params)}" if params else ""
        # msal adds a record of its earlier calls, and what this machine is.
        needed = {name: value for name, value in headers.items() if value and not name.lower().startswith("x-")}
        response = exchange(method, url, needed, body, Deadline(3 * SILENT_SECONDS))
        if response.status == 429 or response.status >= 500:
            raise KithError("Microsoft cannot sign anyone in just now.", "Try again later.")
        return _Answer(response.status, response.body.decode(errors="replace"), dict(response.headers.items()))


@contextmanager
def _client(app: App, stored: str | None = None) -> Iterator[tuple[Any, Any]]:
    import msal

    if not app.client_id:
        raise Refused("It has no client id.", "Give the id of your app registration as client_id.")
    cache = msal.SerializableTokenCache()
    cache.deserialize(stored)
    options = {"token_cache": cache, "http_client": _Wire(app.authority), "instance_discovery": False}
    try:
        yield msal.PublicClientApplication(app.client_id, authority=app.authority, **options), cache
    except (ValueError, KeyError, msal.exceptions.MsalError):
        raise KithError("Microsoft's sign-in gave no usable answer.", "Check the tenant, or the authority.") from None


def _granted(answer: dict[str, Any], cache: Any) -> Granted:
    user = next((each.get("username") for each in cache.search("Account")), None) or "your account"
    return Granted(answer["access_token"], int(answer.get("expires_in", 0)), cache.serialize(), one_line(user))


def _why(answer: dict[str, Any]) -> str:
    described = re.split(r"[\r\n]| Trace ID", str(answer.get("error_description") or answer.get("error")))[0]
    return one_line(described, width=200).rstrip(".")
