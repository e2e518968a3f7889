"""The process that speaks its standard input. Its argument is the lock that speakers share, or `--check`."""

import sys
from types import ModuleType

from app.base.errors import KithError, Unavailable
from app.base.home import OWNER_ONLY_FILE
from app.voice.speaker import DEVICE_REMEDY, MISSING
from app.voice.system_voice import Sound, synthesize

# PortAudio loses the end of a sound unless silence follows it.
TRAILING_SILENCE_SECONDS = 0.15
SAMPLE_BYTES = 2


def _audio() -> ModuleType:
    try:
        import sounddevice
    except OSError as error:
        raise Unavailable("PortAudio is not installed.", "Install the package libportaudio2 or portaudio.") from error
    except Exception as error:
        raise Unavailable(f"The sound system did not start: {error}.", DEVICE_REMEDY) from error
    module: ModuleType = sounddevice
    return module


def _play(sound: Sound) -> str:
    """Returns the name of the device."""
    audio = _audio()
    silence = bytes(int(sound.rate * TRAILING_SILENCE_SECONDS) * SAMPLE_BYTES * sound.channels)
    try:
        name = str(audio.query_devices(kind="output")["name"])
    except audio.PortAudioError as error:
        raise Unavailable("There is no sound device.", DEVICE_REMEDY) from error
    try:
        with audio.RawOutputStream(samplerate=sound.rate, channels=sound.channels, dtype="int16") as stream:
            stream.write(sound.samples + silence)
    except audio.PortAudioError as error:
        raise KithError(f"The sound device refused: {error}.", DEVICE_REMEDY) from error
    return name


def main(argument: str) -> int:
    try:
        sound = synthesize(sys.stdin.buffer.read().decode())
        if argument == "--check":
            device = _play(Sound(b"", sound.rate, sound.channels))
            sys.stdout.buffer.write(f'Speech plays on the device "{device}".'.encode())
            return 0
        from filelock import FileLock

        with FileLock(argument, mode=OWNER_ONLY_FILE):
            _play(sound)
    except KithError as error:
        sys.stdout.buffer.write(f"{error.title}\n{error.remedy}".encode())
        return MISSING if isinstance(error, Unavailable) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
