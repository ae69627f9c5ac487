"""The six corpus similarities: context features, weighted by presence or by positive PMI."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np
from scipy import sparse

from intone_lexica.errors import IntoneError
from intone_lexica.expansion.choices import METRICS
from intone_lexica.expansion.corpus import Counts
from intone_lexica.expansion.similarity import Matrix
from intone_lexica.folding import fold


class ContextSimilarity:
    """A word's features are its neighbours (W), or the character n-grams of its neighbours."""

    def __init__(self, counts: Counts, metric: str = "W-PPMI") -> None:
        if metric not in METRICS:
            raise IntoneError(f"unknown metric {metric!r}: there are {', '.join(METRICS)}")
        self.vocabulary = counts.spellings
        self._pairs = counts.pairs
        self._rows = {word: row for row, word in enumerate(counts.words)}
        sizes, self._is_ppmi = METRICS[metric]
        neighbours = counts.pairs.sum(axis=0)
        # Features are made for a batch of words at a time: for all at once they dwarf the counts.
        self._features = [_features_of(counts.words, size) for size in sizes]
        self._totals = [neighbours @ features for features in self._features]

    def embed(self, words: Sequence[str]) -> Matrix:
        rows = np.array([self._rows.get(fold(word), -1) for word in words], np.intp)
        pairs = self._pairs[rows]
        pairs.data[np.repeat(rows < 0, np.diff(pairs.indptr))] = 0
        pairs.eliminate_zeros()
        blocks = map(self._weighted, (pairs @ each for each in self._features), self._totals)
        return sparse.hstack(list(blocks), format="csr")

    def _weighted(self, counts: Matrix, feature_totals: Matrix) -> Matrix:
        weights = np.ones(counts.nnz)
        if self._is_ppmi:
            word_totals = np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
            expected = word_totals * (feature_totals[counts.indices] / feature_totals.sum())
            weights = np.log(counts.data / expected).clip(min=0)
        counts.data = weights.astype(np.float32)
        counts.eliminate_zeros()
        return counts


def _features_of(words: list[str], size: int | None) -> Matrix:
    """How often each word has each n-gram. A word shorter than n is its own only one."""
    if size is None:
        return sparse.eye_array(len(words), dtype=np.int64, format="csr")
    numbers: dict[str, int] = defaultdict(count().__next__)
    lengths = [max(1, len(word) - size + 1) for word in words]
    grams = (
        word[at : at + size] for word, n in zip(words, lengths, strict=True) for at in range(n)
    )
    columns = np.fromiter(map(numbers.__getitem__, grams), np.int32)
    rows = np.repeat(np.arange(len(words), dtype=np.int32), lengths)
    return sparse.csr_array((np.ones(len(rows), np.int64), (rows, columns)))
