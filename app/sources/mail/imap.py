"""Reading a folder over IMAP. It is opened with EXAMINE and read with PEEK, so no flag can change."""

import imaplib
import re
import socket
from base64 import b64encode
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from app.base.errors import KithError
from app.base.network import ONLINE_REMEDY, RAISE_TIMEOUT, Deadline, is_loopback, plain_errors, tls_context, too_large
from app.base.text import MEGABYTE, one_line, quoted
from app.sources.attempt import Cursor
from app.sources.errors import Refused
from app.sources.mail.headers import FIELDS, Header, fields_in, header_from
from app.sources.mail.listing import KEPT, OLD_SECONDS, Listing

AT_ONCE = 200
MAX_BYTES = 32 * MEGABYTE
MAX_HEADER_BYTES = 16384
_WANTED = f"(UID INTERNALDATE BODY.PEEK[HEADER.FIELDS ({' '.join(FIELDS).upper()})]<0.{MAX_HEADER_BYTES}>)"
_PASSING = re.compile(r"\[(?:UNAVAILABLE|INUSE|LIMIT|SERVERBUG)\]|too many|try again", re.IGNORECASE)


@dataclass(frozen=True, slots=True, repr=False)
class Account:
    host: str
    port: int
    security: str
    user: str
    password: str
    folder: str


class _Connection(imaplib.IMAP4):
    def __init__(self, account: Account, deadline: Deadline) -> None:
        self._secure = account.security == "tls"
        self._deadline = deadline
        self._room = MAX_BYTES
        super().__init__(account.host, account.port or (993 if self._secure else 143))

    def _create_socket(self, timeout: float | None) -> socket.socket:
        plain = socket.create_connection((self.host, self.port), self._deadline.patience())
        if not self._secure:
            return plain
        with plain:
            return tls_context("imap").wrap_socket(plain, server_hostname=self.host)

    def read(self, size: int) -> bytes:
        self._spend(size)
        return super().read(size)

    def readline(self) -> bytes:
        self._spend(len(line := super().readline()))
        return line

    def _spend(self, size: int) -> None:
        self._deadline.left()
        self._room -= size
        if self._room < 0:
            raise too_large(self.host, MAX_BYTES)


def check_security(host: str, security: str) -> None:
    if security == "none" and not is_loopback(host):
        raise KithError(f"The password would go to {host} without encryption.", 'Set security to "tls" or "starttls".')


def list_folder(account: Account, cursor: Cursor, known: Container[str], deadline: Deadline) -> Listing:
    """Asks only about the newest mail, so a large folder costs no more than a small one."""
    with _signed_in(account, deadline) as server:
        folder = _spelled(account.folder)
        kind, status = server.status(folder, "(UNSEEN UIDVALIDITY)")
        if kind != "OK" or (opened := server.select(folder, readonly=True))[0] != "OK":
            raise KithError(f"{account.host} has no folder {quoted(account.folder)}.", "Check its name.")
        validity, total = _number(status, "UIDVALIDITY"), int(opened[1][-1] or 0)
        newest = f"{max(total - KEPT + 1, 1)}:*"
        uids = sorted(_search(server, newest))[-KEPT:] if total else []
        unseen = _search(server, newest, "UNSEEN") if uids else set()
        wanted = [uid for uid in uids if f"{validity}:{uid}" not in known]
        fresh = {
            uid: header_from(f"{validity}:{uid}", fields_in(block), at)
            for start in range(0, len(wanted), AT_ONCE)
            for uid, at, block in _fetch(server, wanted[start : start + AT_ONCE])
        }
    same = cursor.get("validity") == validity
    after = {
        "validity": validity,
        "uid": max([*uids, cursor["uid"] if same else 0]),
        "newest": max([cursor.get("newest", 0), *(each.at.timestamp() for each in fresh.values())]),
    }
    arrived = frozenset(each.ref for uid, each in fresh.items() if _has_arrived(uid, each, cursor, same=same))
    recent = {f"{validity}:{uid}": uid in unseen for uid in uids}
    return Listing(after, _number(status, "UNSEEN"), recent, list(fresh.values()), arrived)


def _has_arrived(uid: int, header: Header, cursor: Cursor, *, same: bool) -> bool:
    """By the server's own numbers and times, since this machine's clock may differ."""
    if not cursor:
        return False
    age: float = cursor["newest"] - header.at.timestamp()
    return uid > cursor["uid"] and age < OLD_SECONDS if same else age <= 0


@contextmanager
def _signed_in(account: Account, deadline: Deadline) -> Iterator[_Connection]:
    check_security(account.host, account.security)
    try:
        with plain_errors(account.host, if_slow=RAISE_TIMEOUT):
            server = _Connection(account, deadline)
            try:
                if account.security == "starttls":
                    if "STARTTLS" not in server.capabilities:
                        raise KithError(f"{account.host} does not offer STARTTLS.", "Check the port and the security.")
                    server.starttls(tls_context("imap"))
                _sign_in(server, account)
                yield server
                with suppress(OSError, imaplib.IMAP4.error):
                    server.logout()
            finally:
                with suppress(OSError):
                    server.shutdown()
    except (imaplib.IMAP4.error, ValueError):
        raise KithError(f"{account.host} hung up, or does not speak IMAP there.", ONLINE_REMEDY) from None


def _sign_in(server: _Connection, account: Account) -> None:
    try:
        if "AUTH=PLAIN" in server.capabilities or not f"{account.user}{account.password}".isascii():
            server.authenticate("PLAIN", lambda _: f"\0{account.user}\0{account.password}".encode())
        else:
            server.login(_quoted(account.user), re.sub("[\r\n]", "", account.password))
    except imaplib.IMAP4.abort:
        raise
    except imaplib.IMAP4.error as error:
        if _PASSING.search(str(error)):
            raise KithError(f"{account.host} cannot sign anyone in just now.", "Kith will try again.") from None
        raise Refused(f"{account.host} refused the password of {one_line(account.user)}.") from None


def _search(server: _Connection, *criteria: str) -> set[int]:
    kind, lines = server.uid("SEARCH", *criteria)
    if kind != "OK":
        raise imaplib.IMAP4.error
    return {int(uid) for line in lines if line for uid in line.split()}


def _fetch(server: _Connection, uids: list[int]) -> Iterator[tuple[int, datetime, bytes]]:
    kind, parts = server.uid("FETCH", ",".join(map(str, uids)), _WANTED)
    if kind != "OK":
        raise imaplib.IMAP4.error
    for part, following in zip(parts, [*parts[1:], b""], strict=True):
        if isinstance(part, tuple):
            # Exchange gives the number after the headers.
            about = part[0] + (following if isinstance(following, bytes) else b"")
            yield _number([about], "UID"), _received(about), part[1]


def _received(about: bytes) -> datetime:
    with suppress(ValueError, OverflowError):
        if found := re.search(rb'INTERNALDATE "\s*(\d+)-(\w+)-([^"]+)"', about):
            return parsedate_to_datetime(b" ".join(found.groups()).decode()).astimezone(UTC)
    return datetime.fromtimestamp(0, UTC)


def _number(lines: list[Any], name: str) -> int:
    text = b" ".join(line for line in lines if isinstance(line, bytes))
    if not (found := re.findall(rb"(?i)\b%b (\d+)" % name.encode(), text)):
        raise imaplib.IMAP4.error
    return int(found[-1])


def _spelled(folder: str) -> str:
    """In IMAP's own kind of UTF-7."""

    def encoded(run: re.Match[str]) -> str:
        return f"&{b64encode(run[0].encode('utf-16-be'), b'+,').decode().rstrip('=')}-"

    return _quoted(re.sub("[^ -~]+", encoded, folder.replace("&", "&-")))


def _quoted(text: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", re.sub("[\r\n]", "", text)) + '"'
