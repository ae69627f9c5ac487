"""The default sentence model: a short vector for each word, pooled, and one hidden layer.

No sum here depends on what else is in the batch: word vectors are whole numbers, the negation
matrices are multiples of 1/128 (so their products are exact), and the rest is double precision.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from marisa_trie import Trie
from numpy.typing import NDArray

from intone.model_files import unpacking
from intone.words.cues import AFFECTIVE, CAPITAL, LITERAL, OWN, Cues, cues_in
from intone.words.in_context import Reading
from intone.words.word_table import (
    IS_CONTENT,
    IS_NAME,
    IS_NUMBER,
    IS_PUNCTUATION,
    Columns,
    Tokens,
    WordTable,
)
from intone_lexica.storage import load_arrays

KIND, FORMAT_VERSION = "sentence model", 1
FILE_NAME = "{code}-maxent.npz"
WIDTH = 24  # of a word's vector; the first value says that the word counts
UNIT = 64  # the stored value that stands for 1
MEANINGS = 20  # values of a word's general meaning: its weight, topic scores, and the rest
_SHORTEST_STEM, _LONGEST_ENDING = 6, 3
POLARITIES = ("negative", "neutral", "positive")
TOPICS = (
    "entertainment",
    "geography",
    "health",
    "politics",
    "science/technology",
    "sports",
    "travel",
)


def rating_terms(values: NDArray[Any]) -> NDArray[np.float64]:
    """(n, 6): the terms of a VAD from which a word without a vector gets one."""
    valence, arousal, dominance = np.asarray(values, float).reshape(-1, 3).T
    good, bad, strength = np.maximum(valence, 0), np.maximum(-valence, 0), np.abs(valence)
    return np.array([good, bad, good**2, bad**2, strength * arousal, strength * dominance]).T


def worth_a_guess(
    codes: NDArray[np.int32], values: NDArray[np.float32], cues: Cues
) -> NDArray[np.bool_]:
    """Which rare words count at all. One with a capital may be a name that no list has."""
    doubtful = (codes & CAPITAL > 0) * (0.5 if cues.capitalized_nouns else 0.6)
    worth: NDArray[np.bool_] = (codes & AFFECTIVE > 0) & (np.abs(values[:, 0]) >= doubtful)
    return worth


def nearest_key(trie: Trie, key: str) -> str:
    """The key itself, or else another inflection of it, or else the start of a compound."""
    if key in trie:
        return key
    for end in range(len(key) - 1, max(len(key) - 1 - _LONGEST_ENDING, _SHORTEST_STEM - 1), -1):
        for found in trie.iterkeys(key[:end]):
            return str(found)
    return max(
        (start for start in trie.prefixes(key) if len(start) >= _SHORTEST_STEM),
        key=len,
        default=key,
    )


def product(rows: NDArray[Any], matrix: NDArray[Any]) -> NDArray[Any]:
    """`rows @ matrix`, in blocks too small for OpenBLAS to share among threads.

    Its threads spin while they wait, which can halve the chain's speed on a busy machine.
    """
    block = max(1, 2**17 // matrix.size)
    if len(rows) <= block:
        return np.asarray(rows @ matrix)
    return np.concatenate([rows[at : at + block] @ matrix for at in range(0, len(rows), block)])


def softmax(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    shares: NDArray[np.float64] = np.exp(logits - np.logaddexp.reduce(logits, 1, keepdims=True))
    return shares


@dataclass(frozen=True, eq=False)
class Network:
    """One language's model. Word arrays are indexed by `trie`, and end in a row of zeros."""

    trie: Trie
    vectors: NDArray[np.uint8]  # (words + 1, WIDTH)
    meanings: NDArray[np.int8]  # (words + 1, MEANINGS)
    guessed: NDArray[np.float64]  # from `rating_terms` to the vector of a rare word
    stated: NDArray[np.float64]  # the same for an idiom or a word that the user rated
    negation: NDArray[np.float32]
    reversal: NDArray[np.float32]
    hidden: NDArray[np.float64]
    hidden_bias: NDArray[np.float64]
    output: NDArray[np.float64]  # to VAD and the polarity logits
    output_bias: NDArray[np.float64]
    topic_scale: NDArray[np.float64]
    topic_bias: NDArray[np.float64]
    topic_threshold: NDArray[np.float64]

    @classmethod
    def of(cls, arrays: Mapping[str, NDArray[Any]]) -> "Network":
        parts: dict[str, Any] = {**arrays, "trie": Trie().frombytes(arrays["trie"].tobytes())}
        return cls(**parts)

    def _word_vectors(self, table: WordTable, rows: slice) -> Columns:
        cues = cues_in(table.language.cues)
        codes = table.columns(cues, cues.columns)[0][rows]
        values, _, kinds = (column[rows] for column in table.ratings())
        number = self.trie.get
        numbers = np.array([number(key, -1) for key in table.keys[rows]], np.int32)
        vectors = self.vectors[numbers]
        rare = (numbers < 0) | (codes & LITERAL == 0)
        vectors[rare] = 0
        guessed = rare & worth_a_guess(codes, values, cues)
        for chosen, weights in (guessed, self.guessed), (codes & OWN > 0, self.stated):
            if np.count_nonzero(chosen):
                vectors[chosen] = _vectors_of(values[chosen], weights)
        vectors[(kinds >= IS_NUMBER) & (kinds != IS_PUNCTUATION)] = 0
        return (vectors,)

    def _word_meanings(self, table: WordTable, rows: slice) -> Columns:
        kinds, trie = table.ratings()[2][rows], self.trie
        numbers = np.array(
            [trie.get(nearest_key(trie, key), -1) for key in table.keys[rows]], np.int32
        )
        numbers[(kinds != IS_CONTENT) & (kinds != IS_NAME)] = -1
        return (self.meanings[numbers],)

    def pooled(self, reading: Reading) -> NDArray[np.float64]:
        """(n, 2 * WIDTH): the damped sum and the maximum of each sentence's word vectors."""
        tokens = reading.tokens
        (stored,) = tokens.table.columns(self, self._word_vectors)
        vectors = stored.take(tokens.rows, axis=0).astype(np.float32)
        if reading.idioms:
            vectors[reading.idioms] = _vectors_of(np.array(reading.idiom_values), self.stated)
        for places, matrix in (reading.negated, self.negation), (reading.reversed, self.reversal):
            if places:
                index = np.array(places)
                vectors[index] = product(vectors[index], matrix)
        # The first column counts the words, whatever their degree.
        counted = vectors[:, 0] * reading.shares
        vectors *= (reading.shares * reading.degrees)[:, None]
        vectors[:, 0] = counted
        pooled = np.empty((len(tokens.starts), 2 * WIDTH))
        # `reduceat` goes column by column. As complex numbers there are half as many, and floats
        # that are not negative have the order of their bits, which compare faster.
        sums = np.add.reduceat(vectors.view(np.complex64), tokens.starts).view(np.float32)
        peaks = np.maximum.reduceat(vectors.view(np.int32), tokens.starts).view(np.float32)
        np.divide(sums, np.sqrt(sums[:, :1] / UNIT + 2), out=pooled[:, :WIDTH])
        np.maximum(peaks, 0, out=pooled[:, WIDTH:])
        return pooled

    def outputs(self, pooled: NDArray[np.float64]) -> NDArray[np.float64]:
        """(n, 6): VAD before the raised voice is added, and the polarity logits."""
        hidden = product(pooled, self.hidden)
        hidden += self.hidden_bias
        outputs = product(np.maximum(hidden, 0, out=hidden), self.output)
        outputs += self.output_bias
        return outputs

    def meaning(self, tokens: Tokens, columns: int = MEANINGS) -> NDArray[np.float64]:
        """(n, columns - 1): the topic logits, and then the mean of the words' other values."""
        (stored,) = tokens.table.columns((self, "meanings"), self._word_meanings)
        values = stored.take(tokens.rows, axis=0)[:, :columns].astype(np.float32)
        weights = values[:, :1].copy()
        values[:, 0] = 1
        sums = np.add.reduceat(values * weights, tokens.starts).astype(float)
        means: NDArray[np.float64] = sums[:, 1:] / (sums[:, :1] + UNIT)
        means[:, : len(TOPICS)] = means[:, : len(TOPICS)] * self.topic_scale + self.topic_bias
        return means


def _vectors_of(values: NDArray[Any], weights: NDArray[np.float64]) -> NDArray[np.float64]:
    vectors: NDArray[np.float64] = product(rating_terms(values), weights).round().clip(0, 255)
    vectors[:, 0] = UNIT
    return vectors


@lru_cache(maxsize=16)
def network_in(folder: Path | None, code: str) -> Network | None:
    """A language's model, if it has one."""
    path = folder and folder / FILE_NAME.format(code=code)
    if path is None or not path.exists():
        return None
    with unpacking(path):
        return Network.of(load_arrays(path, kind=KIND, version=FORMAT_VERSION).arrays)
