"""Turning texts into vectors with the model that the settings choose, and comparing them."""

import asyncio
import logging
import math
import zlib
from datetime import datetime, timedelta
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Literal, NamedTuple

from app.base.clock import Clock
from app.base.errors import KithError
from app.base.live_settings import LiveSettings
from app.llm.gateway import Gateway
from app.memory.recall import minilm_files
from app.memory.recall.link import Link
from app.memory.recall.packing import cosine, packed

log = logging.getLogger(__name__)

AFTER_A_SEARCH_SECONDS = 30
AFTER_INDEXING_SECONDS = 2
ANSWER_SECONDS = 120
AGAIN_AFTER = timedelta(minutes=1)
UNRELATED = (
    "The train to the coast was late again.",
    "Add two eggs and stir gently.",
    "My cousin plays the oboe.",
    "Which bank has the lowest fees?",
)
"""How alike a model finds these is its zero. Some give anything at all a cosine of 0.7."""


class Model(NamedTuple):
    source: Literal["local", "provider"]
    name: str
    number: int
    """What its vectors are stored under. Never 0."""


MINILM = Model("local", minilm_files.NAME, 1)


class Embedder:
    def __init__(self, database: Path, clock: Clock, settings: LiveSettings, gateway: Gateway, link: Link) -> None:
        self._database = database
        self._clock = clock
        self._settings = settings
        self._gateway = gateway
        self._zeros: dict[Model, float] = {}
        self._failure: tuple[Model, KithError, datetime] | None = None
        self.link = link

    def model(self) -> Model | None:
        """None while words alone are searched."""
        settings = self._settings.now
        if settings.recall.embeddings == "provider":
            name = settings.recall.provider_model
            return Model("provider", name, 2 + zlib.crc32(f"{settings.model.base_url} {name}".encode()))
        return MINILM if settings.recall.embeddings == "local" and minilm_files.files() else None

    def usable(self) -> Model | None:
        """None also for a while after a failure, so that each search does not wait for the same one."""
        model = self.model()
        resting = (
            self._failure and self._failure[0] == model and abs(self._clock.now() - self._failure[2]) < AGAIN_AFTER
        )
        return None if resting else model

    def problem(self) -> KithError | None:
        if self._failure and self._failure[0] == self.model():
            return self._failure[1]
        if self._settings.now.recall.embeddings == "provider" and not self._gateway.connected:
            return KithError("No provider is connected that may be used.", "Connect one, or use the built-in model.")
        return None

    def failed(self, model: Model, error: KithError) -> None:
        if not self._failure:
            log.warning("Searching by words alone: %s", type(error).__name__)
        self._failure = model, error, self._clock.now()

    def forgive(self) -> None:
        self._failure = None

    async def embed(self, model: Model, texts: list[str]) -> list[bytes]:
        if model.source == "local":
            made = await self.link.ask("embed", stay=AFTER_INDEXING_SECONDS, seconds=ANSWER_SECONDS, texts=texts)
            vectors = [bytes.fromhex(each) for each in made]
        else:
            if model not in self._zeros:
                samples = await self._from_the_provider(model, list(UNRELATED))
                self._zeros[model] = min(0.9, max(0, fmean(cosine(*pair) for pair in combinations(samples, 2))))
            given = await self._from_the_provider(model, texts)
            vectors = await asyncio.to_thread(lambda: [packed(vector) for vector in given])
        self.forgive()
        return vectors

    async def compare(
        self, model: Model, vector: bytes, leads: list[int], *, memories: bool, most: int, reach: int
    ) -> dict[int, float]:
        found = await self.link.ask(
            "compare",
            stay=AFTER_A_SEARCH_SECONDS,
            seconds=ANSWER_SECONDS,
            database=str(self._database),
            model=model.number,
            vector=vector.hex(),
            leads=leads,
            memories=memories,
            most=most,
            reach=reach,
        )
        zero = self._zeros.get(model, 0)
        return {key: (likeness - zero) / (1 - zero) for key, likeness in found}

    async def _from_the_provider(self, model: Model, texts: list[str]) -> list[list[float]]:
        vectors = await self._gateway.embed(texts, model=model.name)
        sizes = set(map(len, vectors))
        if len(vectors) != len(texts) or len(sizes) != 1 or 0 in sizes or not math.isfinite(sum(map(sum, vectors))):
            raise KithError(f"What {model.name} answered is not a vector for each text.", "Choose an embedding model.")
        return vectors
