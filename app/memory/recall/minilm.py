"""Running the built-in embedding model, and fetching it. Only the child imports this."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from app.base.children import hub
from app.base.errors import KithError, Unavailable
from app.memory.recall import minilm_files
from app.memory.recall.minilm_files import NETWORK, REPOSITORY, TOKENIZER

MOST_TOKENS = 256
TEXTS_AT_ONCE = 6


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
    hub.fetch("The embedding model", REPOSITORY, (TOKENIZER, NETWORK), minilm_files.folder().parent, progress)
