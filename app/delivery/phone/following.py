"""Which messages go to the phone although their task did not ask for it."""

from collections.abc import Sequence
from functools import partial

from app.base.health import Health
from app.base.live_settings import LiveSettings
from app.delivery.holding import of_meeting
from app.delivery.message import DESKTOP, Message, Parcel
from app.delivery.roster import Roster

_OF_A_DESKTOP = {
    **dict.fromkeys(("notifications", "voice", "sound"), ", so messages go to your phone"),
    "keyring": ", so secrets come from the environment",
    "hotkey": "",
}


def matters_away(message: Message) -> bool:
    """A passing nudge, or a notice of Kith's own, can wait on the screen until the user is back."""
    waits = message.kind in ("reminder", "approval") or message.priority == "high" or of_meeting(message)
    return waits or (message.source in ("user", "script") and message.priority != "low")


class Following:
    def __init__(self, roster: Roster, settings: LiveSettings) -> None:
        self._roster = roster
        self._settings = settings

    async def channels(self) -> list[str]:
        await self._roster.complete()
        wanted = self._settings.now.phone.follow != "never"
        return [channel.name for channel in self._roster.remote if wanted and channel.follows]

    async def replaces_desktop(self) -> bool:
        """Whether this is a machine with no screen, whose user is reached by phone."""
        desktop = self._roster.channels.get(DESKTOP)
        return (not desktop or desktop.absent) and bool(await self.channels())

    def excuse_checks(self, health: Health) -> None:
        """A server is not faulted for lacking a desktop. A secret that is missing fails the check of what needs it."""

        async def excuse(why: str) -> str:
            return f"Not needed: there is no desktop here{why}." if await self.replaces_desktop() else ""

        for name, why in _OF_A_DESKTOP.items():
            health.excuse(name, partial(excuse, why))

    async def of(self, bundle: Sequence[Parcel], *, shown: bool) -> list[Parcel]:
        """The copies for the phone, of what has just been tried on the desktop."""
        if not (names := await self.channels()):
            return []
        going = [each for each in bundle if not shown or matters_away(each.message)]
        if shown and not (going and await self._away()):
            return []
        return [Parcel(each.message, name, each.late, again=each.again) for each in going for name in names]

    async def _away(self) -> bool:
        settings, desktop = self._settings.now.phone, self._roster.channels.get(DESKTOP)
        return settings.follow == "always" or not desktop or await desktop.unattended(settings.idle_minutes)
