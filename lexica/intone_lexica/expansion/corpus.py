"""Counting which words stand near which in a corpus."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from intone_lexica.entries import LONGEST_WORD
from intone_lexica.errors import IntoneError
from intone_lexica.expansion.similarity import Advance, Matrix
from intone_lexica.files.streams import read_blocks
from intone_lexica.folding import fold

# Not \w, which leaves out combining marks and so would cut the words of many scripts apart.
_LETTER = (
    r"[^\x00-@\[-`{-\xac\xae-\xbf×÷\u0964\u0965\u060c\u061f\u2000-\u200b\u200e-\u2bff\u3000-\u3003]"
)
_TOKEN = re.compile(rf"{_LETTER}+(?:['’-]{_LETTER}+)*|[\n\r]")
_LINE_END, _NOT_A_WORD = -1, -2
_SMALLEST_SHARD = 24_000_000
# Tokens are made a stretch at a time, so that they stay in the processor's cache.
_STRETCH = re.compile(r"(?s).{1,50000}\S*")


@dataclass(frozen=True)
class Counts:
    """`pairs[i, j]` is how often word j stands within the window of word i, on either side.

    Words are folded, and ordered from the most frequent down; `spellings` are as first met.
    """

    words: list[str]
    spellings: list[str]
    frequencies: NDArray[np.int64]
    pairs: Matrix


def count_corpus(
    paths: Iterable[str | os.PathLike[str]],
    *,
    window: int = 1,
    jobs: int | None = None,
    encoding: str | None = None,
    advance: Advance = lambda done: None,
) -> Counts:
    """Count text files, plain or compressed. `advance` is told of the bytes read."""
    blocks = (
        block for path in paths for block in read_blocks(path, encoding=encoding, advance=advance)
    )
    return count_texts(_joined(blocks), window=window, jobs=jobs)


def _joined(texts: Iterable[str]) -> Iterator[str]:
    """Each shard costs a pass over the vocabulary, so blocks and small files share one."""
    held: list[str] = []
    size = 0
    for text in texts:
        held.append(text)
        size += len(text)
        if size >= _SMALLEST_SHARD:
            shard, held, size = "\n".join(held), [], 0
            yield shard
    yield "\n".join(held)


def count_texts(texts: Iterable[str], *, window: int = 1, jobs: int | None = None) -> Counts:
    """Count each text as one shard, through joblib. A window never crosses the end of a line.

    Only the counts and the shards being worked on are in memory.
    """
    from joblib import Parallel, delayed

    if window < 1:
        raise IntoneError(f"the window must be at least 1 word, not {window}")
    shards = Parallel(n_jobs=jobs, return_as="generator", batch_size=1)(
        delayed(_count_shard)(text, window) for text in texts
    )
    numbers: dict[str, int] = defaultdict(count().__next__)
    spellings: list[str] = []
    frequencies = np.zeros(0, np.int64)
    sums: list[Matrix] = []
    for shard in shards:
        renumbered = np.fromiter(map(numbers.__getitem__, shard.words), np.int32, len(shard.words))
        spellings += [shard.spellings[at] for at in np.flatnonzero(renumbered >= len(spellings))]
        frequencies = np.pad(frequencies, (0, len(numbers) - len(frequencies)))
        frequencies[renumbered] += shard.frequencies
        sums.append(_renumbered(shard.pairs, renumbered, len(numbers)))
        # Adding sums of like size, not each shard to the whole, keeps the work near linear.
        while len(sums) > 1 and sums[-2].nnz <= 3 * sums[-1].nnz:
            _add_last_two(sums)
    if not numbers:
        raise IntoneError("the corpus holds no words")
    while len(sums) > 1:
        _add_last_two(sums)
    order = np.argsort(-frequencies, kind="stable")
    forward = _renumbered(sums.pop(), np.argsort(order).astype(np.int32), len(order))
    words = list(numbers)
    return Counts(
        [words[at] for at in order],
        [spellings[at] for at in order],
        frequencies[order],
        forward + forward.T,
    )


def _add_last_two(sums: list[Matrix]) -> None:
    newer, older = sums.pop(), sums.pop()
    older.resize(newer.shape)
    sums.append(older + newer)


def _renumbered(pairs: Matrix, numbers: NDArray[np.int32], size: int) -> Matrix:
    cells = pairs.tocoo(copy=False)
    return sparse.csr_array((cells.data, (numbers[cells.row], numbers[cells.col])), (size, size))


def _count_shard(text: str, window: int) -> Counts:
    """Count only the pairs that read forward, in the order in which words are met."""
    forms: dict[str, int] = defaultdict(count().__next__)
    stretches = (_TOKEN.findall(text, *each.span()) for each in _STRETCH.finditer(text))
    written = np.fromiter(map(forms.__getitem__, chain.from_iterable(stretches)), np.int32)
    firsts: dict[str, tuple[int, str]] = {}

    def number(form: str) -> int:
        if form in "\r\n":
            return _LINE_END
        key = fold(form)
        if not key or len(key) > LONGEST_WORD or key.isspace():
            return _NOT_A_WORD
        return firsts.setdefault(key, (len(firsts), form))[0]

    tokens = np.fromiter(map(number, forms), np.int64, len(forms))[written]
    lines = np.cumsum(tokens == _LINE_END)[tokens >= 0]
    tokens = tokens[tokens >= 0]
    size = len(firsts)
    pairs = sparse.csr_array((size, size), dtype=np.int64)
    for distance in range(1, window + 1):
        together = lines[:-distance] == lines[distance:]
        if not together.any():
            break
        codes = (tokens[:-distance] * size + tokens[distance:])[together]
        cells, times = np.unique(codes, return_counts=True)
        places = (np.int32(cells // size), np.int32(cells % size))
        pairs += sparse.csr_array((times, places), (size, size))
    frequencies = np.bincount(tokens, minlength=size)
    return Counts(list(firsts), [form for _, form in firsts.values()], frequencies, pairs)
