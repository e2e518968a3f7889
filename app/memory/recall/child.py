"""The process that embeds texts and compares vectors."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from app.base.children.serving import Serving
from app.memory.recall import minilm
from app.memory.recall.nearest import Nearest
from app.memory.recall.packing import packed

_nearest = lru_cache(1)(Nearest)


class Requests(Serving):
    name, remedy = "The search by meaning", "Words are still searched."

    def embed(self, texts: list[str]) -> list[str]:
        return [packed(vector).hex() for vector in minilm.embed(texts)]

    def compare(self, database: str, model: int, vector: str, **options: Any) -> list[tuple[int, float]]:
        asked = bytes.fromhex(vector)
        found = _nearest(Path(database), model, len(asked)).compare(asked, **options)
        return [(key, round(cosine, 4)) for key, cosine in found.items()]

    def download(self) -> None:
        minilm.download(self._progress)


def main() -> None:
    Requests().serve()


if __name__ == "__main__":
    main()
