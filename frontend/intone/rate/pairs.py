"""Common pairs of words, as `sudden death` or `came back`, which mean more than their parts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

_SLOTS = 524_287  # a prime


def pair_keys(before: NDArray[np.int32], entries: NDArray[np.int32]) -> NDArray[np.int32]:
    """A number for each pair of a vocabulary's entries, of which there are fewer than 2**16."""
    return (before << 16) + entries


@dataclass(frozen=True, eq=False)
class Pairs:
    keys: NDArray[np.int32]  # by row, the commonest first. Row 0 stands for every other pair.

    @cached_property
    def _rows_by_slot(self) -> NDArray[np.uint16]:
        """A hash table, several times as fast as a search. The commoner of two keeps a slot."""
        rows = np.zeros(_SLOTS, np.uint16)
        rows.put(self.keys[:0:-1] % _SLOTS, np.arange(len(self.keys))[:0:-1])
        return rows

    def rows(self, keys: NDArray[np.int32]) -> NDArray[np.uint16]:
        rows = self._rows_by_slot.take(keys % _SLOTS)
        rows *= self.keys.take(rows) == keys
        return rows
