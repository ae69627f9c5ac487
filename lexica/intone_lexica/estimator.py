"""Ratings for a word that a lexicon lacks, from its parts.

The estimate is a sum of weights for the word's character n-grams, and of the ratings of known
words in or near it: its beginning, its end, and words that differ in their ending. How much each
of those counts depends on what is left over, and is learned from the lexicon itself, so that
"un-" turns a rating round and "-s" keeps it, in any language.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from marisa_trie import Trie
from numpy.typing import NDArray

from intone_lexica.entries import Entries

GRAM_UNIT = 1 / 400
SHORTEST_TYPO = 5

_SHORTEST_PART = 3
_LONGEST_AFFIX = 6
_SIBLINGS = 2
_GRAM_SIZES = (3, 5)
# A gram's hash is the sum of its letters times these powers of one number, which may overflow.
_POWERS = np.array(
    [
        [pow(0x9E3779B1, size - at, 2**32) if at < size else 0 for size in _GRAM_SIZES]
        for at in range(max(_GRAM_SIZES))
    ],
    np.uint32,
)
_VARIANT_TRUST = 0.8

# A known word, its number in the trie, and the two contexts that set its weight.
Part = tuple[str, int, str, str]


def find_parts(trie: Trie, key: str) -> list[Part]:
    """Known words in or near `key`, other than itself. The nearest comes first."""
    size = len(key)
    parts: list[Part] = []
    number = trie.get

    for cut in range(1, min(5, size - _SHORTEST_PART)):
        siblings = [item for item in islice(trie.iteritems(key[:-cut]), 3) if item[0] != key]
        if siblings:
            siblings = siblings[:_SIBLINGS]
            for word, found in siblings:
                added = min(len(word) - size + cut, 5)
                shape = f"~{min(size - cut, 8)},{cut},{added},{len(siblings)}"
                parts.append((word, found, shape, f"~{key[-cut:]}"))
            break

    beginnings = trie.prefixes(key[:-1])
    if beginnings and (end := len(beginnings[-1])) >= _SHORTEST_PART:
        shape = f"<{min(end, 8)},{min(size - end, _LONGEST_AFFIX)},{len(parts)}"
        part = (key[:end], trie[key[:end]], shape, f"<{key[end:]}")
        parts.insert(0 if size - end <= 2 else len(parts), part)

    for start in range(1, size - _SHORTEST_PART + 1):
        if (found := number(key[start:])) is not None:
            shape = f">{min(size - start, 8)},{min(start, _LONGEST_AFFIX)},{len(parts)}"
            parts.append((key[start:], found, shape, f">{key[:start]}"))
            break
    return parts


def hash_grams(keys: Sequence[str], buckets: int) -> NDArray[np.uint32]:
    """One row of bucket numbers a key. Bucket 0 pads the rows and must weigh nothing."""
    longest = max(_GRAM_SIZES)
    width = max(map(len, keys)) + 1 + longest
    letters = np.array([f"<{key}>" for key in keys], f"U{width}")
    shape = len(keys), width - longest + 1, longest
    windows = np.ndarray(shape, np.uint32, letters, strides=(4 * width, 4, 4))
    hashes: NDArray[np.uint32] = ((windows @ _POWERS) >> 12) % buckets
    return hashes.reshape(len(keys), -1)


def slips(key: str) -> Iterator[str]:
    """The key, and the key less one letter. Two words a typo apart have one of these in common.

    The first letter stays: it is seldom mistyped, and it is all that parts social from asocial.
    """
    yield key
    for at in range(1, len(key)):
        yield key[:at] + key[at + 1 :]


@dataclass(frozen=True)
class Estimator:
    """Learned weights, and an index from the `slips` of common words of feeling to their entry."""

    gram_weights: NDArray[np.int8]
    contexts: dict[str, int]
    context_weights: NDArray[np.float32]
    typos: Trie
    typo_entries: NDArray[np.int32]
    # Of comparatives and superlatives. A lexicon has too few for their weights to be learned.
    degree_endings: tuple[str, ...] = ()

    def estimate(
        self, entries: Entries, keys: Sequence[str]
    ) -> tuple[NDArray[np.float32], list[str]]:
        """Return (n, 3) values, and each key's nearest known word, or the key itself."""
        nearest = list(keys)
        parsed: list[int] = []
        # In fours: each term adds to one row one entry's values, weighed by two contexts.
        terms: list[int] = []
        variants: dict[int, int] = {}  # of one entry: mistyped, or in another degree
        context = self.contexts.get
        for row, key in enumerate(keys):
            if (meant := self._plain_degree(entries, key)) is None:
                meant = self._meant(key)
            if meant is not None:
                variants[row] = meant
                nearest[row] = entries.trie.restore_key(meant)
            elif parts := find_parts(entries.trie, key):
                parsed.append(row)
                for _, number, shape, rest in parts:
                    terms += row, number, context(shape, 0), context(rest, 0)
                nearest[row] = _nearest(key, parts)
        values = np.zeros((len(keys), 3), np.float32)
        if parsed:
            grams = hash_grams([keys[row] for row in parsed], len(self.gram_weights))
            # Whole numbers sum alike whatever the width of the batch.
            sums = np.add.reduce(self.gram_weights.take(grams.T, axis=0), dtype=np.int32)
            values[parsed] = sums * GRAM_UNIT
            columns = np.array(terms).reshape(-1, 4).T
            weights = np.add.reduce(self.context_weights.take(columns[2:], axis=0))
            np.add.at(values, columns[0], weights * feeling_of(entries, columns[1]))
        for row, meant in variants.items():
            values[row] = entries.values[meant] * _VARIANT_TRUST
        return np.minimum(np.maximum(values, -1.0), 1.0), nearest

    def _plain_degree(self, entries: Entries, key: str) -> int | None:
        if not key.endswith(self.degree_endings):
            return None
        stem = key.removesuffix(next(filter(key.endswith, self.degree_endings)))
        return entries.trie.get(stem) if len(stem) > _SHORTEST_PART else None

    def _meant(self, key: str) -> int | None:
        if len(key) >= SHORTEST_TYPO:
            # If no slip begins as the key does, only dropping one of those letters can help.
            is_early = next(self.typos.iterkeys(key[:SHORTEST_TYPO]), None) is None
            for found in map(
                self.typos.get, islice(slips(key), SHORTEST_TYPO if is_early else None)
            ):
                if found is not None:
                    return int(self.typo_entries[found])
        return None


def feeling_of(entries: Entries, numbers: NDArray[np.integer]) -> NDArray[np.float32]:
    """The values of entries, with nothing for names, groups and other words that carry none."""
    values: NDArray[np.float32] = entries.rated(numbers)
    values[entries.kinds.take(numbers).nonzero()] = 0
    return values


def _nearest(key: str, parts: list[Part]) -> str:
    """The known word that stands for `key`, if one makes up at least half of it."""
    for word, _, shape, rest in parts:
        if shape[0] == "~":
            close = abs(len(word) - len(key)) <= 2 and len(rest) <= 3 and len(key) >= 6
        else:
            # A short prefix is as likely as not a negation, so what follows it does not stand in.
            close = len(word) * 2 >= len(key) and len(rest) > (4 if shape[0] == ">" else 0)
            close &= len(word) > _SHORTEST_PART and (shape[0] == ">" or len(rest) <= 3)
        if close:
            return word
    return key
