"""The buttons that higher parts put on messages."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from app.delivery.message import Message


@dataclass(frozen=True, slots=True)
class Offer:
    """A button that a higher part puts on the messages that it `fits`."""

    label: str
    fits: Callable[[Message], bool]
    act: Callable[[str], Awaitable[object]]
    """Takes the id of the message."""
    failure: str = "was not saved"
    at_desk: bool = False
    """Whether it opens something on this machine, and so is of no use on a phone."""
