"""Which speech models there are, and whether one is on this machine."""

from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from app.base.errors import BadInput, Unavailable
from app.base.text import one_line
from app.voice.extras import how_to_add
from app.voice.piper_files import cache

NEEDED = ("config.json", "tokenizer.json", "model.bin")
"""With no tokenizer in its folder, faster-whisper would fetch one unasked."""
FILES = ("vocabulary.txt", *NEEDED)


class Listed(NamedTuple):
    detail: str
    megabytes: int


CATALOGUE = {
    "tiny.en": Listed("English, quickest", 78),
    "base.en": Listed("English", 148),
    "small.en": Listed("English, most exact", 486),
    "base": Listed("Many languages", 148),
    "small": Listed("Many languages, most exact", 486),
}


class NotDownloaded(Unavailable):
    pass


def installed() -> bool:
    return find_spec("faster_whisper") is not None


def require_installed() -> None:
    if not installed():
        raise Unavailable("Speech recognition is not installed.", how_to_add("whisper"))


def repository(model: str) -> str:
    return f"Systran/faster-whisper-{model}"


def folder_of(model: str) -> Path:
    """Takes a name from the catalogue, or a folder."""
    require_installed()
    if model in CATALOGUE:
        snapshots = cache() / f"models--{repository(model).replace('/', '--')}" / "snapshots"
        if whole := next((each for each in snapshots.glob("*") if not _lacking(each, FILES)), None):
            return whole
        remedy = f"`kith microphone download` fetches its {CATALOGUE[model].megabytes} MB."
        raise NotDownloaded(f"The speech model {model} is not downloaded.", remedy)
    shown = one_line(model, width=200)
    if not (folder := _named_folder(model)):
        remedy = f"Set microphone.model to {', '.join(CATALOGUE)}, or the full path of a folder."
        raise BadInput(f"“{shown}” is neither a speech model nor a folder.", remedy)
    if lacking := _lacking(folder, NEEDED):
        raise BadInput(f"The folder {shown} has no {lacking}.", "It must hold a model in faster-whisper's format.")
    return folder


def _named_folder(text: str) -> Path | None:
    with suppress(OSError, RuntimeError):
        if (folder := Path(text).expanduser()).is_absolute() and folder.is_dir():
            return folder
    return None


def _lacking(folder: Path, names: tuple[str, ...]) -> str:
    try:
        return next((name for name in names if not (folder / name).is_file()), "")
    except OSError:
        return "file that can be read"
