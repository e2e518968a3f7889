"""The microphone: whether dictation is set up, and taking one. The rest loads when it is first used."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from app.base.children.link import Progress
from app.base.errors import KithError
from app.base.events import Events
from app.base.health import Caution, Health
from app.base.live_settings import LiveSettings
from app.base.sections.microphone import Microphone

if TYPE_CHECKING:
    from app.voice.listening import Listening
    from app.voice.take import Take
    from app.voice.voices import Voices


@dataclass(frozen=True, slots=True)
class Readiness:
    """Also an event, whenever it is asked for: a command in another process may have fetched the model."""

    model: str
    ready: bool
    megabytes: int = 0
    """Of the download that would make it ready."""
    problem: str = ""
    remedy: str = ""


class Hearing:
    def __init__(self, *, settings: LiveSettings, events: Events) -> None:
        self._settings, self._events = settings, events
        self._listening: Listening | None = None
        self.take: Take | None = None
        """The one that has the microphone."""

    def readiness(self) -> Readiness:
        from app.voice import whisper_files

        model = self._settings.now.microphone.model
        try:
            whisper_files.folder_of(model)
        except KithError as error:
            size = whisper_files.CATALOGUE[model].megabytes if isinstance(error, whisper_files.NotDownloaded) else 0
            return Readiness(model, False, size, error.title, error.remedy)
        return Readiness(model, True)

    async def state(self) -> Readiness:
        self._settings.refresh()
        self._events.publish(found := self.readiness())
        return found

    async def devices(self) -> list[str]:
        from app.voice.listening import about_devices

        return list(await about_devices("devices"))

    async def download(self, progress: Progress | None = None) -> Readiness:
        """The model of the settings, unless it is there."""
        from app.voice.listening import download

        if (found := await self.state()).megabytes:
            await download(found.model, progress)
        elif not found.ready:
            raise KithError(found.problem, found.remedy)
        if progress:
            progress(1.0)
        return await self.state()

    async def listen(self, take: "Take", voices: "Voices", lock: Path) -> str:
        """What was said, or "" for no words. `lock` is the one that voices play under. Cancelling discards it all."""
        from app.voice.listening import Listening
        from app.voice.whisper_files import folder_of

        settings = self._now()
        model = folder_of(settings.model)
        listening = self._listening = self._listening or Listening()
        if self.take:
            self.take.finish()
        self.take = take
        try:
            sound = await listening.record(take, settings, model, voices, lock)
        finally:
            if self.take is take:
                self.take = None
        take.advance("transcribing")
        return await listening.transcribe(sound, settings, model)

    def register_check(self, health: Health) -> None:
        health.register("microphone", self._check, slow=True)

    async def close(self) -> None:
        if self.take:
            self.take.finish()
        if self._listening:
            await self._listening.close()

    def _now(self) -> Microphone:
        self._settings.refresh()
        return self._settings.now.microphone

    async def _check(self) -> str:
        """Dictation that was never set up is no fault."""
        from app.voice.listening import about_devices, elsewhere

        settings, found = self._now(), self.readiness()
        if not found.ready:
            if settings == Microphone():
                return f"Dictation is not set up. {found.problem} {found.remedy}"
            raise Caution(found.problem, found.remedy)
        name = await about_devices("find", device=settings.input_device)
        if settings.input_device not in ("", name):
            raise Caution(elsewhere(settings.input_device), "Connect it, or choose another in Kith's settings.")
        return f'Dictation listens to the device "{name}", with the model {found.model}.'
