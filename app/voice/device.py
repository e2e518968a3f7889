"""The audio devices. Only a child imports this."""

import os
import re
import subprocess
import time
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any, ClassVar

from app.voice.line import DEVICE_REMEDY, DeviceFault, NoDevice, Sound

# PortAudio loses the end of a sound unless silence follows it.
TRAILING_SILENCE_SECONDS = 0.15
SAMPLE_BYTES = 2
LOUDEST_SAMPLE = 32767
LIST_KEPT_SECONDS = 15
SERVER_SECONDS = 2
# Less would lose samples on a busy machine, and more would make the meter lag.
INPUT_LATENCY_SECONDS = 0.2
MICROPHONE_REMEDY = "Connect or choose a microphone in your sound settings, and allow Kith to use it."


class _Side:
    """The devices of one direction."""

    kind: ClassVar[str]
    servers_kind: ClassVar[str]
    variables: ClassVar[tuple[str, ...]]
    absent: ClassVar[tuple[str, str]]

    def __init__(self) -> None:
        self._audio: Any = None
        self._listed_at = 0.0
        self._inherited = {name: os.environ[name] for name in self.variables if name in os.environ}
        self._device: int | None = None

    def names(self) -> list[str]:
        return list(_on_server(self.servers_kind) or self._devices())

    def choose(self, wanted: str) -> str:
        """Returns the name of the device that will be used: the system's choice if the wanted one is not connected."""
        audio, served = self._started(), _on_server(self.servers_kind) if wanted else {}
        for name in self.variables:
            os.environ.pop(name, None)
        os.environ.update(dict.fromkeys(self.variables, served[wanted]) if wanted in served else self._inherited)
        self._device = self._devices().get(wanted) if wanted and wanted not in served else None
        try:
            name = str(audio.query_devices(self._device, kind=self.kind)["name"])
        except audio.PortAudioError as error:
            raise NoDevice(*self.absent) from error
        return wanted if wanted in served or self._device is not None else name

    def _devices(self) -> dict[str, int]:
        audio = self._started()
        # Windows lists each device once for each of its sound systems.
        system = audio.default.hostapi
        return {
            each["name"]: each["index"]
            for each in audio.query_devices()
            if each[f"max_{self.kind}_channels"] and each["hostapi"] == system
        }

    def _started(self) -> Any:
        try:
            if self._audio is None:
                import sounddevice

                self._audio, self._listed_at = sounddevice, time.monotonic()
            elif time.monotonic() - self._listed_at > LIST_KEPT_SECONDS:
                # PortAudio lists the devices only as it starts, and would miss new headphones.
                self._audio._terminate()
                self._audio._initialize()
                self._listed_at = time.monotonic()
        except OSError as error:
            raise NoDevice("PortAudio is not installed.", "Install the package libportaudio2 or portaudio.") from error
        except Exception as error:
            raise NoDevice(f"The sound system did not start: {error}.", DEVICE_REMEDY) from error
        return self._audio


class Output(_Side):
    kind, servers_kind, variables = "output", "sinks", ("PULSE_SINK", "PIPEWIRE_NODE")
    absent = ("There is no sound device.", DEVICE_REMEDY)

    def play(self, sounds: Iterable[Sound], volume: float) -> None:
        """On the chosen device, each part as it comes."""
        stream, waiting = None, b""
        try:
            with ExitStack() as stack:
                for sound in sounds:
                    frame = SAMPLE_BYTES * sound.channels
                    if stream is None:
                        stream = self._audio.RawOutputStream(
                            device=self._device, samplerate=sound.rate, channels=sound.channels, dtype="int16"
                        )
                        stack.enter_context(stream)
                        stack.callback(stream.write, bytes(int(sound.rate * TRAILING_SILENCE_SECONDS) * frame))
                    waiting += sound.samples
                    whole = len(waiting) // frame * frame
                    stream.write(scaled(waiting[:whole], volume))
                    waiting = waiting[whole:]
        except self._audio.PortAudioError as error:
            raise DeviceFault(f"The sound device refused: {error}.", DEVICE_REMEDY) from error


class Input(_Side):
    kind, servers_kind, variables = "input", "sources", ("PULSE_SOURCE", "PIPEWIRE_NODE")
    absent = ("There is no microphone.", MICROPHONE_REMEDY)

    @contextmanager
    def opened(self, rate: int, take: Callable[[bytes], None]) -> Iterator[int]:
        """The chosen device gives `take` its sound, on another thread. Yields the rate: its own, if it has no other."""
        audio = self._audio
        form = {"device": self._device, "channels": 1, "dtype": "int16", "latency": INPUT_LATENCY_SECONDS}

        def hear(samples: Any, *_: object) -> None:
            take(bytes(samples))

        try:
            try:
                stream = audio.RawInputStream(samplerate=rate, callback=hear, **form)
            except audio.PortAudioError:
                stream = audio.RawInputStream(callback=hear, **form)
            with closing(stream):
                stream.start()
                yield int(stream.samplerate)
        except audio.PortAudioError as error:
            raise DeviceFault(f"The microphone refused: {error}.", MICROPHONE_REMEDY) from error


def scaled(samples: bytes, volume: float) -> bytes:
    if volume == 1:
        return samples
    louder = [max(-LOUDEST_SAMPLE, min(LOUDEST_SAMPLE, int(each * volume))) for each in array("h", samples)]
    return array("h", louder).tobytes()


def _on_server(kind: str) -> dict[str, str]:
    """PulseAudio's or PipeWire's sinks or sources by their labels. PortAudio sees such a server as one device."""
    try:
        listing = subprocess.run(
            ["pactl", "list", kind], env={**os.environ, "LC_ALL": "C"}, capture_output=True, timeout=SERVER_SECONDS
        )
    except (OSError, subprocess.SubprocessError):
        return {}
    found = re.findall(r"^\s*Name: (.+)\n\s*Description: (.+)$", listing.stdout.decode(errors="replace"), re.MULTILINE)
    # A monitor hears what a speaker plays.
    found = [(name, label) for name, label in found if not name.endswith(".monitor")]
    uses = Counter(label for _, label in found)
    return {label if uses[label] == 1 else f"{label} ({name})": name for name, label in found}
