"""The sentence network: vectors for words and pairs, residual convolutions, pooling, a layer.

No result depends on what else is in the batch. Up to the pooling all values are small whole
numbers and all weights multiples of 1/`STEPS`, so that products are exact in any order of
summation. The rest is double precision.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate
from typing import Any

import numpy as np
from marisa_trie import Trie
from numpy.typing import ArrayLike, NDArray

from intone.rate.arithmetic import Matrix, product
from intone.rate.pairs import Pairs, pair_keys
from intone.rate.rating import EMOTION, NO_FEELING, POLARITY, VAD
from intone.rate.topics import Topics
from intone.rate.vocabulary import PERSON, RARE, SKIPPED, STATED, Vocabulary, rating_terms, shown
from intone.words.skimming import Skim
from intone.words.word_table import Columns, WordTable

DILATIONS = (1, 3)  # how far away the two neighbours are that each convolution reads
GAP = max(DILATIONS)  # rows of zeros before each sentence, and after the last
REMEMBERED = 4  # of these first values of a vector, a word sees the greatest so far
STEPS = 256
LARGEST = 127  # value of a word's vector: all of seven bits
_AT_ONCE = 64  # sentences, so that their arrays stay in the processor's cache

# Each output is its odds over those of its rivals. That is a softmax for polarity and emotion, and
# the logistic function for one that stands alone, which for the VAD is stretched to a tanh.
_RIVALS = np.eye(len(NO_FEELING))
_RIVALS[POLARITY, POLARITY] = _RIVALS[EMOTION, EMOTION] = 1
_ALONE = 1.0 * (_RIVALS.sum(axis=0, keepdims=True) == 1)
_LEAST = np.zeros_like(_ALONE)
_LEAST[:, VAD] = -1
_SPANS = 1 - _LEAST
_LARGEST_LOGIT = 700.0  # whose odds are still a number


@dataclass(frozen=True, eq=False)
class Network:
    """One language's model."""

    vocabulary: Vocabulary
    topics: Topics
    pairs: Pairs
    vectors: NDArray[np.int8]  # (entries, width)
    pair_vectors: NDArray[np.int8]  # (pairs, width), each added to its second word's
    from_rating: Matrix  # (2, 6, width): `rating_terms` to a vector, if `STATED` and if `RARE`
    negation: NDArray[np.float32]  # turns the vector of a negated word
    memory: NDArray[np.float32]  # (REMEMBERED, width)
    kernels: NDArray[np.float32]  # (convolutions, 3, width, width)
    kernel_biases: NDArray[np.float32]
    hidden: Matrix
    hidden_bias: Matrix
    output: Matrix  # to the columns of a `Rating`, as logits but for the VAD
    output_bias: Matrix

    @classmethod
    def of(cls, stored: Mapping[str, NDArray[Any]]) -> "Network":
        arrays: dict[str, Any] = {"pair_keys": np.zeros(1, np.int32), **stored}
        arrays.setdefault("pair_vectors", np.zeros_like(arrays["vectors"][:1]))
        trie, entries = Trie().frombytes(arrays.pop("trie").tobytes()), arrays.pop("entries")
        meanings = (arrays.pop(name) for name in ("meanings", "topic_scale", "topic_bias"))
        vocabulary = Vocabulary(trie, entries, int(arrays.pop("common")))
        topics = Topics(trie, entries, *meanings)
        return cls(vocabulary, topics, Pairs(arrays.pop("pair_keys")), **arrays)

    @cached_property
    def _layers(self) -> list[tuple[NDArray[np.float32], NDArray[np.float32]]]:
        """Each convolution's weights for three words side by side, and for their `_settings`."""
        silence = np.full_like(self.memory[0], -1e9)  # so that a gap stays zero
        layers = zip(self.kernels, self.kernel_biases, strict=True)
        return [(np.vstack(own), np.vstack([self.memory, bias, silence])) for own, bias in layers]

    def _rated_vectors(self, entry: int, values: ArrayLike) -> Matrix:
        return _whole(self.vectors[entry] + product(rating_terms(values), self.from_rating[entry]))

    def _word_columns(self, table: WordTable, rows: slice) -> Columns:
        entries = self.vocabulary.look_up(table, rows)
        vectors = self.vectors.take(entries, axis=0)
        for entry in {STATED, RARE}.intersection(entries.tolist()):
            chosen = entries == entry
            vectors[chosen] = self._rated_vectors(entry, table.ratings()[0][rows][chosen])
        return entries, vectors

    def pooled(self, found: Skim) -> Matrix:
        """(n, 2 * width): the damped sum and the maximum of each sentence's words in context."""
        tokens, count = found.tokens, len(found.tokens.starts)
        word_entries, word_vectors = tokens.table.columns(self, self._word_columns)
        places, entries, owners, negated, idioms, idiom_values = shown(found, word_entries)
        vectors = word_vectors.take(tokens.rows.take(places), axis=0)
        if found.names:
            vectors[entries == PERSON] = self.vectors[PERSON]
        if idiom_values:
            vectors[idioms] = self._rated_vectors(STATED, idiom_values)
        if len(negated):
            vectors[negated] = _whole(product(vectors.take(negated, axis=0), self.negation))

        lengths = np.bincount(owners, minlength=count)
        pooled, end = np.empty((count, len(self.hidden))), 0
        for first in range(0, count, _AT_ONCE):
            some = slice(first, first + _AT_ONCE)
            words = slice(end, end := end + sum(lengths[some].tolist()))
            self._pool(vectors[words], entries[words], lengths[some], pooled[some])
        return pooled

    def _pool(
        self,
        vectors: NDArray[np.int8],
        entries: NDArray[np.int32],
        lengths: NDArray[np.intp],
        pooled: Matrix,
    ) -> None:
        # A gap stands before each sentence and after the last.
        sizes = lengths + GAP
        *starts, end = 0, *accumulate(sizes.tolist())
        slots = np.arange(GAP, GAP + GAP * len(sizes), GAP).repeat(lengths)
        slots += np.arange(len(slots))
        width = vectors.shape[1]
        spaced = np.zeros((end + GAP, width), np.int8)
        spaced.view(f"V{width}").put(slots, vectors.view(f"V{width}"))  # faster than as rows
        # A sentence's first word pairs with the gap. No pair ends in one.
        spaced_entries = np.full(len(spaced) + 1, SKIPPED, np.int32)
        spaced_entries[1:].put(slots, entries)
        pairs = self.pairs.rows(pair_keys(spaced_entries[:-1], spaced_entries[1:]))
        states = spaced.astype(np.float32)
        states += self.pair_vectors.take(pairs, axis=0).astype(np.float32)
        self._convolve(states, _settings(spaced[:end], sizes, slots)[GAP:])
        # `reduceat` goes column by column. As complex numbers there are half as many, and floats
        # that are not negative have the order of their bits, which compare faster.
        sums = np.add.reduceat(states.view(np.complex64), starts).view(np.float32)
        pooled[:, :width] = sums.astype(float) / np.sqrt(lengths + 2.0)[:, None]
        pooled[:, width:] = np.maximum.reduceat(states.view(np.int32), starts).view(np.float32)

    def _convolve(self, states: NDArray[np.float32], settings: NDArray[np.float32]) -> None:
        inner = states[GAP:-GAP]
        count, width = inner.shape
        windows, zeros = _windows_and_zeros(1 << count.bit_length(), width)
        for (kernel, weights), window in zip(self._layers, windows, strict=True):
            change = product(states.take(window[:count], axis=0).reshape(count, 3 * width), kernel)
            change += product(settings, weights)
            inner += np.rint(np.maximum(change, zeros[:count], out=change), out=change)

    def rate(self, found: Skim) -> Matrix:
        """The columns of a `Rating`, but for the raised voice and the user's own words."""
        hidden = product(self.pooled(found), self.hidden) + self.hidden_bias[None]
        logits = product(np.maximum(hidden, 0.0), self.output) + self.output_bias[None]
        odds = np.exp(np.minimum(np.maximum(logits * _SPANS, -_LARGEST_LOGIT), _LARGEST_LOGIT))
        columns: Matrix = odds / (product(odds, _RIVALS) + _ALONE) * _SPANS + _LEAST
        return columns


def _whole(vectors: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(np.minimum(np.maximum(np.rint(vectors), -LARGEST), LARGEST))


def _settings(
    spaced: NDArray[np.int8], sizes: NDArray[np.intp], slots: NDArray[np.intp]
) -> NDArray[np.float32]:
    """By row: its sentence's greatest remembered values so far, a 1, and whether it is a gap."""
    # Each sentence stands on a higher floor, so the running maximum forgets the one before.
    raised = spaced[:, :REMEMBERED].T.astype(np.intp, order="C")
    raised += np.arange(0, len(sizes) * (LARGEST + 1), LARGEST + 1).repeat(sizes)
    settings = np.empty((REMEMBERED + 2, len(spaced)), np.float32)
    settings[:REMEMBERED] = np.fmax.accumulate(raised, axis=1) & LARGEST  # `maximum` is slower
    settings[REMEMBERED:] = 1
    settings[-1].put(slots, 0)
    return settings.T


@cache
def _windows_and_zeros(rows: int, width: int) -> tuple[list[NDArray[np.intp]], NDArray[np.float32]]:
    """The three rows that each convolution reads. `maximum` is slow with a lone zero."""
    middles = np.arange(GAP, GAP + rows)[:, None]
    windows = [middles + step * np.arange(-1, 2) for step in DILATIONS]
    return windows, np.zeros((rows, width), np.float32)
