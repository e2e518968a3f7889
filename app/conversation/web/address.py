"""Which addresses may be read: those on the public web, and the private hosts that the user has listed."""

import asyncio
import re
import socket
from collections.abc import Collection, Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from yarl import URL

from app.base.errors import BadInput, KithError
from app.base.text import quoted

MAX_ADDRESS = 2000
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?![0-9]+(?:[/?#]|$))", re.IGNORECASE)
_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Older releases of Python take parts of these for public.
_SPECIAL = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20")))

Ip = IPv4Address | IPv6Address


def web_address(text: str) -> URL:
    """Without its fragment. No scheme means https."""
    if len(text) > MAX_ADDRESS:
        raise BadInput(f"The address is longer than the limit of {MAX_ADDRESS:,} characters.")
    written = text.strip()
    malformed = BadInput(f"{quoted(written)} is not a web address.")
    try:
        url = URL(written if _SCHEME.match(written) else f"https://{written.removeprefix('//')}")
        host, port = url.raw_host, url.port
    except ValueError:
        raise malformed from None
    if url.scheme not in ("http", "https"):
        raise BadInput("Only http and https addresses can be read.")
    if url.raw_user is not None or url.raw_password is not None:
        raise BadInput("An address with a name or a password in it is not read.")
    if not (host and port and written.isprintable() and re.fullmatch(r"[\w.:-]+", host)):
        raise malformed
    return url.with_fragment(None)


def was_given(url: URL, given: Iterable[str]) -> bool:
    """Verbatim, but for a trailing slash, a fragment, and a scheme that was left out."""
    for text in map(str.strip, given):
        with suppress(BadInput):
            known = web_address(text if _SCHEME.match(text) else f"{url.scheme}://{text}")
            if _essence(known) == _essence(url):
                return True
    return False


def _essence(url: URL) -> tuple[object, ...]:
    return url.scheme, url.raw_host, url.port, url.raw_path.removesuffix("/"), url.raw_query_string


def is_public(ip: Ip) -> bool:
    if isinstance(ip, IPv6Address):
        if ip.ipv4_mapped or ip in _NAT64:
            return is_public(IPv4Address(ip.packed[-4:]))
        if ip not in _GLOBAL_UNICAST:
            return False
    return ip.is_global and not ip.is_multicast and not any(ip in network for network in _SPECIAL)


def is_listed(url: URL, allowed: Collection[str]) -> bool:
    for entry in allowed:
        with suppress(ValueError):
            listed = URL(f"//{entry}")
            if _host(listed) == _host(url) and listed.explicit_port in (None, url.port):
                return True
    return False


def check_spelling(url: URL, allowed: Collection[str]) -> None:
    """Refuses what is private on its face. It looks nothing up, as even that would carry the name out."""
    host = _host(url)
    private = not is_public(ip) if (ip := _literal(host)) else host.rpartition(".")[2] == "localhost"
    if private and not is_listed(url, allowed):
        raise _refusal(url)


async def checked_ips(url: URL, allowed: Collection[str]) -> list[Ip]:
    """The only ones to connect to: a second look-up might give others."""
    check_spelling(url, allowed)
    ips = [ip] if (ip := _literal(_host(url))) else await _look_up(url.raw_host or "")
    if not all(map(is_public, ips)) and not is_listed(url, allowed):
        raise _refusal(url)
    return ips


async def _look_up(host: str) -> list[Ip]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise KithError(f"No server called {quoted(host)} was found.", "Check the address and the network.") from None
    return list(dict.fromkeys(ip_address(place[0]) for *_, place in found))


def _host(url: URL) -> str:
    return (url.raw_host or "").removesuffix(".")


def _literal(host: str) -> Ip | None:
    with suppress(ValueError):
        return ip_address(host)
    # The system also reads 2130706433, 0x7f.1 and 0177.0.0.1.
    with suppress(OSError):
        return IPv4Address(socket.inet_aton(host))
    return None


def _refusal(url: URL) -> BadInput:
    return BadInput(
        f"{quoted(url.raw_authority)} is a private address, so it was not read.",
        "The user can allow it in Settings, under Tools (web.allowed_hosts).",
    )
