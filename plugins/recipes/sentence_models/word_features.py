"""What pretrained models know of a language's frequent words."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from intone_lexica import LANGUAGES
from lexica.recipes.embeddings import EmbeddingCache
from lexica.recipes.vocabulary import load_vocabulary

FREQUENT_WORDS = 40_000
_DIRECTIONS = {"labse": 384, "minilm": 160}
# The columns: the encoders, whose space all languages share, and then spaCy's vectors.
ENCODED = slice(0, sum(_DIRECTIONS.values()))
SPACY = slice(ENCODED.stop, ENCODED.stop + 300)


def unit(vectors: NDArray[np.floating]) -> NDArray[np.float32]:
    vectors = vectors.astype(np.float32)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6))


class WordFeatures:
    """`pipelines` and `cache` are the lexicon recipe's folders."""

    def __init__(self, pipelines: Path, cache: Path) -> None:
        self.vocabularies = {code: load_vocabulary(code, pipelines, cache) for code in LANGUAGES}
        self._encoders = {name: EmbeddingCache(name, cache) for name in _DIRECTIONS}
        self._directions = {}
        for name, count in _DIRECTIONS.items():
            sample = np.vstack([self._encoded(name, code, 10_000) for code in LANGUAGES])
            sample -= sample.mean(axis=0)
            self._directions[name] = np.linalg.eigh(sample.T @ sample)[1][:, -count:]

    def _encoded(self, name: str, code: str, count: int) -> NDArray[np.float32]:
        return unit(self._encoders[name].vectors(self.vocabularies[code].spellings[:count]))

    def of(self, code: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """A row of features for each frequent word, and its LaBSE vector of length 1."""
        encoded = {name: self._encoded(name, code, FREQUENT_WORDS) for name in _DIRECTIONS}
        parts = [(v - v.mean(axis=0)) @ self._directions[name] for name, v in encoded.items()]
        parts.append(self.vocabularies[code].vectors[:FREQUENT_WORDS].astype(np.float32))
        return 12 * np.hstack([unit(part) for part in parts]), encoded["labse"]
