"""Kith's own pop-ups as a channel."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from app.delivery.channel import Announcement, Channel
from app.delivery.message import DESKTOP, POPUP

if TYPE_CHECKING:
    from ui.popups import Popups


class PopupChannel(Channel):
    name = POPUP
    stands_in_for = DESKTOP

    def __init__(self, popups: Callable[[], "Popups"]) -> None:
        """The engine starts before any window is built, so it is given the way to them."""
        self._popups = popups

    async def deliver(self, announcement: Announcement) -> None:
        # No notification centre keeps it for a user who was away.
        self._popups().post(replace(announcement, stays=True))

    async def withdraw(self, key: str) -> None:
        self._popups().take_down(key)
