"""The process that turns sound into words, and that fetches the model for it."""

import io
import os
import wave
from base64 import b64decode
from functools import lru_cache
from pathlib import Path
from typing import Any

from app.base.children import hub
from app.base.children.serving import Serving
from app.base.errors import BadInput, KithError, Unavailable
from app.voice import whisper_files
from app.voice.pauses import RATE
from app.voice.piper_files import cache

SHORTEST_WORD_MILLISECONDS = 150
MOST_TOKENS = 224
MOST_THREADS = 4
SHORT_SECONDS, SHORT_FRAMES = 10, 1500
SURE_LOG_PROBABILITY = -0.5
MOST_COMPRESSION = 2.4
"""Text that shrinks further is Whisper caught in a loop."""


class Requests(Serving):
    name, remedy = "Speech recognition", "Try again, or choose another speech model."

    def load(self, folder: str) -> None:
        _model(folder)

    def transcribe(self, folder: str, language: str, samples: str, rate: int) -> str:
        """Only what a detector of voices takes for speech reaches Whisper, which finds words in any noise."""
        model = _model(folder)
        if not model.model.is_multilingual:
            language = "en"
        elif language and language not in model.supported_languages:
            raise BadInput(f"The speech model knows no language “{language}”.", "Change microphone.language.")
        audio = _audio(b64decode(samples), rate)
        segments = _segments(model, audio, language, quickly=True)
        if segments is None:
            segments = _segments(model, audio, language, quickly=False)
        return " ".join(each.text for each in segments or () if each.compression_ratio <= MOST_COMPRESSION)

    def download(self, model: str) -> None:
        repository = whisper_files.repository(model)
        hub.fetch(f"The speech model {model}", repository, whisper_files.FILES, cache(), self._progress)


def _segments(model: Any, audio: Any, language: str, *, quickly: bool) -> list[Any] | None:
    """None if it was done `quickly` and is in doubt.

    Whisper pads all sound to 30 seconds, and most of its work is on that. Half as much does for a short sentence.
    """
    model.frames = None
    lazy, about = model.transcribe(
        audio,
        language=language or None,
        beam_size=1,
        temperature=0,
        without_timestamps=True,
        condition_on_previous_text=False,
        max_new_tokens=MOST_TOKENS,
        vad_filter=True,
        vad_parameters={"min_speech_duration_ms": SHORTEST_WORD_MILLISECONDS},
    )
    if not (quickly and 0 < about.duration_after_vad <= SHORT_SECONDS):
        return list(lazy)
    model.frames = SHORT_FRAMES
    found = list(lazy)
    doubts = (each.avg_logprob < SURE_LOG_PROBABILITY or each.compression_ratio > MOST_COMPRESSION for each in found)
    return None if not found or any(doubts) else found


@lru_cache(1)
def _model(folder: str) -> Any:
    try:
        import onnxruntime
        from faster_whisper import WhisperModel, vad
    except (ImportError, OSError) as error:
        raise Unavailable(f"faster-whisper does not run on this machine: {error}.", "Install it again.") from error

    class Windowed(WhisperModel):  # type: ignore[misc]
        frames: int | None = None

        def encode(self, features: Any) -> Any:
            return super().encode(features[..., : self.frames])

    onnxruntime.disable_telemetry_events()
    vad.get_vad_model()
    threads = min(os.cpu_count() or 1, MOST_THREADS)
    try:
        return Windowed(folder, device="cpu", compute_type="int8", cpu_threads=threads, local_files_only=True)
    except Exception as error:
        # In the hub's cache, the model's own folder holds only links.
        whole = Path(folder).parents[1] if Path(folder).is_relative_to(cache()) else folder
        raise KithError("The speech model is damaged.", f"Delete the folder {whole}, and get it again.") from error


def _audio(samples: bytes, rate: int) -> Any:
    import numpy as np
    from faster_whisper import decode_audio

    if rate == RATE or not samples:
        return np.frombuffer(samples, np.int16).astype(np.float32) / 2**15
    with wave.open(file := io.BytesIO(), "wb") as writer:
        writer.setparams((1, 2, rate, 0, "NONE", ""))
        writer.writeframes(samples)
    file.seek(0)
    return decode_audio(file, RATE)


def main() -> None:
    Requests().serve()


if __name__ == "__main__":
    main()
