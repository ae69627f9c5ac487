"""The two pieces of arithmetic that models share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]


def product(
    rows: NDArray[Any], matrix: NDArray[Any], out: NDArray[Any] | None = None
) -> NDArray[Any]:
    """`rows @ matrix`, in blocks too small for OpenBLAS to share among threads.

    Its threads spin while they wait, which can halve the chain's speed on a busy machine.
    """
    block = max(1, 2**17 // matrix.size)
    if len(rows) <= block:
        return np.asarray(np.matmul(rows, matrix, out))
    inner, outer = matrix.shape
    whole = len(rows) - len(rows) % block
    result = np.empty((len(rows), outer), np.result_type(rows, matrix)) if out is None else out
    blocks = rows[:whole].reshape(-1, block, inner)
    np.matmul(blocks, matrix, out=result[:whole].reshape(-1, block, outer))
    np.matmul(rows[whole:], matrix, out=result[whole:])
    return result


def softmax(logits: Matrix) -> Matrix:
    """Each row's logits as chances."""
    odds: Matrix = np.exp(logits - logits.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds
