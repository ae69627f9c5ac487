"""Sentence models of format 1, which the classifiers that users saved with it carry inside.

They pool word vectors that the rules of `in_context` have weighted and turned.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from marisa_trie import Trie
from numpy.typing import NDArray

from intone.rate.arithmetic import Matrix, product, softmax
from intone.rate.lexicon_mean import columns_of
from intone.rate.rating import POLARITY
from intone.rate.topics import Topics
from intone.rate.vocabulary import rating_terms
from intone.words.cues import AFFECTIVE, CAPITAL, LITERAL, OWN, cues_in
from intone.words.in_context import Reading, read
from intone.words.skimming import Skim
from intone.words.word_table import IS_NUMBER, IS_PUNCTUATION, Columns, WordTable

_UNIT = 64  # the stored value that stands for 1
_DEGREE_SHARE = 0.35


@dataclass(frozen=True, eq=False)
class PooledNetwork:
    """Word arrays are indexed by `trie`, and end in a row of zeros."""

    topics: Topics
    trie: Trie
    vectors: NDArray[np.uint8]  # the first value says that the word counts
    guessed: Matrix  # from `rating_terms` to the vector of a rare word
    stated: Matrix  # the same for an idiom or a word that the user rated
    negation: NDArray[np.float32]
    reversal: NDArray[np.float32]
    hidden: Matrix
    hidden_bias: Matrix
    output: Matrix  # to VAD and the polarity logits
    output_bias: Matrix

    @classmethod
    def of(cls, stored: Mapping[str, NDArray[Any]]) -> "PooledNetwork":
        arrays: dict[str, Any] = {**stored, "trie": Trie().frombytes(stored["trie"].tobytes())}
        del arrays["topic_threshold"]
        meanings = (arrays.pop(name) for name in ("meanings", "topic_scale", "topic_bias"))
        entries = np.arange(len(arrays["trie"]), dtype=np.int32)
        return cls(Topics(arrays["trie"], entries, *meanings), **arrays)

    def _word_vectors(self, table: WordTable, rows: slice) -> Columns:
        cues = cues_in(table.language.cues)
        codes = table.columns(cues, cues.columns)[0][rows]
        values, _, kinds = (column[rows] for column in table.ratings())
        numbers = np.array([self.trie.get(key, -1) for key in table.keys[rows]], np.int32)
        vectors = self.vectors[numbers]
        rare = (numbers < 0) | (codes & LITERAL == 0)
        vectors[rare] = 0
        # A rare word with a capital may be a name.
        doubtful = (codes & CAPITAL > 0) * (0.5 if cues.capitalized_nouns else 0.6)
        guessed = rare & (codes & AFFECTIVE > 0) & (np.abs(values[:, 0]) >= doubtful)
        for chosen, weights in (guessed, self.guessed), (codes & OWN > 0, self.stated):
            vectors[chosen] = _vectors_of(values[chosen], weights)
        vectors[(kinds >= IS_NUMBER) & (kinds != IS_PUNCTUATION)] = 0
        return (vectors,)

    def pooled(self, found: Skim) -> Matrix:
        """The damped sum and the maximum of each sentence's word vectors."""
        return self._pooled(read(found.tokens))

    def _pooled(self, reading: Reading) -> Matrix:
        tokens = reading.tokens
        (stored,) = tokens.table.columns(self, self._word_vectors)
        vectors = stored.take(tokens.rows, axis=0).astype(np.float32)
        vectors[reading.idioms] = _vectors_of(np.array(reading.idiom_values), self.stated)
        for places, matrix in (reading.negated, self.negation), (reading.reversed, self.reversal):
            vectors[places] = product(vectors[places], matrix)
        counted = vectors[:, 0] * reading.shares
        vectors *= (reading.shares * reading.degrees)[:, None]
        vectors[:, 0] = counted
        sums, peaks = (each.reduceat(vectors, tokens.starts) for each in (np.add, np.maximum))
        return np.hstack([sums / np.sqrt(sums[:, :1] / _UNIT + 2), peaks.clip(0)], dtype=float)

    def rate(self, found: Skim) -> Matrix:
        """As `Network.rate`. The emotions are estimated from the VAD."""
        reading = read(found.tokens)
        hidden = np.maximum(product(self._pooled(reading), self.hidden) + self.hidden_bias, 0)
        outputs = product(hidden, self.output) + self.output_bias
        # The output levels off at one strong word, so "very" and "a bit" are applied again.
        weights, starts = reading.shares * (reading.codes & AFFECTIVE > 0), found.tokens.starts
        excess = np.add.reduceat((reading.degrees - 1) * weights, starts)
        degree = 1 + _DEGREE_SHARE * excess / np.add.reduceat(weights, starts).clip(1)
        columns = columns_of(outputs[:, :3] * degree[:, None])
        columns[:, POLARITY] = softmax(outputs[:, 3:])
        return columns


def _vectors_of(values: NDArray[Any], weights: Matrix) -> Matrix:
    vectors: Matrix = product(rating_terms(values), weights).round().clip(0, 255)
    vectors[:, 0] = _UNIT
    return vectors
