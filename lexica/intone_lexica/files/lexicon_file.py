"""The stored form of a lexicon."""

import codecs
import math
import os
from typing import Any, NamedTuple

import numpy as np
from marisa_trie import Trie
from numpy.typing import NDArray

from intone_lexica.entries import Entries
from intone_lexica.errors import IntoneError
from intone_lexica.estimator import Estimator
from intone_lexica.ratings import DIMENSIONS
from intone_lexica.storage import atomic_write, load_arrays, save_arrays

# In the column "source" of a table, this tells estimates from a user's deliberate overrides.
EXPANDED = "expanded"

_KIND, _VERSION = "lexicon", 1
_STEPS = 100
_NOT_RATED = -128


class Contents(NamedTuple):
    entries: Entries
    estimator: Estimator
    metadata: dict[str, Any]


def quantized(values: NDArray[np.floating]) -> NDArray[np.int8]:
    """Hundredths, which is finer than two groups of raters agree."""
    steps = np.rint(values.clip(-1, 1) * _STEPS)
    return np.where(np.isnan(steps), _NOT_RATED, steps).astype(np.int8)


def dequantized(steps: NDArray[np.int8]) -> NDArray[np.float32]:
    values: NDArray[np.float32] = np.divide(steps, _STEPS, dtype=np.float32)
    values[steps == _NOT_RATED] = np.nan
    return values


def write_lexicon(path: str | os.PathLike[str], contents: Contents) -> None:
    entries, estimator, metadata = contents
    arrays: dict[str, NDArray[Any]] = {
        "keys": np.frombuffer(entries.trie.tobytes(), np.uint8),
        "values": quantized(entries.values),
        "kinds": entries.kinds,
        "common": entries.common,
        "gram_weights": estimator.gram_weights,
        "contexts": np.frombuffer("\n".join(estimator.contexts).encode(), np.uint8),
        "context_weights": estimator.context_weights,
        "typos": np.frombuffer(estimator.typos.tobytes(), np.uint8),
        "typo_entries": estimator.typo_entries,
    }
    save_arrays(path, kind=_KIND, version=_VERSION, metadata=metadata, arrays=arrays)


def write_table(path: str | os.PathLike[str], entries: Entries, delimiter: str) -> None:
    import csv

    with atomic_write(path) as file:
        writer = csv.writer(
            codecs.getwriter("utf-8")(file), delimiter=delimiter, lineterminator="\n"
        )
        writer.writerow(["word", *(f"{name} -1..1" for name in DIMENSIONS), "source"])
        values = entries.values.tolist()
        for key, number in sorted(entries.trie.items()):
            # A spreadsheet would run these as formulas.
            if not key.startswith(("=", "+", "-", "@")):
                cells = ["" if math.isnan(value) else f"{value:.2f}" for value in values[number]]
                writer.writerow([key, *cells, EXPANDED])


def read_lexicon(path: str | os.PathLike[str]) -> Contents:
    metadata, arrays, _ = load_arrays(path, kind=_KIND, version=_VERSION)
    try:
        entries = Entries(
            _trie(arrays["keys"]),
            dequantized(arrays["values"]),
            arrays["kinds"],
            arrays["common"],
        )
        contexts = arrays["contexts"].tobytes().decode().split("\n")
        estimator = Estimator(
            arrays["gram_weights"],
            {name: index for index, name in enumerate(contexts)},
            arrays["context_weights"],
            _trie(arrays["typos"]),
            arrays["typo_entries"],
        )
        size = len(entries.trie)
        whole = (
            (entries.values.shape, entries.kinds.shape) == ((size, 3), (size,))
            and estimator.context_weights.shape == (len(contexts), 3)
            and estimator.typo_entries.shape == (len(estimator.typos),)
            and estimator.typo_entries.max(initial=-1) < size
        )
    except (KeyError, ValueError, TypeError, RuntimeError):
        whole = False
    if not whole:
        raise IntoneError(f"{path} is damaged: it cannot be read as a {_KIND}")
    return Contents(entries, estimator, metadata)


def _trie(stored: NDArray[np.uint8]) -> Trie:
    return Trie().frombytes(stored.tobytes())
