"""What went wrong on the wire, whether it is worth another try, and how to tell the user."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Literal

from app.base.text import one_line
from app.llm.errors import BadKey, ModelError, Outage, TooLong
from app.llm.route import WHERE, Server

SHOWN_WIDTH = 240
_STATUS_OF_KIND = {"overloaded_error": 529, "rate_limit_error": 429, "invalid_request_error": 400}
_TOO_LONG = re.compile(
    r"prompt is too long|context[ _](length|size|window|limit)|maximum (model )?length|too many tokens|too_large"
)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance|billing_error|usage limits")


class Fault(Exception):
    wait: float | None = None
    """How long the server has asked to be left alone, in seconds."""

    @property
    def passing(self) -> bool:
        raise NotImplementedError

    def explained(self, server: Server, model: str, key: str | None) -> ModelError:
        raise NotImplementedError


class Unreachable(Fault):
    def __init__(self, cause: Literal["connection", "certificate", "silence", "cut", "nonsense"]) -> None:
        self.cause = cause

    @property
    def passing(self) -> bool:
        return self.cause in ("connection", "cut")

    def explained(self, server: Server, model: str, key: str | None) -> ModelError:
        match self.cause:
            case "connection" if server.nearby:
                return Outage(f"Nothing answers at {server.name}.", "Start the model's server, or check its address.")
            case "connection":
                return Outage(f"{server.name} cannot be reached.", "Check the network and the address.")
            case "certificate":
                remedy = "Check the clock and the network, or add its authority to the system's certificates."
                return Outage(f"The certificate of {server.name} is not trusted.", remedy)
            case "silence":
                return Outage(f"{server.name} took too long to answer.", "Try again later.")
            case "cut":
                return Outage(f"{server.name} broke off before the answer was complete.", "Try again.")
        return Outage(f"{server.name} did not answer as a model's server does.", f"Check its address {WHERE}.")


class Refused(Fault):
    def __init__(self, status: int, message: str, kind: str = "", wait: float | None = None) -> None:
        self.status, self.message, self.wait = status, message, wait
        self._about = f"{kind} {message}".lower()

    @classmethod
    def of(cls, status: int, body: object, headers: Mapping[str, str]) -> "Refused":
        return cls(status, *_message_and_kind(body), _asked_wait(headers))

    @classmethod
    def within_stream(cls, event: Mapping[str, object]) -> "Refused":
        message, kind = _message_and_kind(event)
        code = error.get("code") if isinstance(error := event["error"], dict) else None
        named = next((status for name, status in _STATUS_OF_KIND.items() if name in kind), 500)
        return cls(code if isinstance(code, int) and 400 <= code < 600 else named, message, kind)

    def mentions(self, pattern: str | re.Pattern[str]) -> bool:
        return re.search(pattern, self._about) is not None

    @property
    def loading(self) -> bool:
        return self.status == 503 and self.mentions(r"\bloading\b")

    @property
    def too_long(self) -> bool:
        return self.status == 413 or (self.status != 429 and self.mentions(_TOO_LONG))

    @property
    def bad_key(self) -> bool:
        return self.status == 401 or (self.status in (400, 403) and self.mentions(r"api.?key|authenticat"))

    @property
    def passing(self) -> bool:
        return (self.status in (408, 409, 429) or self.status >= 500) and not (
            self.too_long or self.mentions(_NO_CREDIT)
        )

    def explained(self, server: Server, model: str, key: str | None) -> ModelError:
        name = server.name
        said = "" if self.message.lstrip().startswith("<") else self.message.replace(key or "\0", "(the key)")
        said = f" It said: “{one_line(said, width=SHOWN_WIDTH)}”" if said.strip() else ""
        if self.bad_key:
            return key_error(server, refused=bool(key))
        if self.too_long:
            return TooLong(
                f"That is more text than {model or name} can hold.", "Shorten it, or start a new conversation."
            )
        if self.status == 402 or self.mentions(_NO_CREDIT):
            return ModelError(f"The account at {name} has no credit left.{said}", "Add some there.")
        if self.status == 429:
            return Outage(f"{name} is limiting how often it may be asked.", "Try again in a while.")
        if self.loading:
            return Outage(f"{name} is still loading its model.", "Try again in a while.")
        if self.passing:
            state = "is overloaded" if self.status in (503, 529) else f"has a fault (error {self.status})"
            return Outage(f"{name} {state}.{said}", "Try again later.")
        if self.status == 404 and model and self.mentions("model"):
            return ModelError(f"{name} has no model called {model}.", f"Choose another {WHERE}.")
        if self.status in (404, 405) or self.status < 400:
            return ModelError(f"There is no model's server at {server.url}.", f"Check the address {WHERE}.")
        return ModelError(f"{name} refused the request (error {self.status}).{said}", f"Check the model {WHERE}.")


def key_error(server: Server, *, refused: bool) -> BadKey:
    remedy = (
        f"Enter {'another' if refused else 'it'} under Settings, Models, or run `kith secret set {server.key_name}`."
    )
    return BadKey(f"{server.name} refused the key." if refused else f"{server.name} needs a key.", remedy)


def _message_and_kind(body: object) -> tuple[str, str]:
    if isinstance(body, list) and body:
        body = body[0]
    if isinstance(body, dict):
        body = body.get("error") or body
    if not isinstance(body, dict):
        return str(body or "")[:2000], ""
    kind = " ".join(str(body[key]) for key in ("type", "code", "param") if body.get(key))
    return str(body.get("message") or body.get("detail") or "")[:2000], kind


def _asked_wait(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return max(0.0, float(headers[name]) * unit)
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
