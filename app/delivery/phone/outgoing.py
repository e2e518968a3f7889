"""What ntfy and Apprise have in common: an address that is a secret."""

import re
from abc import abstractmethod
from contextlib import suppress
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime

from app.base import keychain, keychain_apart
from app.base.clock import Clock
from app.base.errors import KithError, Unavailable
from app.base.sections.phone import PhoneChannel, secret_of
from app.base.text import one_line
from app.delivery.channel import Announcement, Channel, RetryLater

REMEMBERED = timedelta(hours=1)
USUAL_REST_SECONDS = 60
MOST_PARTS = 5
TRY_AGAIN = "Kith will try again."


class Outgoing(Channel):
    remote = True

    def __init__(self, entry: PhoneChannel, clock: Clock, address: str = "") -> None:
        """An address is given only for the test before it is saved."""
        self.entry = entry
        self.name, self.service, self.follows = entry.name, entry.known_as, entry.follows
        self._clock = clock
        self._address = address
        self._read_at: datetime | None = clock.now() if address else None

    @abstractmethod
    async def send(self, address: str, announcement: Announcement) -> None: ...

    @abstractmethod
    async def service_at(self, address: str) -> str:
        """The word for it, such as "email". Raises `BadInput` for an address that cannot work, and contacts nobody."""

    async def deliver(self, announcement: Announcement) -> None:
        try:
            await self.send(await self.address(), announcement)
        except KithError:
            self.doubt()
            raise

    async def warm_up(self) -> None:
        with suppress(KithError):
            await self.address()

    async def check(self) -> None:
        self.doubt()
        try:
            await self.service_at(await self.address())
        except KithError as error:
            raise KithError(f"The channel {self.name} cannot be used. {error.title}", error.remedy) from None

    def doubt(self) -> None:
        """The address is read again when it is next needed."""
        self._read_at = None

    async def address(self) -> str:
        """Never raises `Unavailable`, which would end the retries: a keyring opens, and a secret gets set."""
        now, name = self._clock.now(), secret_of(self.name)
        if self._read_at is None or abs(now - self._read_at) > REMEMBERED:
            try:
                self._address = await keychain_apart.secret(name) or ""
            except Unavailable as error:
                if not self._address:
                    raise KithError(error.title, error.remedy) from None
            if not self._address:
                remedy = f"Give it with `kith secret set {name}`, or in the variable {keychain.variable_for(name)}."
                raise KithError("Its address is missing.", remedy)
            self._read_at = now
        return self._address

    def refusal(self, who: str, status: int, retry_after: str) -> KithError:
        """Of an answer by HTTP. Its words are left out, as they may repeat the address."""
        if status == 429 or (status == 503 and retry_after):
            seconds = _seconds(retry_after, self._clock.now())
            return RetryLater(f"{who} is limiting messages ({status}).", TRY_AGAIN, seconds=seconds)
        if status in (401, 403):
            return KithError(f"{who} refused access ({status}).", "Check the token or the password.")
        if status >= 500:
            return KithError(f"{who} answered with the error {status}.", TRY_AGAIN)
        return KithError(f"{who} did not accept the message ({status}).", "Check the address.")


def as_heading(text: str) -> str:
    """ntfy and mail programs decode what looks like an encoded word, which could then hold anything."""
    return one_line(text).replace("=?", "=\u200b?")


def _seconds(retry_after: str, now: datetime) -> float:
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", retry_after.strip()):
        return max(float(retry_after), 1)
    try:
        return max((parsedate_to_datetime(retry_after) - now).total_seconds(), 1)
    except (TypeError, ValueError, OverflowError):
        return USUAL_REST_SECONDS
