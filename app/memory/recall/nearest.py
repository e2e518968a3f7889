"""The stored vectors that are most like a question's. Only the child imports this."""

import json
import sqlite3
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

SHORTLIST = 8
"""Times as many as are wanted."""
ROWS_AT_ONCE = 20_000
ENOUGH_FOR_A_CENTRE = 1000

_OF_THE_MODEL = "model = :model AND length(vector) = :size"
_NEW = f"SELECT serial, key, vector FROM recall_vectors WHERE serial > :serial AND {_OF_THE_MODEL} ORDER BY serial"
_SOME = (
    f"SELECT v.key, vector FROM json_each(:keys) k CROSS JOIN recall_vectors v ON v.key = k.value WHERE {_OF_THE_MODEL}"
)


class Nearest:
    """Holds one bit of each dimension in memory, which is enough for a shortlist. The exact vectors then decide."""

    def __init__(self, database: Path, model: int, size: int) -> None:
        self._connection = sqlite3.connect(f"{database.absolute().as_uri()}?mode=ro", uri=True, isolation_level=None)
        self._which = {"model": model, "size": size}
        self._serial = 0
        self._centre = np.zeros(size, np.int8)
        self._keys = np.zeros(0, np.int64)
        self._bits = self._as_bits(np.zeros((0, size), np.int8))

    def compare(self, vector: bytes, leads: list[int], *, memories: bool, most: int, reach: int) -> dict[int, float]:
        """The cosines of the leads, of the `most` that are nearest, and of all within `reach` places of either."""
        self._catch_up()
        asked = np.frombuffer(vector, np.int8)
        apart = np.zeros(len(self._keys), np.uint16)
        for stored, wanted in zip(self._bits, self._as_bits(asked[None]), strict=True):
            apart += np.bitwise_count(stored ^ wanted)
        apart[(self._keys < 0) != memories] = unwanted = np.iinfo(np.uint16).max
        shortlist = (
            np.argpartition(apart, SHORTLIST * most)[: SHORTLIST * most]
            if len(apart) > SHORTLIST * most
            else np.arange(len(apart))
        )
        known = self._cosines(asked, self._keys[shortlist[apart[shortlist] != unwanted]].tolist())
        best = sorted(known, key=known.__getitem__, reverse=True)[:most]
        keys = {key + step for key in (*leads, *best) for step in range(-reach, reach + 1)}
        known |= self._cosines(asked, keys - known.keys())
        return {key: known[key] for key in keys & known.keys()}

    def _cosines(self, asked: NDArray[np.int8], keys: Iterable[int]) -> dict[int, float]:
        rows = self._connection.execute(_SOME, self._which | {"keys": json.dumps(sorted(keys))}).fetchall()
        stored, wanted = self._as_rows(row[1] for row in rows).astype(np.float32), asked.astype(np.float32)
        lengths = np.maximum(np.linalg.norm(stored, axis=1) * np.linalg.norm(wanted), 1)
        return dict(zip((row[0] for row in rows), (stored @ wanted / lengths).tolist(), strict=True))

    def _catch_up(self) -> None:
        """What was deleted keeps its bits until the process ends, and then has no vector to be found by."""
        if 0 < len(self._keys) < ENOUGH_FOR_A_CENTRE and self._new_rows().fetchall():
            self._serial, self._keys, self._bits = 0, self._keys[:0], self._bits[:, :0]
        keys, bits, cursor = [self._keys], [self._bits], self._new_rows()
        while rows := cursor.fetchmany(ROWS_AT_ONCE):
            vectors = self._as_rows(row[2] for row in rows)
            if not self._serial:
                # Some models lean all their vectors one way, so that plain signs would tell none from another.
                self._centre = vectors.mean(axis=0).round().astype(np.int8)
            self._serial = rows[-1][0]
            keys.append(np.array([row[1] for row in rows], np.int64))
            bits.append(self._as_bits(vectors))
        if len(keys) > 1:
            self._keys, self._bits = np.concatenate(keys), np.concatenate(bits, axis=1)

    def _new_rows(self) -> sqlite3.Cursor:
        return self._connection.execute(_NEW, self._which | {"serial": self._serial})

    def _as_rows(self, vectors: Iterable[bytes]) -> NDArray[np.int8]:
        return np.frombuffer(b"".join(vectors), np.int8).reshape(-1, len(self._centre))

    def _as_bits(self, vectors: NDArray[np.int8]) -> NDArray[np.uint64]:
        """A row for each 64 dimensions, and a column for each vector."""
        octets = np.packbits(vectors > self._centre, axis=1)
        return np.ascontiguousarray(np.pad(octets, ((0, 0), (0, -octets.shape[1] % 8))).view(np.uint64).T)
