"""What every connection has in common: the system's certificates, a deadline, and errors in plain words."""

import os
import socket
import ssl
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from ipaddress import ip_address
from typing import Literal

from app.base.errors import KithError
from app.base.text import MEGABYTE, counted

SILENT_SECONDS = 20
ONLINE_REMEDY = "Check the address and the network."
RAISE_TIMEOUT = "If it is always slow, raise its timeout_seconds."


class Deadline:
    """By the system's own clock, since it is the system that waits."""

    def __init__(self, seconds: float) -> None:
        self._ends = time.monotonic() + seconds
        self._silence = max(SILENT_SECONDS, seconds / 3)

    def left(self) -> float:
        """Raises `TimeoutError` once it has passed."""
        if (left := self._ends - time.monotonic()) <= 0:
            raise TimeoutError
        return left

    def patience(self) -> float:
        """For a server that says nothing at all."""
        return min(self.left(), self._silence)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def tls_context(protocol: Literal["http", "imap"] = "http") -> ssl.SSLContext:
    """One for each protocol: HTTP libraries name theirs in the context, and a mail server may hang up on that."""
    return _context(protocol, os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))


@lru_cache(2)
def _context(_protocol: str, *_store: str | None) -> ssl.SSLContext:
    # On Linux the system's store is OpenSSL's, which truststore would load again for every connection.
    if sys.platform == "linux" and ssl.get_default_verify_paths().cafile:
        return ssl.create_default_context()
    import truststore

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def too_slow(where: str, seconds: int) -> KithError:
    return KithError(f"{where} did not answer within {counted(seconds, 'second')}.", RAISE_TIMEOUT)


def too_large(where: str, limit: int) -> KithError:
    return KithError(f"{where} sent more than the limit of {limit / MEGABYTE:g} MB.")


@contextmanager
def plain_errors(host: str, *, if_slow: str = ONLINE_REMEDY) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError) as error:
        raise in_words(error, host, if_slow) from None


def in_words(error: Exception, host: str, if_slow: str = ONLINE_REMEDY) -> KithError:
    # urllib wraps what went wrong.
    cause = reason if isinstance(reason := getattr(error, "reason", None), OSError) else error
    match cause:
        case ssl.SSLCertVerificationError():
            why = str(getattr(cause, "verify_message", "") or "it cannot be verified").rstrip(".")
            remedy = "Check the server's name, or add its authority to the system's certificates."
            return KithError(f"The certificate of {host} is not trusted: {why}.", remedy)
        case TimeoutError():
            return KithError(f"{host} did not answer in time.", if_slow)
        case ssl.SSLError():
            return KithError(f"{host} did not agree on an encrypted connection.", "Check the port and the security.")
        case socket.gaierror() | UnicodeError():
            return KithError(f"The server {host} was not found.", ONLINE_REMEDY)
    why = getattr(cause, "strerror", None) or "the connection was lost"
    return KithError(f"{host} cannot be reached: {why}.", ONLINE_REMEDY)
