"""The engine's end of the children that record and transcribe. Both leave by themselves when they are idle."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from app.base.children.link import Child, Link, Progress, ask_once
from app.base.errors import BadInput, KithError, Unavailable
from app.base.home import OWNER_ONLY_FILE
from app.base.sections.microphone import Microphone
from app.base.work import Work
from app.voice.dictated import tidied
from app.voice.line import DeviceFault, NoDevice
from app.voice.take import Take
from app.voice.voices import Voices

IDLE_SECONDS = 120
DEVICE_SECONDS = 30
MODEL_SECONDS = 180
HUSH_TRIES, HUSH_PAUSE_SECONDS = 100, 0.05
RECORDER = Child("app.voice.recorder", "The microphone", "Check it in your sound settings.", (DeviceFault, NoDevice))
TRANSCRIBER = Child(
    "app.voice.transcriber", "Speech recognition", "Choose a smaller speech model.", (BadInput, Unavailable)
)


class Listening:
    def __init__(self) -> None:
        self._recorder, self._transcriber = Link(RECORDER), Link(TRANSCRIBER)
        self._turn = asyncio.Lock()
        self._work = Work()

    async def record(self, take: Take, settings: Microphone, model: Path, voices: Voices, lock: Path) -> dict[str, Any]:
        """The device is open only in here. The model loads meanwhile."""
        async with self._turn, _hushed(voices, lock):
            try:
                name = await self._device("open", device=settings.input_device)
                if settings.input_device not in ("", name):
                    take.note = elsewhere(settings.input_device)
                self._work.spawn(self._load(model))
                while not take.is_over:
                    take.advance("listening", await self._device("levels"))
                # The last syllable may still be in the device's buffer.
                await self._device("levels")
                return dict(await self._device("close", keep=True))
            except BaseException:
                # Whatever state the child is in, the device and the sound go with it.
                await self._recorder.end()
                raise

    async def transcribe(self, sound: dict[str, Any], settings: Microphone, model: Path) -> str:
        return tidied(await self._model("transcribe", folder=str(model), language=settings.language, **sound))

    async def close(self) -> None:
        await self._work.drain(seconds=0)
        await asyncio.gather(self._recorder.end(), self._transcriber.end())

    async def _load(self, model: Path) -> None:
        """Whatever goes wrong will do so again with the sound, and is reported then."""
        with suppress(KithError):
            await self._model("load", folder=str(model))

    async def _device(self, name: str, **arguments: Any) -> Any:
        async with _answered(RECORDER):
            return await self._recorder.ask(name, seconds=DEVICE_SECONDS, stay=IDLE_SECONDS, **arguments)

    async def _model(self, name: str, **arguments: Any) -> Any:
        async with _answered(TRANSCRIBER):
            return await self._transcriber.ask(name, seconds=MODEL_SECONDS, stay=IDLE_SECONDS, **arguments)


async def about_devices(name: str, **arguments: Any) -> Any:
    """Opens none of them."""
    async with _answered(RECORDER):
        return await ask_once(RECORDER, name, seconds=DEVICE_SECONDS, **arguments)


async def download(model: str, progress: Progress | None) -> None:
    await ask_once(TRANSCRIBER, "download", seconds=None, progress=progress, model=model)


def elsewhere(wanted: str) -> str:
    return f'The microphone "{wanted}" is not connected, so Kith listens to the system\'s choice.'


@asynccontextmanager
async def _answered(child: Child) -> AsyncIterator[None]:
    try:
        yield
    except TimeoutError:
        raise KithError(f"{child.name} did not answer.", child.remedy) from None


@asynccontextmanager
async def _hushed(voices: Voices, path: Path) -> AsyncIterator[None]:
    """Every voice plays under this lock. What is being said is cut short, and what comes meanwhile waits its turn."""
    lock = FileLock(path, mode=OWNER_ONLY_FILE, blocking=False)
    for _ in range(HUSH_TRIES):
        with suppress(Timeout):
            lock.acquire()
            break
        await voices.stop()
        await asyncio.sleep(HUSH_PAUSE_SECONDS)
    else:
        raise KithError("Another Kith process is speaking.", "Try again when it has finished.")
    try:
        yield
    finally:
        lock.release()
