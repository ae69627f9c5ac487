"""Pretrained word vectors: a spaCy pipeline's table, or a word2vec or fastText text file."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from intone_lexica.errors import IntoneError


@dataclass(frozen=True)
class VectorTable:
    """`words[i]` has the vector `matrix[rows[i]]`. Words may share a row."""

    words: list[str]
    rows: NDArray[np.intp]
    matrix: NDArray[np.float32]


def read_spacy_vectors(pipeline: str | Path) -> VectorTable:
    """Read the vectors of an installed pipeline, or of one in a folder, and nothing else of it."""
    import spacy

    folder = Path(pipeline)
    if not folder.is_dir():
        folder = spacy.util.get_package_path(str(pipeline))
    # A package keeps its pipeline one level down.
    found = [*folder.glob("vocab/key2row"), *folder.glob("*/vocab/key2row")]
    if not found:
        raise IntoneError(f"{pipeline} is not a spaCy pipeline with word vectors")
    vocab = spacy.vocab.Vocab().from_disk(found[0].parent, exclude=["lookups"])
    key_rows = vocab.vectors.key2row
    if not key_rows:
        raise IntoneError(f"{pipeline} has no word vectors: take a pipeline named _md or _lg")
    return VectorTable(
        [vocab.strings[key] for key in key_rows],
        np.fromiter(key_rows.values(), np.intp),
        np.asarray(vocab.vectors.data, np.float32),
    )
