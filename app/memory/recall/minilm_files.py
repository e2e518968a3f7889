"""Where the built-in embedding model comes from, and whether it is on this machine."""

from pathlib import Path

from app.voice.piper_files import cache

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
NAME = "MiniLM"
MEGABYTES = 24
TOKENIZER, NETWORK = "tokenizer.json", "onnx/model_quantized.onnx"


def folder() -> Path:
    return cache() / f"models--{REPOSITORY.replace('/', '--')}"


def files() -> tuple[Path, Path] | None:
    """The tokenizer and the network, of any revision. None unless both are there."""
    try:
        tokenizer, network = (
            next((file for file in folder().glob(f"snapshots/*/{name}") if file.is_file()), None)
            for name in (TOKENIZER, NETWORK)
        )
    except OSError:
        return None
    return (tokenizer, network) if tokenizer and network else None
