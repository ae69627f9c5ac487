"""What a sentence is about: the weighted mean of its words' topic scores and meanings."""

from dataclasses import dataclass

import numpy as np
from marisa_trie import Trie
from numpy.typing import NDArray

from intone.rate.arithmetic import Matrix
from intone.words.word_table import IS_CONTENT, IS_NAME, Columns, Tokens, WordTable

GENERAL = "general"
TOPICS = (
    "entertainment",
    "geography",
    "health",
    "politics",
    "science/technology",
    "sports",
    "travel",
)
MEANINGS = 12  # directions in which words differ most, apart from their topic
DAMPING = 64  # the weight of an imaginary word without meaning, so that one word decides little
_SHORTEST_STEM, _LONGEST_ENDING = 6, 3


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


def topical_entries(
    trie: Trie, entries: NDArray[np.int32], table: WordTable, rows: slice
) -> NDArray[np.int32]:
    """The entry of each of those words, or -1 if it says nothing of a topic."""
    kinds = table.ratings()[2][rows]
    found = np.array([trie.get(nearest_key(trie, key), -1) for key in table.keys[rows]], np.intp)
    counts = (found >= 0) & ((kinds == IS_CONTENT) | (kinds == IS_NAME))
    return np.where(counts, entries[found], -1).clip(-1)


@dataclass(frozen=True, eq=False)
class Topics:
    """One language's table of meanings. Its last row is zeros."""

    trie: Trie
    entries: NDArray[np.int32]  # by the trie's number: the row of `meanings`
    meanings: NDArray[np.int8]  # a word's weight, its scores for `TOPICS`, and `MEANINGS` more
    scale: Matrix
    bias: Matrix

    def _word_meanings(self, table: WordTable, rows: slice) -> Columns:
        return (self.meanings[topical_entries(self.trie, self.entries, table, rows)],)

    def means(self, tokens: Tokens, count: int) -> Matrix:
        """(n, count): the topic logits, and then the mean of the words' other values."""
        (stored,) = tokens.table.columns(self, self._word_meanings)
        values = stored.take(tokens.rows, axis=0)[:, : 1 + count].astype(np.float32)
        weights = values[:, :1].copy()
        values[:, 0] = 1
        sums = np.add.reduceat(values * weights, tokens.starts).astype(float)
        means: Matrix = sums[:, 1:] / (sums[:, :1] + DAMPING)
        means[:, : len(TOPICS)] = means[:, : len(TOPICS)] * self.scale + self.bias
        return means
