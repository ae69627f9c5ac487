"""What pretrained models know of a language's frequent words."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Ridge

from intone_lexica import LANGUAGES
from intone_lexica.storage import atomic_write
from lexica.recipes.embeddings import EmbeddingCache
from lexica.recipes.vocabulary import load_vocabulary

from .taught import Teacher

FREQUENT_WORDS = 40_000
_DIRECTIONS = {"labse": 384, "minilm": 160}
# The columns: the encoders, whose space all languages share, then spaCy, then the teacher.
ENCODED = slice(0, sum(_DIRECTIONS.values()))
SPACY = slice(ENCODED.stop, ENCODED.stop + 300)
# The teacher reads this many words of a language; its view of the rest is inferred.
_READ_BY_TEACHER, _TEACHER_DIRECTIONS = 20_000, 64


def unit(vectors: NDArray[np.floating]) -> NDArray[np.float32]:
    vectors = vectors.astype(np.float32)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6))


class WordFeatures:
    """`pipelines` and `cache` are the lexicon recipe's folders, and `work` holds the teacher."""

    def __init__(self, pipelines: Path, cache: Path, work: Path) -> None:
        self.vocabularies = {code: load_vocabulary(code, pipelines, cache) for code in LANGUAGES}
        self._encoders = {name: EmbeddingCache(name, cache) for name in _DIRECTIONS}
        self._directions = {}
        for name, count in _DIRECTIONS.items():
            sample = np.vstack([self._encoded(name, code, 10_000) for code in LANGUAGES])
            sample -= sample.mean(axis=0)
            self._directions[name] = np.linalg.eigh(sample.T @ sample)[1][:, -count:]
        self._read = self._teachers_view(work)

    def _teachers_view(self, work: Path) -> dict[str, NDArray[np.float32]]:
        """Its outputs for each word alone, and the main directions of its vectors."""
        if not (path := work / "words.npz").exists():
            teacher = Teacher(work)
            read = {
                code: teacher.encode(own.spellings[:_READ_BY_TEACHER])
                for code, own in self.vocabularies.items()
            }
            sample = np.vstack([vectors[::5] for vectors in read.values()])
            directions = np.linalg.eigh(np.cov(sample.T))[1][:, -_TEACHER_DIRECTIONS:]
            view = np.hstack([directions, teacher.head[:-1]])
            view /= (sample @ view).std(axis=0)
            view[:, :_TEACHER_DIRECTIONS] *= 0.6
            views: dict[str, Any] = {c: (v - sample.mean(axis=0)) @ view for c, v in read.items()}
            with atomic_write(path) as file:
                np.savez(file, **views)
        return {code: view.astype(np.float32) for code, view in np.load(path).items()}

    def _encoded(self, name: str, code: str, count: int) -> NDArray[np.float32]:
        return unit(self._encoders[name].vectors(self.vocabularies[code].spellings[:count]))

    def of(self, code: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """A row of features for each frequent word, and its LaBSE vector of length 1."""
        encoded = {name: self._encoded(name, code, FREQUENT_WORDS) for name in _DIRECTIONS}
        parts = [(v - v.mean(axis=0)) @ self._directions[name] for name, v in encoded.items()]
        parts.append(self.vocabularies[code].vectors[:FREQUENT_WORDS].astype(np.float32))
        known, read = 12 * np.hstack([unit(part) for part in parts]), self._read[code]
        inferred = Ridge(100).fit(known[: len(read)], read).predict(known[len(read) :])
        return np.hstack([known, np.vstack([read, inferred])], dtype=np.float32), encoded["labse"]
