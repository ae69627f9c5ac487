"""What a lexicon says of a batch of words."""

from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

DIMENSIONS = ("valence", "arousal", "dominance")


class Source(IntEnum):
    """Where a word's values come from."""

    lexicon = 0
    user = 1
    estimated = 2


class Kind(IntEnum):
    """What sort of word it is. Only `content` carries feeling into a sentence."""

    content = 0
    function = 1
    number = 2
    name = 3  # type: ignore[assignment]  # a member's own .name still works
    group = 4
    punctuation = 5


class Ratings(NamedTuple):
    """One row a word.

    `values` are valence, arousal and dominance from -1 to 1. `sources` and `kinds` are codes of
    `Source` and `Kind`. `keys` hold the entry that each word resolved to, or its nearest known
    part, or else its folded form.
    """

    values: "NDArray[np.float32]"
    sources: "NDArray[np.uint8]"
    kinds: "NDArray[np.uint8]"
    keys: list[str]
