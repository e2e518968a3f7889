"""Fetching a model from Hugging Face. Only a child does this."""

import os
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from app.base.errors import KithError, Unavailable

PROGRESS_BYTES = 2**19


class NotOnHub(Unavailable):
    pass


def fetch(what: str, repository: str, files: Sequence[str], cache: Path, progress: Callable[[float], None]) -> None:
    """`what` starts a sentence. The progress is that of the last file, which should be the large one."""
    # Plain HTTP reports its progress evenly, and can be interrupted.
    os.environ.update(HF_HUB_DISABLE_XET="1", HF_HUB_DISABLE_TELEMETRY="1")
    # Leaving by an exception lets the client delete its half of a file.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    from huggingface_hub import constants, errors, hf_hub_download
    from tqdm import tqdm

    class Reporting(tqdm):  # type: ignore[misc]
        def __init__(self, *_: Any, total: int | None = None, initial: int = 0, **__: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float = 1) -> None:
            self.n: float = self.n + n
            if self.total:
                progress(min(1.0, self.n / self.total))

    constants.DOWNLOAD_CHUNK_SIZE = PROGRESS_BYTES
    try:
        for name in files:
            reporting = Reporting if name == files[-1] else None
            hf_hub_download(repository, name, cache_dir=cache, token=False, tqdm_class=reporting)
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise KithError(f"{what} cannot be saved in {cache}: {error.strerror}.", "Check that folder.") from error
        kind = NotOnHub if isinstance(error, errors.RemoteEntryNotFoundError) else Unavailable
        remedy = "Check your connection to Hugging Face, and try again."
        raise kind(f"{what} could not be downloaded.", remedy) from error
