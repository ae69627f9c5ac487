"""The two pieces of arithmetic that models share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]


def product(rows: NDArray[Any], matrix: NDArray[Any]) -> NDArray[Any]:
    """`rows @ matrix`, in blocks too small for OpenBLAS to share among threads.

    Its threads spin while they wait, which can halve the chain's speed on a busy machine.
    """
    block = max(1, 2**18 // matrix.size)
    if len(rows) <= block:
        return rows.dot(matrix)  # type: ignore[no-any-return]
    inner, outer = matrix.shape
    whole = len(rows) - len(rows) % block
    result = np.empty((len(rows), outer), np.result_type(rows, matrix))
    blocks = rows[:whole].reshape(-1, block, inner)
    np.matmul(blocks, matrix, out=result[:whole].reshape(-1, block, outer))
    np.matmul(rows[whole:], matrix, out=result[whole:])
    return result


def softmax(logits: Matrix) -> Matrix:
    """Each row's logits as chances."""
    chances: Matrix = np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))
    return chances
