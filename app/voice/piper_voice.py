"""Piper's speech, and fetching its voices. Piper is under the GPL, and only the child imports it."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from app.base.children import hub
from app.base.errors import BadInput, KithError, Unavailable
from app.voice import piper_files
from app.voice.line import Line, Sound

VOICES_KEPT = 2


def synthesize(line: Line) -> Iterator[Sound]:
    """A sentence at a time."""
    voice = load(line.voice_id)
    from piper import SynthesisConfig

    # Piper takes [[...]] as phonemes.
    text = line.text.replace("[", " ").replace("]", " ")
    for part in voice.synthesize(text, SynthesisConfig(length_scale=voice.config.length_scale / line.speed)):
        yield Sound(part.audio_int16_bytes, part.sample_rate, part.sample_channels)


@lru_cache(VOICES_KEPT)
def load(voice_id: str) -> Any:
    piper_files.require_installed()
    if not (files := piper_files.files_of(voice_id)):
        raise Unavailable(f"The Piper voice {voice_id} is not downloaded.", "Download it first.")
    try:
        import onnxruntime
        from piper import PiperVoice
    except (ImportError, OSError) as error:
        raise Unavailable(f"Piper does not run on this machine: {error}.", "Choose the system's voice.") from error
    onnxruntime.disable_telemetry_events()
    try:
        return PiperVoice.load(*files)
    except Exception as error:
        remedy = f"Delete the folder {files[0].parents[6]}, and download the voice again."
        raise KithError(f"The Piper voice {voice_id} is damaged.", remedy) from error


def download(voice_id: str, progress: Callable[[float], None]) -> None:
    model, description = piper_files.names_of(voice_id)
    try:
        hub.fetch(f"The voice {voice_id}", piper_files.REPOSITORY, (description, model), piper_files.cache(), progress)
    except hub.NotOnHub as error:
        raise BadInput(f"There is no Piper voice named {voice_id}.", f"Try {piper_files.USUAL}.") from error
