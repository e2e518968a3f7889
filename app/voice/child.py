"""The process that makes and plays sound."""

from collections.abc import Iterator
from itertools import chain
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

from filelock import FileLock

from app.base.children.serving import Serving
from app.base.errors import KithError
from app.base.home import OWNER_ONLY_FILE
from app.voice import piper_voice, system_voice
from app.voice.chime import chime
from app.voice.device import Output
from app.voice.line import CHIME, Line, Sound

SILENCE_SECONDS = 3
SYNTHESIS_SECONDS = 60
LINES_PREPARED = 8


class Requests(Serving):
    name, remedy = "The voice", "Try another voice."

    def __init__(self) -> None:
        super().__init__()
        self._output = Output()
        self._prepared: dict[Line, list[Sound]] = {}

    def say(self, line: dict[str, Any], device: str, lock: str) -> str:
        """Returns the name of the device."""
        wanted = Line(**line)
        # Nothing is paid for until there is a device, and it is free.
        name = self._output.choose(device)
        with FileLock(lock, mode=OWNER_ONLY_FILE):
            sounds = iter(self._prepared.get(wanted) or _sounds(wanted))
            if not (first := next(sounds, None)):
                raise KithError("The voice made no sound.", "Try again, or choose another voice.")
            self._output.play(chain([first], sounds), wanted.volume)
        return name

    def prepare(self, line: dict[str, Any], device: str) -> None:
        """A hosted voice is only loaded: the reminder may yet be answered, and then its words were paid in vain."""
        wanted = Line(**line)
        self._output.choose(device)
        if wanted.provider == "elevenlabs":
            from app.voice import eleven_labs

            eleven_labs.connect(wanted.url)
        elif wanted not in self._prepared:
            self._prepared = dict(list(self._prepared.items())[-LINES_PREPARED:]) | {wanted: list(_sounds(wanted))}

    def check(self, line: dict[str, Any], device: str) -> str:
        """Makes the sound, and plays none of it."""
        sound, name = next(_sounds(Line(**line))), self._output.choose(device)
        self._output.play([Sound(b"", sound.rate, sound.channels)], 1)
        return name

    def devices(self) -> list[str]:
        return self._output.names()

    def download(self, voice_id: str) -> None:
        piper_voice.download(voice_id, self._progress)

    def account_voices(self, url: str) -> list[tuple[str, str, str]]:
        from app.voice import eleven_labs

        return list(eleven_labs.voices(eleven_labs.connect(url)))

    def try_key(self, url: str, key: str | None) -> str:
        from app.voice import eleven_labs

        return eleven_labs.try_key(eleven_labs.connect(url, key))


def _sounds(line: Line) -> Iterator[Sound]:
    if line.provider == "elevenlabs":
        from app.voice import eleven_labs

        client = eleven_labs.connect(line.url)
        silent = KithError(f"ElevenLabs sent nothing for {SILENCE_SECONDS} seconds.", "Check your connection.")
        return _ahead(eleven_labs.synthesize(client, line), SILENCE_SECONDS, silent)
    if line.provider == "piper":
        slow = KithError("Piper is too slow on this machine.", "Choose the system's voice.")
        return _ahead(piper_voice.synthesize(line), SYNTHESIS_SECONDS, slow)
    if line.provider == CHIME:
        return iter([chime()])
    return iter([system_voice.synthesize(line.text, voice=line.voice_id, speed=line.speed)])


def _ahead(parts: Iterator[Sound], seconds: float, late: KithError) -> Iterator[Sound]:
    """Makes the next parts while one plays, and waits only so long for each."""
    made: SimpleQueue[Sound | Exception | None] = SimpleQueue()

    def make() -> None:
        try:
            for part in parts:
                made.put(part)
            made.put(None)
        except Exception as error:
            made.put(error)

    Thread(target=make, daemon=True).start()
    try:
        while (part := made.get(timeout=seconds)) is not None:
            if isinstance(part, Exception):
                raise part
            yield part
    except Empty:
        raise late from None


def main() -> None:
    Requests().serve()


if __name__ == "__main__":
    main()
