"""The voice that comes with the system: espeak-ng, `say` or SAPI. The text is only ever their standard input."""

import os
import shutil
import subprocess
import sys
import tempfile
import wave
from dataclasses import dataclass
from pathlib import Path

from app.base.errors import KithError, Unavailable

SYNTHESIS_SECONDS = 30
_SAPI = (
    "Add-Type -AssemblyName System.Speech; [Console]::InputEncoding = [Text.Encoding]::UTF8;"
    "$voice = New-Object Speech.Synthesis.SpeechSynthesizer; $voice.SetOutputToWaveFile($env:KITH_WAVE);"
    "$voice.Speak([Console]::In.ReadToEnd()); $voice.Dispose()"
)


@dataclass(frozen=True, slots=True)
class Sound:
    samples: bytes
    """Signed, 16 bits each."""
    rate: int
    channels: int


def synthesize(text: str) -> Sound:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "speech.wav")
        command = _command(file)
        try:
            subprocess.run(
                command,
                # espeak-ng and `say` both take [[...]] as orders.
                input=text.replace("[", " ").replace("]", " ").encode(),
                env={**os.environ, "KITH_WAVE": str(file)},
                capture_output=True,
                timeout=SYNTHESIS_SECONDS,
                check=True,
            )
            with wave.open(str(file)) as sound:
                return Sound(sound.readframes(sound.getnframes()), sound.getframerate(), sound.getnchannels())
        except (OSError, EOFError, wave.Error, subprocess.SubprocessError) as error:
            name = Path(command[0]).name
            raise KithError(f"The system's voice ({name}) made no sound.", f"Check that {name} works.") from error


def _command(file: Path) -> list[str]:
    if sys.platform == "darwin":
        return ["say", "--file-format=WAVE", "--data-format=LEI16@22050", "-o", str(file), "-f", "-"]
    if sys.platform == "win32":
        return ["powershell", "-NoProfile", "-NonInteractive", "-Command", _SAPI]
    if not (program := shutil.which("espeak-ng") or shutil.which("espeak")):
        raise Unavailable("There is no voice to speak with.", "Install the package espeak-ng.")
    return [program, "-b", "1", "-w", str(file), "--stdin"]
