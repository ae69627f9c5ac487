"""Multilingual word embeddings, computed once and kept in shards."""

import uuid
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from intone_lexica.encoder import Encoder

ENCODERS = {
    "labse": "sentence-transformers/LaBSE",
    "mpnet": "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
    "minilm": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
_SHARD = 10_000


class EmbeddingCache:
    """One encoder's vectors by spelling. Languages share it, as they share many spellings."""

    def __init__(self, encoder: str, cache: Path) -> None:
        self._name = ENCODERS[encoder]
        self._folder = cache / encoder
        self._folder.mkdir(parents=True, exist_ok=True)
        self._vectors: dict[str, NDArray[np.float16]] = {}
        for listing in sorted(self._folder.glob("*.txt")):
            words = listing.read_text(encoding="utf-8").split("\n")
            shard = np.asarray(np.load(listing.with_suffix(".npy"), mmap_mode="r"))
            self._vectors.update(zip(words, shard, strict=True))

    def __contains__(self, word: str) -> bool:
        return word in self._vectors

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self._name)

    def add(self, words: Iterable[str]) -> None:
        missing = [word for word in dict.fromkeys(words) if word not in self._vectors]
        for start in range(0, len(missing), _SHARD):
            batch = missing[start : start + _SHARD]
            shard = self._encoder.embed(batch).astype(np.float16)
            stem = self._folder / uuid.uuid4().hex
            np.save(stem.with_suffix(".npy"), shard)
            # The listing comes last, so that an interrupted run leaves no half shard.
            stem.with_suffix(".part").write_text("\n".join(batch), encoding="utf-8")
            stem.with_suffix(".part").rename(stem.with_suffix(".txt"))
            self._vectors.update(zip(batch, shard, strict=True))

    def vectors(self, words: Sequence[str]) -> NDArray[np.float32]:
        """Return one row a word, embedding the words that the cache lacks."""
        self.add(words)
        return np.array([self._vectors[word] for word in words], np.float32)
