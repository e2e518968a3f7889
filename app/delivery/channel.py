"""What a channel is given, and what it must do."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from app.base.errors import KithError
from app.base.health import Health
from app.delivery.message import Priority
from app.identity.schema import DEFAULT_COLOUR, DEFAULT_NAME, Voices

PHONE = "phone"
"""Among a message's channels, it stands for every remote one."""


class RetryLater(KithError):
    """The service has asked for a rest. Its channel is given nothing until that is over."""

    def __init__(self, title: str, remedy: str = "", *, seconds: float) -> None:
        super().__init__(title, remedy)
        self.seconds = seconds


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    press: Callable[[], object]


@dataclass(frozen=True, slots=True)
class Announcement:
    """One pop-up, or one spoken line. All its text is plain."""

    key: str
    """Announcing a key again replaces the earlier announcement."""
    title: str
    body: str
    spoken: str
    priority: Priority = "medium"
    stays: bool = False
    """Whether it remains on screen until the user acts."""
    must_do: bool = False
    buttons: tuple[Button, ...] = ()
    open: Callable[[], object] | None = None
    sender: str = DEFAULT_NAME
    colour: str = DEFAULT_COLOUR
    voices: Voices | None = None
    """Those of the assistant who speaks, if that is not the primary."""
    background: bool = False
    """Whether it tells of work that went on by itself."""
    chime: bool = False
    asked_for: bool = False
    """Whether the user has just asked to hear it."""
    message_id: str | None = None
    """None for a digest of several."""
    approval_id: str | None = None


class Channel(ABC):
    name: str
    stands_in_for: str | None = None
    """The channel whose announcements this one takes when that one does not deliver them."""
    fleeting: bool = False
    """Whether a late delivery is worse than none, as with speech."""
    prepares: bool = False
    """Whether it wants to know of an announcement some seconds ahead."""
    remote: bool = False
    """Whether it reaches the user away from this machine."""
    service: str = ""
    """Another word by which a task may ask for it, such as "email"."""
    follows: bool = True
    """Whether a remote one also takes what follows the user from the desktop."""
    absent: bool = False
    """Whether this machine has no screen for it."""

    @abstractmethod
    async def deliver(self, announcement: Announcement) -> str | None:
        """Returns only once it is delivered, with whatever the user should know of how.

        Raises `Unavailable` where this machine lacks the means, `Withheld` where it keeps quiet on purpose, and
        `KithError` where trying again may help.
        """

    async def prepare(self, announcement: Announcement) -> None:
        """It will probably be delivered soon."""

    async def withdraw(self, key: str) -> None:
        """Takes the announcement away, if it is still there and that can be done."""

    async def unattended(self, idle_minutes: int) -> bool:
        """Whether nobody is there to see what it shows."""
        return False

    async def warm_up(self) -> None:
        """Does ahead of the first announcement whatever would make it late."""

    async def watch(self, back: Callable[[], None]) -> None:
        """From now on calls `back` whenever it learns that it can deliver again."""

    def register_check(self, health: Health) -> None:
        """For a channel that can be tested without disturbing the user."""

    async def close(self) -> None:
        """The engine is stopping."""
