"""Which Piper voices there are, and which are on this machine. Importing the hub's client would cost the engine more
memory than it may use, so this reads the cache's folders itself."""

import os
import re
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from app.base.errors import BadInput, Unavailable
from app.base.text import one_line
from app.voice.extras import how_to_add

REPOSITORY = "rhasspy/piper-voices"
_ID = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")


class Listed(NamedTuple):
    name: str
    detail: str
    megabytes: int


CATALOGUE = {
    "en_US-ljspeech-medium": Listed("Linda", "American English, a woman's voice", 64),
    "en_US-john-medium": Listed("John", "American English, a man's voice", 64),
    "en_GB-cori-high": Listed("Cori", "British English, a woman's voice", 114),
}
USUAL = next(iter(CATALOGUE))


def installed() -> bool:
    return bool(find_spec("piper") and find_spec("huggingface_hub"))


def require_installed() -> None:
    if not installed():
        raise Unavailable("Piper is not installed.", how_to_add("piper"))


def cache() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    named = os.environ.get("HF_HUB_CACHE") or os.environ.get("HUGGINGFACE_HUB_CACHE")
    return Path(os.path.expandvars(named or Path(os.environ.get("HF_HOME") or usual, "hub"))).expanduser()


def names_of(voice_id: str) -> tuple[str, str]:
    """Where the repository has the voice's model and its description."""
    if not (found := _ID.fullmatch(voice_id)):
        raise BadInput(f"“{one_line(voice_id, width=60)}” is not a Piper voice.", f"Their names are like {USUAL}.")
    locale, language, name, quality = found.groups()
    model = f"{language}/{locale}/{name}/{quality}/{voice_id}.onnx"
    return model, f"{model}.json"


def files_of(voice_id: str) -> tuple[Path, Path] | None:
    """None unless both are there. Each may be of any revision, as the repository grows and a voice stays the same."""
    model, description = (next(iter(_in_cache(name)), None) for name in names_of(voice_id))
    return (model, description) if model and description else None


def downloaded() -> list[str]:
    """The catalogue's first, in its order."""
    others = sorted(file.stem for file in _in_cache("*/*/*/*/*.onnx") if _ID.fullmatch(file.stem))
    return [each for each in dict.fromkeys([*CATALOGUE, *others]) if each in others and files_of(each)]


def listed(voice_id: str) -> Listed:
    if voice_id in CATALOGUE or not (files := files_of(voice_id)):
        return CATALOGUE[voice_id]
    locale, name, quality = voice_id.split("-")
    return Listed(name.replace("_", " ").title(), f"{locale}, {quality} quality", round(files[0].stat().st_size / 1e6))


def _in_cache(pattern: str) -> list[Path]:
    snapshots = cache() / f"models--{REPOSITORY.replace('/', '--')}" / "snapshots"
    try:
        return [file for file in snapshots.glob(f"*/{pattern}") if file.is_file()]
    except OSError:
        return []
