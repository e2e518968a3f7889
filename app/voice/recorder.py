"""The process that has the microphone. Loading a model here would hold up its thread, and words would be lost."""

import math
from array import array
from base64 import b64encode
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from typing import Any

from app.base.children.serving import Serving
from app.voice.device import LOUDEST_SAMPLE, MICROPHONE_REMEDY, SAMPLE_BYTES, Input
from app.voice.line import DeviceFault
from app.voice.pauses import FRAME_SECONDS, RATE

STALLED_SECONDS = 10


class Requests(Serving):
    name, remedy = "The microphone", MICROPHONE_REMEDY

    def __init__(self) -> None:
        super().__init__()
        self._input, self._open = Input(), ExitStack()
        self._arrived = SimpleQueue[bytes]()
        self._sound, self._measured, self._rate = bytearray(), 0, RATE

    def devices(self) -> list[str]:
        return self._input.names()

    def find(self, device: str) -> str:
        """The name of the device that would be opened."""
        return self._input.choose(device)

    def open(self, device: str) -> str:
        self.close(keep=False)
        name = self._input.choose(device)
        self._rate = self._open.enter_context(self._input.opened(RATE, self._arrived.put))
        return name

    def levels(self) -> list[float]:
        """Of each frame since the last request, from 0 to 1. Waits until there is one."""
        frame = int(self._rate * FRAME_SECONDS) * SAMPLE_BYTES
        try:
            while len(self._sound) < self._measured + frame or not self._arrived.empty():
                self._sound += self._arrived.get(timeout=STALLED_SECONDS)
        except Empty:
            raise DeviceFault("The microphone stopped sending sound.", MICROPHONE_REMEDY) from None
        starts = range(self._measured, len(self._sound) - frame + 1, frame)
        self._measured = starts[-1] + frame
        return [_level(self._sound[start : start + frame]) for start in starts]

    def close(self, *, keep: bool) -> dict[str, Any]:
        """Lets the device go, and forgets the sound once it is handed over."""
        self._open.close()
        with suppress(Empty):
            while True:
                self._sound += self._arrived.get_nowait()
        sound, self._sound, self._measured = self._sound, bytearray(), 0
        return {"samples": b64encode(sound).decode() if keep else "", "rate": self._rate}


def _level(frame: bytearray) -> float:
    """The deviation, as a cheap microphone's samples are not centred on zero."""
    samples = array("h", frame)
    mean = sum(samples) / len(samples)
    return math.sqrt(sum((each - mean) ** 2 for each in samples) / len(samples)) / LOUDEST_SAMPLE


def main() -> None:
    Requests().serve()


if __name__ == "__main__":
    main()
