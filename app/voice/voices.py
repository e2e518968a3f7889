"""The voices: choosing, fetching and trying one, and speaking with the best that works."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from app.base.children.link import Progress
from app.base.errors import BadInput, KithError, Unavailable
from app.base.events import Events
from app.base.health import Caution
from app.base.live_settings import LiveSettings
from app.base.sections import desktop
from app.identity import schema
from app.identity.registry import PrimaryChanged, Registry
from app.identity.schema import Provider, Voice
from app.voice import piper_files
from app.voice.line import CHIME, DEVICE_REMEDY, DeviceFault, Line, Withheld
from app.voice.link import ask_once
from app.voice.presence import reason_for_quiet
from app.voice.speaker import Speaker, Speaking
from app.voice.spoken import speakable

__all__ = ["Offered", "Speaking", "Utterance", "Voices"]
log = logging.getLogger(__name__)

ASKING_SECONDS = 60
PROBE_HEAD_START_SECONDS = 0.05
BLOCKED = "“Local only” is on, so ElevenLabs is not used."
NAMES = {"elevenlabs": "ElevenLabs", "piper": "Piper", "system": "The system's voice"}


@dataclass(frozen=True, slots=True)
class Offered:
    provider: Provider
    id: str
    name: str
    detail: str
    ready: bool = True
    megabytes: int = 0


@dataclass(frozen=True, slots=True)
class Utterance:
    text: str
    voices: schema.Voices | None = None
    """The primary's, unless another assistant speaks."""
    background: bool = False
    chime: bool = False
    insists: bool = False
    """Whether it is heard even with the screen locked, or on do-not-disturb."""


class Voices:
    def __init__(self, lock: Path, live: LiveSettings, registry: Registry, events: Events) -> None:
        self._settings = live
        self._registry = registry
        self._speaker = Speaker(lock, events)
        self._preview: asyncio.Task[object] | None = None
        self._trouble: dict[str, KithError] = {}
        self._troubled: schema.Voices | None = None
        events.subscribe(PrimaryChanged, lambda _: self._forget_trouble())

    @property
    def speaking(self) -> bool:
        return self._speaker.speaking

    async def offered(self, provider: Provider) -> list[Offered]:
        """The provider's usual voice comes first."""
        if provider == "elevenlabs":
            found = await self._ask("account_voices", url=self._hosted_url())
            return [Offered(provider, *each) for each in found]
        if provider == "system":
            return [Offered(provider, "", "System voice", "Comes with this computer")]
        ready = piper_files.downloaded()
        listed = {each: piper_files.listed(each) for each in (*piper_files.CATALOGUE, *ready)}
        offers = [Offered(provider, key, it.name, it.detail, key in ready, it.megabytes) for key, it in listed.items()]
        return offers if piper_files.installed() else []

    async def download(self, voice_id: str, progress: Progress | None = None) -> None:
        piper_files.require_installed()
        if not piper_files.files_of(voice_id := voice_id or piper_files.USUAL):
            await ask_once("download", seconds=None, progress=progress, voice_id=voice_id)
            self._trouble.pop("piper", None)
        if progress:
            progress(1.0)

    async def preview(self, provider: Provider, voice: Voice, text: str) -> None:
        """Exactly that voice. Returns early if it is stopped, or another preview takes its place."""
        if not (words := speakable(text)):
            raise BadInput("There is nothing to say.", "Give the voice a few words.")
        line = self._line(provider, voice, words)
        if self._preview:
            self._preview.cancel()
        self._preview = mine = asyncio.ensure_future(
            self._speaker.in_turn(lambda: self._speaker.say(line, self._now().output_device))
        )
        try:
            await asyncio.wait([mine])
        finally:
            mine.cancel()
            await asyncio.wait([mine])
        if not mine.cancelled() and not isinstance(mine.exception(), Withheld):
            mine.result()
            self._trouble.pop(provider, None)

    async def stop(self) -> None:
        """What is being said, and what waits."""
        await self._speaker.stop()

    async def devices(self) -> list[str]:
        return list(await self._ask("devices"))

    async def test_key(self, key: str | None = None) -> str:
        """The stored key, unless one is given. Raises `Unavailable` for no key or no server."""
        return str(await self._ask("try_key", url=self._hosted_url(), key=key))

    async def speak(self, utterance: Utterance) -> str:
        """Returns what did not go as it was set up, if anything. Raises `Withheld` where it should not be heard."""
        if not (lines := self._lines(utterance)):
            raise Withheld("It has no words to say.")
        if utterance.insists:
            return await self._speaker.in_turn(lambda: self._say_first_that_works(lines))
        return await self._speaker.in_turn(lambda: _unless_away(lambda: self._say_first_that_works(lines)))

    async def prepare(self, utterance: Utterance) -> None:
        """So that it starts at once, if it is spoken in the next seconds."""
        for line in self._lines(utterance)[:1]:
            await self._speaker.prepare(line, self._now().output_device)

    async def check(self) -> str:
        for provider, error in self._trouble.items():
            raise Caution(f"{NAMES[provider]} failed, and was passed over: {error.title}", error.remedy)
        chosen = self._primary_voices()
        line = self._lines(Utterance("Kith"))[0]
        if line.provider == "elevenlabs":
            return "ElevenLabs is asked first, and no failure of it is known."
        found = f"{NAMES[line.provider]} speaks{f', as {line.voice_id}' if line.voice_id else ''}."
        if chosen.provider == "elevenlabs":
            return f"{found} {BLOCKED}"
        wanted = chosen.main.voice_id or piper_files.USUAL
        if chosen.provider != "piper" or (line.provider, line.voice_id) == ("piper", wanted):
            return found
        lacking = f"The Piper voice {wanted} is not downloaded" if piper_files.installed() else "Piper is not installed"
        return f"{found} {lacking}."

    async def check_sound(self) -> str:
        line = next(each for each in self._lines(Utterance("Kith")) if each.provider != "elevenlabs")
        wanted = self._now().output_device
        name = await self._ask("check", line=asdict(line), device=wanted)
        if wanted and name != wanted:
            raise Caution(_elsewhere(wanted), "Connect it, or choose another in Kith's settings.")
        return f'Speech plays on the device "{name}".'

    async def close(self) -> None:
        await self._speaker.close()

    def _now(self) -> desktop.Voice:
        self._settings.refresh()
        return self._settings.now.voice

    def _local_only(self) -> bool:
        self._settings.refresh()
        return self._settings.now.model.local_only

    def _hosted_url(self) -> str:
        if self._local_only():
            raise Unavailable(BLOCKED, "Switch it off under Settings, Models.")
        return self._now().elevenlabs_url

    def _primary_voices(self) -> schema.Voices:
        return self._registry.primary.voice if self._registry.primary else schema.Voices()

    def _line(self, provider: str, voice: Voice, text: str) -> Line:
        line = Line(provider, text, **voice.model_dump())
        if provider == "elevenlabs":
            return replace(line, url=self._hosted_url(), model=self._now().elevenlabs_model)
        return replace(line, voice_id=voice.voice_id or piper_files.USUAL) if provider == "piper" else line

    def _lines(self, utterance: Utterance) -> list[Line]:
        """In the order in which they are tried. A Piper voice that was never downloaded is not among them."""
        chosen = utterance.voices or self._primary_voices()
        voice = (utterance.background and chosen.algorithm) or chosen.main
        if utterance.chime:
            return [Line(CHIME, volume=voice.volume)]
        if not (text := speakable(utterance.text)):
            return []
        system = Line("system", text, speed=voice.speed, volume=voice.volume)
        if chosen.provider == "elevenlabs" and self._local_only():
            return self._local_lines(system)
        first = self._line(chosen.provider, voice, text)
        if chosen.provider == "system":
            return [first, system] if first.voice_id else [system]
        if chosen.provider == "elevenlabs":
            return [first, *self._local_lines(system)]
        return self._local_lines(system, first.voice_id, chosen.main.voice_id)

    def _local_lines(self, system: Line, *preferred: str) -> list[Line]:
        ready = piper_files.downloaded() if piper_files.installed() else []
        piper = [replace(system, provider="piper", voice_id=each) for each in (*preferred, *ready) if each in ready]
        return [*piper[:1], system]

    async def _say_first_that_works(self, lines: list[Line]) -> str:
        wanted = self._now().output_device
        failed: dict[str, KithError] = {}
        for line in lines:
            try:
                device = await self._speaker.say(line, wanted)
                break
            except KithError as error:
                if isinstance(error, DeviceFault) or line is lines[-1]:
                    self._note("", failed)
                    raise
                failed[line.provider] = error
        self._note(line.provider, failed)
        notes = [f"{NAMES[line.provider]} spoke instead."] if failed else []
        notes += [error.title for error in failed.values()]
        return " ".join([*notes, *([_elsewhere(wanted)] if wanted and device != wanted else [])])

    def _note(self, spoke: str, failed: dict[str, KithError]) -> None:
        if spoke not in failed and spoke in self._trouble:
            del self._trouble[spoke]
            log.info("The %s voice works again", spoke)
        for provider in failed.keys() - self._trouble.keys():
            log.warning("The %s voice fails: %s", provider, failed[provider].title)
        self._trouble |= failed
        self._troubled = self._primary_voices()

    def _forget_trouble(self) -> None:
        """It was with voices that are no longer the chosen ones."""
        if self._troubled != self._primary_voices():
            self._trouble.clear()

    async def _ask(self, name: str, **arguments: Any) -> Any:
        try:
            return await ask_once(name, seconds=ASKING_SECONDS, **arguments)
        except TimeoutError:
            if "url" in arguments:
                raise Unavailable("ElevenLabs or the keyring did not answer.", "Check both, and try again.") from None
            raise KithError("The sound device did not answer.", DEVICE_REMEDY) from None


async def _unless_away(say: Callable[[], Awaitable[str]]) -> str:
    """Speech does not wait for a desktop that is slow to answer. A late answer still cuts it short."""
    probe = asyncio.ensure_future(reason_for_quiet())
    running = [probe]
    try:
        await asyncio.wait(running, timeout=PROBE_HEAD_START_SECONDS)
        if not (probe.done() and probe.result()):
            running.append(speech := asyncio.ensure_future(say()))
            await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            if speech.done() or not probe.result():
                return await speech
        raise Withheld(probe.result())
    finally:
        for each in running:
            each.cancel()
        await asyncio.gather(*running, return_exceptions=True)


def _elsewhere(wanted: str) -> str:
    return f'The device "{wanted}" is not connected, so sound plays on the system\'s choice.'
