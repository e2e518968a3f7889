"""A real Whisper, Piper's speech for it to hear, and the test desktop's microphone."""

import asyncio
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from app.base.errors import Unavailable
from app.voice import piper_files, whisper_files
from app.voice.link import ask_once
from tests.conftest import NO_DOWNLOAD
from tests.support.llama import _DOWNLOAD, BUILD

FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
# With no noise, Piper says it the same way each time.
_SAY = """
import sys, wave, piper
voice, manner = piper.PiperVoice.load(*sys.argv[1:3]), piper.SynthesisConfig(noise_scale=0, noise_w_scale=0)
with wave.open(sys.argv[3], "wb") as file:
    voice.synthesize_wav(sys.argv[4], file, manner)
"""


def whisper_folder(size="tiny"):
    """OpenAI's weights in faster-whisper's format. Made once for the checkout."""
    if not whisper_files.installed():
        pytest.skip("faster-whisper is not installed.")
    made = BUILD / "models" / f"whisper-{size}"
    made.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(made.with_suffix(".lock")):
        if not made.exists():
            command = [sys.executable, "-c", _DOWNLOAD, f"openai/whisper-{size}", *FILES]
            if (got := subprocess.run(command, capture_output=True, text=True)).returncode:
                pytest.skip(f"{NO_DOWNLOAD}: {got.stderr.strip().splitlines()[-1]}")
            draft, converter = made.with_suffix(".part"), Path(__file__).with_name("to_ct2.py")
            subprocess.run([sys.executable, "-P", converter, Path(got.stdout.strip()).parent, draft], check=True)
            draft.replace(made)
    return made


def spoken(text, file):
    """A WAV file. The voice is kept in the user's own cache."""
    if not piper_files.installed():
        pytest.skip("Piper is not installed.")
    if not piper_files.files_of(piper_files.USUAL):
        try:
            asyncio.run(ask_once("download", seconds=None, voice_id=piper_files.USUAL))
        except Unavailable as error:
            pytest.skip(f"{NO_DOWNLOAD}: {error}")
    subprocess.run([sys.executable, "-c", _SAY, *piper_files.files_of(piper_files.USUAL), file, text], check=True)
    return file


def listeners(desktop, source="microphone"):
    """How many streams record from that source, by PulseAudio's own account."""
    sources = [line.split("\t") for line in desktop.run("pactl", "list", "short", "sources").splitlines()]
    [number] = [each[0] for each in sources if each[1] == source]
    streams = desktop.run("pactl", "list", "short", "source-outputs").splitlines()
    return sum(line.split("\t")[1] == number for line in streams)


def stand_in_model(folder):
    """Passes for a model until it is loaded."""
    if not whisper_files.installed():
        pytest.skip("faster-whisper is not installed.")
    folder.mkdir(parents=True)
    for name in whisper_files.FILES:
        (folder / name).write_text("{}")
    return folder


def script_whisper(monkeypatch, *texts):
    """For a test of what becomes of the words. The recorder and its device stay real."""
    from app.voice.listening import Listening

    left = list(texts)

    async def answer(self, name, **_):
        if name != "transcribe":
            return None
        assert left, "A recording that was to be discarded ran to its end."
        return left.pop(0)

    monkeypatch.setattr(Listening, "_model", answer)
