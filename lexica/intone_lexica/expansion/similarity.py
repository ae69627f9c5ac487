"""Similarity between words: the cosine of their vectors, from one source or several."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

# A NumPy array or a SciPy sparse array, with one row a word.
Matrix = Any
# Told how much of a long job has just been done.
Advance = Callable[[int], None]


class Similarity(Protocol):
    """A source of word vectors: a corpus, a table of vectors or an encoder."""

    @property
    def vocabulary(self) -> Sequence[str]:
        """Spellings of the words that it knows, most frequent first. An encoder lists none."""

    def embed(self, words: Sequence[str]) -> Matrix:
        """One row a word, and a row of zeros for a word that it does not know."""


@dataclass(frozen=True)
class Points:
    """Words placed by one or more similarities. Fusion joins their unit vectors end to end."""

    blocks: tuple[Matrix, ...]
    covered: NDArray[np.bool_]

    @classmethod
    def of(cls, similarities: Sequence[Similarity], words: Sequence[str]) -> "Points":
        return cls.fused([similarity.embed(words) for similarity in similarities])

    @classmethod
    def fused(cls, blocks: Sequence[Matrix]) -> "Points":
        lengths = np.array([_row_lengths(block) for block in blocks])
        known = (lengths > 0).sum(axis=0)
        factors = np.divide(
            1, lengths * np.sqrt(known), out=np.zeros_like(lengths), where=lengths > 0
        )
        return cls(tuple(map(_scale_rows, blocks, factors)), known > 0)

    def __len__(self) -> int:
        return len(self.covered)

    def __getitem__(self, rows: NDArray[np.intp] | slice) -> "Points":
        return Points(tuple(block[rows] for block in self.blocks), self.covered[rows])

    def cosines(self, others: "Points") -> NDArray[np.float32]:
        products = (
            ours @ theirs.T for ours, theirs in zip(self.blocks, others.blocks, strict=True)
        )
        total, *rest = (each.toarray() if sparse.issparse(each) else each for each in products)
        for each in rest:
            total += each
        return np.asarray(total, np.float32)


def _row_lengths(block: Matrix) -> NDArray[np.float32]:
    is_sparse = sparse.issparse(block)
    squares = (block * block).sum(axis=1) if is_sparse else np.einsum("ij,ij->i", block, block)
    return np.asarray(np.sqrt(squares), np.float32)


def _scale_rows(block: Matrix, factors: NDArray[np.float32]) -> Matrix:
    if sparse.issparse(block):
        return sparse.csr_array(sparse.diags_array(factors) @ block)
    return block * factors[:, None]
