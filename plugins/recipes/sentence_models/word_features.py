"""What pretrained models know of a language's frequent words."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Ridge

from intone_lexica import LANGUAGES
from lexica.recipes.embeddings import EmbeddingCache
from lexica.recipes.vocabulary import load_vocabulary

from .taught import Teacher

FREQUENT_WORDS = 40_000
# The columns: LaBSE and MiniLM, then spaCy, then the teacher.
ENCODED, SPACY = slice(0, 768 + 384), slice(768 + 384, 768 + 384 + 300)
# The teacher reads this many words of a language; its view of the rest is inferred.
_READ_BY_TEACHER = {"en": 24_000, "de": 16_000, "el": 14_000, "es": 14_000, "pt": 14_000}
_TEACHER_DIRECTIONS = 112


def unit(vectors: NDArray[np.floating]) -> NDArray[np.float32]:
    vectors = vectors.astype(np.float32)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6))


class WordFeatures:
    """`pipelines` and `cache` are the lexicon recipe's folders, and `work` holds the teacher."""

    def __init__(self, pipelines: Path, cache: Path, work: Path) -> None:
        self.vocabularies = {code: load_vocabulary(code, pipelines, cache) for code in LANGUAGES}
        self._encoders = [EmbeddingCache(name, cache) for name in ("labse", "minilm")]
        teacher = Teacher(work)
        self._read = {
            code: teacher.vectors(self.spellings(code)[:count])
            for code, count in _READ_BY_TEACHER.items()
        }
        self.topics = {
            code: teacher.topics(self.spellings(code)[:count])
            for code, count in _READ_BY_TEACHER.items()
        }
        sample = np.vstack([vectors[::5] for vectors in self._read.values()])
        directions = np.linalg.eigh(np.cov(sample.T))[1][:, -_TEACHER_DIRECTIONS:]
        view = np.hstack([directions, teacher.weights["head.weight"].T])
        self._view = (view / (sample @ view).std(axis=0)).astype(np.float32)
        self._view[:, :_TEACHER_DIRECTIONS] *= 0.6
        self._centre = sample.mean(axis=0)

    def spellings(self, code: str) -> list[str]:
        return self.vocabularies[code].spellings[:FREQUENT_WORDS]

    def of(self, code: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """A row of features for each frequent word, and its LaBSE vector of length 1."""
        encoded = [unit(encoder.vectors(self.spellings(code))) for encoder in self._encoders]
        parts = [part - part.mean(axis=0) for part in encoded]
        parts.append(self.vocabularies[code].vectors[:FREQUENT_WORDS].astype(np.float32))
        known = 12 * np.hstack([unit(part) for part in parts])
        read = (self._read[code] - self._centre) @ self._view
        inferred = Ridge(100).fit(known[: len(read)], read).predict(known[len(read) :])
        return np.hstack([known, np.vstack([read, inferred])], dtype=np.float32), encoded[0]
