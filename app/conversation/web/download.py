"""One GET, with limits on its time, size and redirects, which connects only to addresses that were checked."""

import asyncio
import socket
from collections.abc import Callable, Collection
from dataclasses import dataclass
from http import HTTPStatus
from urllib.request import getproxies, proxy_bypass

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from app import VERSION
from app.base.errors import BadInput, KithError
from app.base.network import tls_context
from app.base.text import MEGABYTE, quoted
from app.conversation.web.address import Ip, checked_ips, is_public, web_address

SECONDS = 20
MAX_BYTES = 5 * MEGABYTE
MAX_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_HEADERS = {
    "User-Agent": f"Mozilla/5.0 (compatible; Kith/{VERSION})",
    "Accept": "text/html,application/xhtml+xml,text/plain;q=0.9,application/json;q=0.9,*/*;q=0.5",
}


@dataclass(frozen=True, slots=True)
class Download:
    url: URL
    """After the redirects."""
    kind: str
    """The media type, or "" if the server named none."""
    charset: str
    body: bytes
    cut: bool


class Refused(KithError):
    """The server answered, with an error."""

    def __init__(self, url: URL, status: int) -> None:
        # The server's own phrase could say anything.
        phrase = next((f" {each.phrase}" for each in HTTPStatus if each == status), "")
        super().__init__(f"{url.raw_authority} answered {status}{phrase}.")
        self.status = status


class _Pinned(AbstractResolver):
    def __init__(self, ips: list[Ip]) -> None:
        self._ips = ips

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_INET) -> list[ResolveResult]:
        families = {4: socket.AF_INET, 6: socket.AF_INET6}
        return [
            ResolveResult(
                hostname=host,
                host=str(ip),
                port=port,
                family=families[ip.version],
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for ip in self._ips
        ]

    async def close(self) -> None:
        pass


async def download(url: URL, allowed: Collection[str], *, wanted: Callable[[str], bool]) -> Download:
    """`allowed` are private hosts. A media type that is not `wanted` is refused before its body is read."""
    try:
        async with asyncio.timeout(SECONDS):
            for _ in range(MAX_REDIRECTS + 1):
                ips = await checked_ips(url, allowed)
                if isinstance(answer := await _get(url, ips, wanted), Download):
                    return answer
                # A stranger's page must not steer Kith to the user's own servers.
                url, allowed = answer, () if all(map(is_public, ips)) else allowed
    except TimeoutError:
        raise KithError(f"{url.raw_authority} did not finish answering in {SECONDS} seconds.") from None
    except (aiohttp.ClientError, OSError, ValueError) as error:
        raise KithError(f"{url.raw_authority} {_trouble(error)}.") from None
    raise KithError(f"The address redirects more than {MAX_REDIRECTS} times.")


async def _get(url: URL, ips: list[Ip], wanted: Callable[[str], bool]) -> Download | URL:
    proxy = await asyncio.to_thread(_proxy_for, url) if all(map(is_public, ips)) else None
    tls = await asyncio.to_thread(tls_context)
    connector = aiohttp.TCPConnector(resolver=None if proxy else _Pinned(ips), ssl=tls, force_close=True)
    async with (
        aiohttp.ClientSession(
            connector=connector, cookie_jar=aiohttp.DummyCookieJar(), max_field_size=2**16
        ) as session,
        session.get(url, headers=_HEADERS, proxy=proxy, allow_redirects=False) as response,
    ):
        if response.status in _REDIRECTS and "Location" in response.headers:
            return web_address(str(url.join(URL(response.headers["Location"]))))
        if response.status >= HTTPStatus.MULTIPLE_CHOICES:
            raise Refused(url, response.status)
        kind = response.content_type if "Content-Type" in response.headers else ""
        if not wanted(kind):
            raise BadInput(f"The address holds {quoted(kind)}. Only web pages, plain text and JSON can be read.")
        body = bytearray()
        while len(body) <= MAX_BYTES and (piece := await response.content.read(2**16)):
            body += piece
        return Download(url, kind, response.charset or "", bytes(body[:MAX_BYTES]), len(body) > MAX_BYTES)


def _proxy_for(url: URL) -> str | None:
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(url.raw_authority):
        return None
    if proxy.startswith("socks"):
        raise KithError("The system's proxy is a SOCKS one, which Kith cannot use.", "Set an HTTP proxy.")
    return proxy if "://" in proxy else f"http://{proxy}"


def _trouble(error: Exception) -> str:
    """In Kith's own words, since the library's may repeat a proxy's password."""
    match error:
        case aiohttp.ClientProxyConnectionError() | aiohttp.ClientHttpProxyError():
            return "could not be reached through the system's proxy"
        case aiohttp.ClientConnectorCertificateError():
            return "has a certificate that this machine does not trust"
        case aiohttp.ClientSSLError():
            return "made no secure connection"
        case aiohttp.ClientConnectorError():
            return "could not be reached"
    return "sent an answer that is broken or incomplete"
