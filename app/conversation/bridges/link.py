"""What Kith needs of a chat app, whichever it is."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from app.base.errors import KithError, Unavailable
from app.base.network import ONLINE_REMEDY, plain_errors

POLL_SECONDS = 50
REQUEST_SECONDS = 20

Privacy = Literal["private", "shared", "encrypted", "gone"]
"""`private` is a room that nobody but the owner can read or enter."""


class Refused(Unavailable):
    """The token is missing or not accepted, and only the user can mend that."""


class Undeliverable(KithError):
    """The app has refused this very request, so trying it again cannot help."""


@dataclass(frozen=True, slots=True)
class Heard:
    kind: Literal["text", "press", "reaction", "unreadable", "encrypted", "invitation"]
    key: str
    """The same whenever the app hands it over again."""
    room: str
    sender: str
    sent_at: datetime
    text: str = ""
    """The words, a button's label, a reaction's sign, or why it cannot be read."""
    sender_name: str = ""
    room_name: str = ""
    about: str = ""
    """The post that it replies or reacts to."""
    message_id: str = ""
    """The message in the inbox, where a button names it."""
    addressed: bool = False
    """Whether the app says that it is meant for Kith."""
    past: bool = False
    """Whether it is from before Kith first looked."""


@dataclass(frozen=True, slots=True)
class Post:
    text: str
    markdown: bool = False
    message_id: str = ""
    """The message in the inbox that its buttons answer."""
    labels: Sequence[str] = ()
    quiet: bool = False
    """Whether the phone need not sound for it."""
    wanted: bool = False
    """Whether the user asked to see it, so that it goes even if it has just been shown."""
    unrecorded: bool = False
    """Whether it, or what it answers, names something forgotten, and so must leave no trace once it is sent."""


class Link(ABC):
    """Its errors are `KithError`s that hold no token. Building one is slow, and needs no event loop."""

    account = ""
    """Known once `identify` has returned."""
    keeps_place = False
    """Whether the server remembers what it has handed over, so that Kith need not."""
    needs_invitation = False
    """Whether nobody can write to Kith before it has accepted their invitation."""
    typing_seconds: float
    """How often "typing" must be said again."""

    @abstractmethod
    async def identify(self) -> None: ...

    @abstractmethod
    async def poll(self, cursor: str) -> tuple[list[Heard], str]:
        """Waits for what comes after the cursor. Polling with the new one gives up all that came before it."""

    @abstractmethod
    async def privacy(self, room: str, owner: str) -> Privacy:
        """As it is at this moment."""

    @abstractmethod
    async def post(self, room: str, post: Post, key: str = "") -> str:
        """Gives the app's name for it. An app that can will post a key only once."""

    @abstractmethod
    async def room_with(self, person: str, topic: str) -> str:
        """A private room, which is new if the app has such a thing."""

    @abstractmethod
    async def answer_invitation(self, room: str, *, accept: bool) -> None: ...

    @abstractmethod
    async def typing(self, room: str, *, on: bool) -> None: ...

    @abstractmethod
    async def seen(self, heard: Heard) -> None: ...

    async def remove_buttons(self, room: str, ref: str) -> None:
        """For an app that has any."""

    @abstractmethod
    async def close(self) -> None: ...


def unreachable(error: BaseException, host: str) -> KithError:
    """From the system's error beneath a library's, whose own words may quote the address and so the token."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, TimeoutError):
        if isinstance(cause, OSError) and cause.errno:
            try:
                with plain_errors(host):
                    raise cause
            except KithError as plain:
                return plain
        cause = cause.__cause__ or cause.__context__
    return KithError(f"{host} {'did not answer in time' if cause else 'gave no usable answer'}.", ONLINE_REMEDY)


def silence(library: str) -> None:
    """They log addresses and whole messages, even at their gravest level."""
    logging.getLogger(library).setLevel(logging.CRITICAL + 1)
