"""The voice that comes with the system: espeak-ng, `say` or SAPI. The text is only ever their standard input."""

import math
import os
import shutil
import subprocess
import sys
import tempfile
import wave
from pathlib import Path

from app.base.errors import KithError, Unavailable
from app.voice.line import Sound

SYNTHESIS_SECONDS = 30
WORDS_A_MINUTE = 175
_SAPI = (
    "Add-Type -AssemblyName System.Speech; [Console]::InputEncoding = [Text.Encoding]::UTF8;"
    "$voice = New-Object Speech.Synthesis.SpeechSynthesizer; $voice.SetOutputToWaveFile($env:KITH_WAVE);"
    "if ($env:KITH_VOICE) { $voice.SelectVoice($env:KITH_VOICE) }; $voice.Rate = [int]$env:KITH_RATE;"
    "$voice.Speak([Console]::In.ReadToEnd()); $voice.Dispose()"
)


def synthesize(text: str, *, voice: str = "", speed: float = 1.0) -> Sound:
    # SAPI's rate goes from -10 to 10, for a third of the usual speed to three times it.
    for_sapi = {"KITH_VOICE": voice, "KITH_RATE": str(round(10 * math.log(speed, 3)))}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "speech.wav")
        command = _command(file, voice, speed)
        try:
            subprocess.run(
                command,
                # espeak-ng and `say` both take [[...]] as orders.
                input=text.replace("[", " ").replace("]", " ").encode(),
                env={**os.environ, **for_sapi, "KITH_WAVE": str(file)},
                capture_output=True,
                timeout=SYNTHESIS_SECONDS,
                check=True,
            )
            with wave.open(str(file)) as sound:
                return Sound(sound.readframes(sound.getnframes()), sound.getframerate(), sound.getnchannels())
        except (OSError, EOFError, wave.Error, subprocess.SubprocessError) as error:
            name = Path(command[0]).name
            raise KithError(f"The system's voice ({name}) made no sound.", f"Check that {name} works.") from error


def _command(file: Path, voice: str, speed: float) -> list[str]:
    rate, named = str(round(WORDS_A_MINUTE * speed)), ["-v", voice] if voice else []
    if sys.platform == "darwin":
        return [
            "say",
            *named,
            "-r",
            rate,
            "--file-format=WAVE",
            "--data-format=LEI16@22050",
            "-o",
            str(file),
            "-f",
            "-",
        ]
    if sys.platform == "win32":
        return ["powershell", "-NoProfile", "-NonInteractive", "-Command", _SAPI]
    if not (program := shutil.which("espeak-ng") or shutil.which("espeak")):
        raise Unavailable("There is no voice to speak with.", "Install the package espeak-ng.")
    return [program, *named, "-s", rate, "-b", "1", "-w", str(file), "--stdin"]
