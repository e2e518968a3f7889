"""Piper's speech, and fetching its voices. Piper is under the GPL, and only the child imports it."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from app.base.errors import BadInput, KithError, Unavailable
from app.voice import piper_files
from app.voice.line import Line, Sound

VOICES_KEPT = 2
PROGRESS_BYTES = 2**19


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
    # Plain HTTP reports its progress evenly, and can be interrupted.
    os.environ.update(HF_HUB_DISABLE_XET="1", HF_HUB_DISABLE_TELEMETRY="1")
    # Leaving by an exception lets the client delete its half of a file.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    from huggingface_hub import constants, errors, hf_hub_download
    from tqdm import tqdm

    class Reporting(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), disable=True)

        def update(self, n: float = 1) -> None:
            self.n: float = self.n + n
            if self.total:
                progress(min(1.0, self.n / self.total))

    constants.DOWNLOAD_CHUNK_SIZE = PROGRESS_BYTES
    model, description = piper_files.names_of(voice_id)
    cache = piper_files.cache()
    try:
        hf_hub_download(piper_files.REPOSITORY, description, cache_dir=cache, token=False)
        hf_hub_download(piper_files.REPOSITORY, model, cache_dir=cache, token=False, tqdm_class=Reporting)
    except errors.RemoteEntryNotFoundError as error:
        raise BadInput(f"There is no Piper voice named {voice_id}.", f"Try {piper_files.USUAL}.") from error
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise KithError(f"The voice cannot be saved in {cache}: {error.strerror}.", "Check that folder.") from error
        remedy = "Check your connection to Hugging Face, and try again."
        raise Unavailable(f"The voice {voice_id} could not be downloaded.", remedy) from error
