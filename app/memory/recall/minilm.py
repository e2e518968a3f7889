"""Running the built-in embedding model, and fetching it. Only the child imports this."""

import os
import signal
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from app.base.errors import KithError, Unavailable
from app.memory.recall import minilm_files
from app.memory.recall.minilm_files import NETWORK, REPOSITORY, TOKENIZER

MOST_TOKENS = 256
TEXTS_AT_ONCE = 6
PROGRESS_BYTES = 2**19


def embed(texts: list[str]) -> list[list[float]]:
    tokenizer, network = _load()
    tokens = [tokenizer.encode(text).ids for text in texts]
    # Padding costs as much as words do, so texts of a length go together.
    order = sorted(range(len(texts)), key=lambda place: len(tokens[place]))
    vectors = {}
    for start in range(0, len(order), TEXTS_AT_ONCE):
        places = order[start : start + TEXTS_AT_ONCE]
        ids = np.zeros((len(places), len(tokens[places[-1]])), np.int64)
        for row, place in enumerate(places):
            ids[row, : len(tokens[place])] = tokens[place]
        mask = (ids != 0).astype(np.int64)
        states = network.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)})[0]
        for row, place in enumerate(places):
            vectors[place] = states[row, : len(tokens[place])].mean(axis=0).tolist()
    return [vectors[place] for place in range(len(texts))]


@cache
def _load() -> tuple[Any, Any]:
    if not (files := minilm_files.files()):
        raise Unavailable("The embedding model is not downloaded.", "`kith embeddings download` fetches it.")
    try:
        import onnxruntime
        from tokenizers import Tokenizer
    except (ImportError, OSError) as error:
        remedy = 'Set recall.embeddings to "provider" or "off".'
        raise Unavailable(f"The embedding model does not run on this machine: {error}.", remedy) from error
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # More threads gain little on texts this short, and the other cores are the user's.
    options.intra_op_num_threads = 1
    try:
        tokenizer = Tokenizer.from_file(str(files[0]))
        network = onnxruntime.InferenceSession(str(files[1]), options, providers=["CPUExecutionProvider"])
    except Exception as error:
        remedy = f"Delete the folder {minilm_files.folder()}, and download it again."
        raise KithError("The embedding model is damaged.", remedy) from error
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    return tokenizer, network


def download(progress: Callable[[float], None]) -> None:
    # Plain HTTP reports its progress evenly, and can be interrupted.
    os.environ.update(HF_HUB_DISABLE_XET="1", HF_HUB_DISABLE_TELEMETRY="1")
    # Leaving by an exception lets the client delete its half of a file.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    from huggingface_hub import constants, hf_hub_download
    from tqdm import tqdm

    class Reporting(tqdm):  # type: ignore[misc]
        def __init__(self, *_: Any, total: int | None = None, initial: int = 0, **__: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float = 1) -> None:
            self.n: float = self.n + n
            progress(min(1.0, self.n / self.total) if self.total else 0)

    constants.DOWNLOAD_CHUNK_SIZE = PROGRESS_BYTES
    cache_folder = minilm_files.folder().parent
    try:
        hf_hub_download(REPOSITORY, TOKENIZER, cache_dir=cache_folder, token=False)
        hf_hub_download(REPOSITORY, NETWORK, cache_dir=cache_folder, token=False, tqdm_class=Reporting)
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            cause = f"The embedding model cannot be saved in {cache_folder}: {error.strerror}."
            raise KithError(cause, "Check that folder.") from error
        remedy = "Check your connection to Hugging Face, and try again."
        raise Unavailable("The embedding model could not be downloaded.", remedy) from error
