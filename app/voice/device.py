"""The audio device. Only the child imports this."""

import os
import re
import subprocess
import time
from array import array
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any

from app.voice.line import DEVICE_REMEDY, DeviceFault, NoDevice, Sound

# PortAudio loses the end of a sound unless silence follows it.
TRAILING_SILENCE_SECONDS = 0.15
SAMPLE_BYTES = 2
LOUDEST_SAMPLE = 32767
LIST_KEPT_SECONDS = 15
SERVER_SECONDS = 2
SINK_VARIABLES = ("PULSE_SINK", "PIPEWIRE_NODE")


class Output:
    def __init__(self) -> None:
        self._audio: Any = None
        self._listed_at = 0.0
        self._inherited = {name: os.environ[name] for name in SINK_VARIABLES if name in os.environ}
        self._device: int | None = None

    def names(self) -> list[str]:
        return list(_sinks() or self._devices())

    def choose(self, wanted: str) -> str:
        """Returns the name of the device that will play: the system's choice if the wanted one is not connected."""
        audio, sinks = self._started(), _sinks() if wanted else {}
        for name in SINK_VARIABLES:
            os.environ.pop(name, None)
        os.environ.update(dict.fromkeys(SINK_VARIABLES, sinks[wanted]) if wanted in sinks else self._inherited)
        self._device = self._devices().get(wanted) if wanted and wanted not in sinks else None
        try:
            name = str(audio.query_devices(self._device, kind="output")["name"])
        except audio.PortAudioError as error:
            raise NoDevice("There is no sound device.", DEVICE_REMEDY) from error
        return wanted if wanted in sinks or self._device is not None else name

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

    def _devices(self) -> dict[str, int]:
        audio = self._started()
        # Windows lists each device once for each of its sound systems.
        system = audio.default.hostapi
        return {
            each["name"]: each["index"]
            for each in audio.query_devices()
            if each["max_output_channels"] and each["hostapi"] == system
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


def scaled(samples: bytes, volume: float) -> bytes:
    if volume == 1:
        return samples
    louder = [max(-LOUDEST_SAMPLE, min(LOUDEST_SAMPLE, int(each * volume))) for each in array("h", samples)]
    return array("h", louder).tobytes()


def _sinks() -> dict[str, str]:
    """PulseAudio's or PipeWire's outputs by their labels. PortAudio sees such a server as one device."""
    try:
        listing = subprocess.run(
            ["pactl", "list", "sinks"], env={**os.environ, "LC_ALL": "C"}, capture_output=True, timeout=SERVER_SECONDS
        )
    except (OSError, subprocess.SubprocessError):
        return {}
    found = re.findall(r"^\s*Name: (.+)\n\s*Description: (.+)$", listing.stdout.decode(errors="replace"), re.MULTILINE)
    uses = Counter(label for _, label in found)
    return {label if uses[label] == 1 else f"{label} ({name})": name for name, label in found}
