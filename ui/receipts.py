"""On Wayland a pop-up lands mid-screen and takes the keyboard, so a mere "Saved" goes as a notification."""

import asyncio

from app.base.errors import KithError
from app.delivery.channel import Announcement, Channel
from ui.jobs import Jobs
from ui.popups import PASSING_MILLISECONDS, Popups


class Receipts:
    def __init__(self, desktop: Channel, popups: Popups, jobs: Jobs) -> None:
        self._desktop, self._popups, self._jobs = desktop, popups, jobs
        self._latest: dict[str, Announcement] = {}

    def show(self, receipt: Announcement) -> None:
        self._latest[receipt.key] = receipt
        self._jobs.spawn(self._deliver(receipt))

    async def _deliver(self, receipt: Announcement) -> None:
        try:
            await self._desktop.deliver(receipt)
        except KithError:
            self._popups.post(receipt)
        else:
            # Some services keep a notification until it is clicked.
            asyncio.get_running_loop().call_later(PASSING_MILLISECONDS / 1000, self._expire, receipt)

    def _expire(self, receipt: Announcement) -> None:
        if self._latest.get(receipt.key) is receipt:
            del self._latest[receipt.key]
            self._jobs.spawn(self._desktop.withdraw(receipt.key))
