"""The sentence network: a vector for each word, residual convolutions, pooling, a hidden layer.

No result depends on what else is in the batch. Up to the pooling all values are small whole
numbers and all weights multiples of 1/`STEPS`, so that products are exact in any order of
summation. The rest is double precision.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from marisa_trie import Trie
from numpy.typing import NDArray

from intone.rate.arithmetic import Matrix, product, softmax
from intone.rate.rating import EMOTION, INTENSITY, POLARITY, VAD
from intone.rate.topics import Topics
from intone.rate.vocabulary import PERSON, RARE, STATED, Vocabulary, rating_terms, shown
from intone.words.skimming import Skim
from intone.words.word_table import Columns, WordTable

WIDTH = 32  # of a word's vector
DILATIONS = (1, 3)  # how far away the two neighbours are that each convolution reads
GAP = max(DILATIONS)  # rows of zeros before each sentence, and after the last
REMEMBERED = 4  # of these first values of a vector, a word sees the greatest so far
STEPS = 256
LARGEST = 127  # value of a word's vector
_AT_ONCE = 128  # sentences, so that their arrays stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Network:
    """One language's model."""

    vocabulary: Vocabulary
    topics: Topics
    vectors: NDArray[np.int8]  # (entries, WIDTH)
    from_rating: Matrix  # (2, 6, WIDTH): `rating_terms` to a vector, if `STATED` and if `RARE`
    negation: NDArray[np.float32]  # turns the vector of a negated word
    memory: NDArray[np.float32]  # (REMEMBERED, WIDTH)
    kernels: NDArray[np.float32]  # (convolutions, 3, WIDTH, WIDTH)
    kernel_biases: NDArray[np.float32]
    hidden: Matrix
    hidden_bias: Matrix
    output: Matrix  # to the columns of a `Rating`, as logits but for the VAD
    output_bias: Matrix

    @classmethod
    def of(cls, stored: Mapping[str, NDArray[Any]]) -> "Network":
        arrays: dict[str, Any] = dict(stored)
        trie, entries = Trie().frombytes(arrays.pop("trie").tobytes()), arrays.pop("entries")
        meanings = (arrays.pop(name) for name in ("meanings", "topic_scale", "topic_bias"))
        vocabulary = Vocabulary(trie, entries, int(arrays.pop("common")))
        return cls(vocabulary, Topics(trie, entries, *meanings), **arrays)

    def _rated_vectors(self, entry: int, values: NDArray[Any]) -> Matrix:
        vectors = self.vectors[entry] + product(rating_terms(values), self.from_rating[entry])
        return np.asarray(vectors.round().clip(-LARGEST, LARGEST))

    def _word_columns(self, table: WordTable, rows: slice) -> Columns:
        entries = self.vocabulary.look_up(table, rows)
        vectors, values = self.vectors[entries], table.ratings()[0][rows]
        for entry in STATED, RARE:
            if len(chosen := (entries == entry).nonzero()[0]):
                vectors[chosen] = self._rated_vectors(entry, values[chosen])
        return entries, vectors

    def pooled(self, found: Skim) -> Matrix:
        """(n, 2 * WIDTH): the damped sum and the maximum of each sentence's words in context."""
        tokens, count = found.tokens, len(found.tokens.starts)
        word_entries, word_vectors = tokens.table.columns(self, self._word_columns)
        places, entries, owners, negated, idioms, idiom_values = shown(found, word_entries)
        vectors = word_vectors.take(tokens.rows.take(places), axis=0)
        if found.names:
            vectors[entries == PERSON] = self.vectors[PERSON]
        if idiom_values:
            vectors[idioms] = self._rated_vectors(STATED, np.array(idiom_values))
        if len(turned := negated.nonzero()[0]):
            denied = product(vectors[turned].astype(np.float32), self.negation)
            vectors[turned] = np.rint(denied).clip(-LARGEST, LARGEST)

        lengths = np.bincount(owners, minlength=count)
        pooled, done = np.empty((count, 2 * WIDTH)), 0
        for first in range(0, count, _AT_ONCE):
            some = slice(first, first + _AT_ONCE)
            start, done = done, done + sum(lengths[some].tolist())
            self._pool(vectors[start:done], owners[start:done] - first, lengths[some], pooled[some])
        return pooled

    def _pool(
        self,
        vectors: NDArray[np.int8],
        owners: NDArray[np.intp],
        lengths: NDArray[np.intp],
        pooled: Matrix,
    ) -> None:
        bounds = np.zeros(len(lengths) + 1, np.intp)
        (lengths + GAP).cumsum(out=bounds[1:])
        gaps = (bounds[:, None] + np.arange(GAP)).ravel()
        states = np.zeros((bounds[-1] + GAP, WIDTH), np.float32)
        states[np.arange(GAP, GAP + len(owners)) + GAP * owners] = vectors
        self._convolve(states, bounds, gaps)
        # `reduceat` goes column by column. As complex numbers there are half as many, and floats
        # that are not negative have the order of their bits, which compare faster.
        sums = np.add.reduceat(states.view(np.complex64), bounds[:-1]).view(np.float32)
        np.divide(sums, np.sqrt(lengths + 2)[:, None], out=pooled[:, :WIDTH])
        pooled[:, WIDTH:] = np.maximum.reduceat(states.view(np.int32), bounds[:-1]).view(np.float32)

    def _convolve(
        self, states: NDArray[np.float32], bounds: NDArray[np.intp], gaps: NDArray[np.intp]
    ) -> None:
        inner, end = states[GAP:-GAP], len(states) - GAP
        # Each sentence stands on a higher floor, so the running maximum forgets the one before.
        floors = (np.arange(len(bounds) - 1) * (LARGEST + 1.0)).repeat(bounds[1:] - bounds[:-1])
        peaks = np.maximum.accumulate(states[:end, :REMEMBERED].T + floors, axis=1) - floors
        # As one block, which the allocator keeps. Several would get new pages for every batch.
        remembered, change, term = np.empty((3, *inner.shape), np.float32)
        product(peaks.T[GAP:].astype(np.float32, order="C"), self.memory, remembered)
        for step, kernel, bias in zip(DILATIONS, self.kernels, self.kernel_biases, strict=True):
            product(inner, kernel[1], change)
            change += product(states[GAP - step : end - step], kernel[0], term)
            change += product(states[GAP + step : end + step], kernel[2], term)
            change += remembered
            change += bias
            change.clip(0, np.inf, out=change)  # faster than `maximum`
            inner += np.rint(change, out=change)
            states[gaps] = 0

    def rate(self, found: Skim) -> Matrix:
        """The columns of a `Rating`, but for the raised voice and the user's own words."""
        hidden = product(self.pooled(found), self.hidden)
        hidden += self.hidden_bias
        columns: Matrix = product(np.maximum(hidden, 0, out=hidden), self.output)
        columns += self.output_bias
        columns[:, POLARITY] = softmax(columns[:, POLARITY])
        columns[:, EMOTION] = softmax(columns[:, EMOTION])
        columns[:, INTENSITY:] = 0.5 + 0.5 * np.tanh(0.5 * columns[:, INTENSITY:])
        columns[:, VAD] = np.tanh(columns[:, VAD])
        return columns
