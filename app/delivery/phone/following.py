"""Which messages go to the phone although their task did not ask for it."""

from collections.abc import Sequence

from app.base.errors import KithError
from app.base.health import Health, Probe
from app.base.live_settings import LiveSettings
from app.delivery.holding import of_meeting
from app.delivery.message import DESKTOP, Message, Parcel
from app.delivery.roster import Roster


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
        """Registers the checks of the screen and the voice again, so that a server is not faulted for having none."""
        for channel in self._roster.channels.values():
            channel.register_check(_Excusing(health, self))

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


class _Excusing(Health):
    def __init__(self, health: Health, following: Following) -> None:
        self._health = health
        self._following = following

    def register(self, name: str, probe: Probe, *, vital: bool = False, slow: bool = False) -> None:
        async def excusing() -> str:
            try:
                return await probe()
            except KithError:
                if await self._following.replaces_desktop():
                    return "Not needed: there is no desktop here, so messages go to your phone."
                raise

        self._health.register(name, excusing, vital=vital, slow=slow)
