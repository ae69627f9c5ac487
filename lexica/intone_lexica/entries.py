"""The stored words of one lexicon, and the rules that bring a spelling to its entry."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from marisa_trie import Trie
from numpy.typing import NDArray

from intone_lexica.ratings import Kind

# Stored beside the codes of `Kind`: content in lower case, a name with a capital (grace, Grace).
NAME_IF_CAPITALIZED = 6
LONGEST_WORD = 48

_STRETCH = re.compile(r"([^\W\d_])\1{2,}")
_STRETCHES_TRIED = 3
_COMMON = 10_000


@dataclass(frozen=True)
class Entries:
    """`values` and `kinds` are indexed by a key's number in `trie`. NaN means not rated.

    `common` holds the numbers of the most frequent words.
    """

    trie: Trie
    values: NDArray[np.float32]
    kinds: NDArray[np.uint8]
    common: NDArray[np.int32]

    @classmethod
    def of(
        cls, keys: list[str], values: NDArray[np.floating], kinds: NDArray[np.uint8] | None = None
    ) -> "Entries":
        """Index distinct folded keys. Earlier keys count as more frequent."""
        trie = Trie(keys, weights=1 / np.arange(1.0, len(keys) + 1)) if keys else Trie([])
        numbers = np.fromiter(map(trie.key_id, keys), np.int32, len(keys))
        order = np.argsort(numbers)
        if kinds is None:
            kinds = np.full(len(keys), Kind.content, np.uint8)
        return cls(trie, values[order].astype(np.float32), kinds[order], np.sort(numbers[:_COMMON]))

    def rated(self, numbers: NDArray[np.integer]) -> NDArray[np.float32]:
        """The values of those entries, with 0 for what is not rated."""
        values: NDArray[np.float32] = self.values.take(numbers, axis=0)
        np.putmask(values, np.isnan(values), 0)
        return values

    def is_common(self, key: str) -> bool:
        number = self.trie[key]
        return number in self.common[self.common.searchsorted(number) :][:1]


def is_stretched(key: str) -> bool:
    return _STRETCH.search(key) is not None


def unstretched(key: str) -> Iterator[str]:
    """Yield what "goood" may stand for, with double letters first: "good", then "god"."""
    pieces = _STRETCH.split(key)
    letters = pieces[1::2]
    tried = min(len(letters), _STRETCHES_TRIED)
    for counts in product((2, 1), repeat=tried) if letters else ():
        pieces[1::2] = map(str.__mul__, letters, counts + (1,) * (len(letters) - tried))
        yield "".join(pieces)
