"""HTTP through the system's proxy. A password goes only to the server that it is for, and errors name only the host."""

import re
import zlib
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from email.message import Message
from http.client import HTTPException, HTTPResponse
from urllib import request as urllib
from urllib.parse import quote, urljoin, urlsplit

from app import VERSION
from app.base.errors import KithError
from app.base.network import ONLINE_REMEDY, RAISE_TIMEOUT, Deadline, is_loopback, plain_errors, tls_context, too_large
from app.base.text import MEGABYTE
from app.sources.address import Address
from app.sources.errors import Busy, NotACalendar, Refused

MAX_BYTES = 32 * MEGABYTE
MAX_REDIRECTS = 5
PART_BYTES = 2**16
Sink = Callable[[bytes], None] | None
"""Takes the body of a 200 part by part, in place of the response."""
_REDIRECTS = (301, 302, 303, 307, 308)
# iCloud keeps each account on a numbered server beside the one that is asked first.
_ICLOUD = re.compile(r"(?:[\w-]+\.)+icloud\.com(?:\.cn)?")


@dataclass(frozen=True, slots=True)
class Login:
    user: str
    password: str = field(repr=False)


@dataclass(frozen=True, slots=True, repr=False)
class Response:
    url: str
    status: int
    headers: Message
    body: bytes


def login_of(address: Address) -> Login | None:
    return Login(address.user, address.password) if address.user else None


def host_of(url: str) -> str:
    """Refuses an address that is not safe to send anything to."""
    try:
        parts = urlsplit(url)
        host, _ = parts.hostname, parts.port
    except ValueError:
        host = None
    if not host or parts.scheme not in ("http", "https"):
        raise KithError("That is not a web address.", "Give one that starts with https:// or webcal://.")
    if parts.scheme == "http" and not is_loopback(host):
        raise KithError(f"{host} would be read without encryption.", "Use its https:// address.")
    return host


def is_within(url: str, home: str) -> bool:
    """Whether what was meant for the server at `home` may go to `url`."""
    host, own = host_of(url), host_of(home)
    if is_loopback(host) or is_loopback(own):
        return urlsplit(url)[:2] == urlsplit(home)[:2]
    return host == own or host.endswith(f".{own}") or bool(_ICLOUD.fullmatch(host) and _ICLOUD.fullmatch(own))


class Server:
    def __init__(self, url: str, deadline: Deadline, login: Login | None = None) -> None:
        self.url = url
        self.host = host_of(url)
        self._deadline = deadline
        self._login = login

    def ask(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes | None = None, *, sink: Sink = None
    ) -> Response:
        """Follows redirects. Raises `Refused` if the login is."""
        for _ in range(MAX_REDIRECTS + 1):
            self._check(url)
            response = self._signed(method, url, headers, body, sink)
            if response.status not in _REDIRECTS or not response.headers["Location"]:
                return response
            url = urljoin(url, response.headers["Location"])
        raise KithError(f"{self.host} redirects in circles.", "Check the address.")

    def _check(self, url: str) -> None:
        host = host_of(url)
        if is_loopback(host) and not is_loopback(self.host):
            raise KithError(f"{self.host} pointed at this machine, which Kith does not follow.")
        if self._login and not is_within(url, self.url):
            remedy = "If you trust it with the password, give its address instead."
            raise KithError(f"{self.host} pointed at another server, {host}.", remedy)

    def _signed(self, method: str, url: str, headers: Mapping[str, str], body: bytes | None, sink: Sink) -> Response:
        if not (login := self._login):
            return exchange(method, url, headers, body, self._deadline, sink)
        basic = "Basic " + b64encode(f"{login.user}:{login.password}".encode()).decode()
        response = exchange(method, url, {**headers, "Authorization": basic}, body, self._deadline, sink)
        if response.status == 401 and (proof := _digest(method, response, login)):
            response = exchange(method, url, {**headers, "Authorization": proof}, body, self._deadline, sink)
        if response.status == 401:
            raise Refused(f"{self.host} refused the password of {login.user}.")
        return response


def exchange(
    method: str, url: str, headers: Mapping[str, str], body: bytes | None, deadline: Deadline, sink: Sink = None
) -> Response:
    """One request, which follows no redirect."""
    host = host_of(url)
    opener = urllib.OpenerDirector()
    opener.add_handler(urllib.ProxyHandler({} if is_loopback(host) else None))
    opener.add_handler(urllib.HTTPHandler())
    if urlsplit(url).scheme == "https":
        opener.add_handler(urllib.HTTPSHandler(context=tls_context()))
    usual = {"User-Agent": f"Kith/{VERSION}", "Accept-Encoding": "gzip"}
    request = urllib.Request(_spelled(url), body, {**usual, **headers}, method=method)
    try:
        with plain_errors(host, if_slow=RAISE_TIMEOUT), opener.open(request, timeout=deadline.patience()) as response:
            kept: list[bytes] = []
            for part in _parts(response, host, deadline):
                (sink if sink and response.status == 200 else kept.append)(part)
            return Response(url, response.status, response.headers, b"".join(kept))
    except (HTTPException, zlib.error, ValueError):
        raise KithError(f"The answer of {host} was cut off or garbled.", ONLINE_REMEDY) from None


def unexpected(response: Response) -> KithError:
    host, status = host_of(response.url), response.status
    if status in (429, 503):
        busy = Busy(f"{host} is busy ({status}).", "Kith will try again.")
        busy.seconds = int(asked) if re.fullmatch("[0-9]{1,9}", asked := response.headers.get("Retry-After", "")) else 1
        return busy
    if status >= 500 and status != 501:
        return KithError(f"{host} answered with the error {status}.", "Kith will try again.")
    if status in (401, 403):
        return NotACalendar(f"{host} does not allow access ({status}).", "Check the address, or give a user.")
    return NotACalendar(f"{host} has no calendar at that address ({status}).", "It may have been reset: copy it again.")


def _spelled(url: str) -> str:
    parts = urlsplit(url)
    safe = "%/:=&?~+!$,;'@()*[]"
    return parts._replace(path=quote(parts.path, safe), query=quote(parts.query, safe), fragment="").geturl()


def _parts(response: HTTPResponse, host: str, deadline: Deadline) -> Iterator[bytes]:
    if (response.length or 0) > MAX_BYTES:
        raise too_large(host, MAX_BYTES)
    packed = response.headers.get("Content-Encoding", "").lower() == "gzip"
    unpacker, size = zlib.decompressobj(zlib.MAX_WBITS | 16), 0
    while received := unpacker.unconsumed_tail or response.read1(PART_BYTES):
        deadline.left()
        part = unpacker.decompress(received, PART_BYTES) if packed else received
        if (size := size + len(part)) > MAX_BYTES:
            raise too_large(host, MAX_BYTES)
        yield part
    if response.length or (packed and size and not unpacker.eof):
        raise HTTPException


def _digest(method: str, response: Response, login: Login) -> str | None:
    """The answer to a Digest challenge, which Baïkal makes unless it is told otherwise."""
    offered = [each for each in response.headers.get_all("WWW-Authenticate", []) if each.lower().startswith("digest ")]
    if not offered:
        return None
    passwords = urllib.HTTPPasswordMgrWithDefaultRealm()
    passwords.add_password(None, url := _spelled(response.url), login.user, login.password)
    challenge = urllib.parse_keqv_list(list(filter(None, urllib.parse_http_list(offered[0].partition(" ")[2]))))
    proof = urllib.HTTPDigestAuthHandler(passwords).get_authorization(urllib.Request(url, method=method), challenge)
    return proof and f"Digest {proof}"
