"""Pretrained word vectors: a spaCy pipeline's table, or a word2vec or fastText text file."""

import os
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from intone_lexica.errors import IntoneError
from intone_lexica.expansion.similarity import Advance
from intone_lexica.files.streams import read_blocks
from intone_lexica.folding import fold

_COUNT_AND_WIDTH = re.compile(r"\s*\d+[ \t]\d+[ \t]*[\r\n]")
_NUMBER_AT_END = re.compile(r" -?\d*\.\d+$")


@dataclass(frozen=True)
class VectorTable:
    """`vocabulary[i]` has the vector `matrix[rows[i]]`. Words may share a row."""

    vocabulary: list[str]
    rows: NDArray[np.intp]
    matrix: NDArray[np.float32]

    @cached_property
    def _places(self) -> tuple[dict[str, int], dict[str, int]]:
        firsts: dict[str, int] = {}
        lower_case: dict[str, int] = {}
        for place, word in enumerate(self.vocabulary):
            first = firsts.setdefault(fold(word), place)
            # German "angst" is a rare misspelling of "Angst", but English "Bush" is not "bush".
            if word.islower() and place < 3 * first + 1000:
                lower_case[word] = place
        return firsts, lower_case

    @property
    def usual(self) -> dict[str, int]:
        """The place in `vocabulary` of the first spelling of each folded word."""
        return self._places[0]

    def embed(self, words: Sequence[str]) -> NDArray[np.float32]:
        places = np.array([self.place(word) for word in words], np.intp)
        vectors = self.matrix[self.rows[places]]
        vectors[places < 0] = 0
        return vectors

    def place(self, word: str) -> int:
        """Where `vocabulary` has the usual spelling of a word, or -1."""
        place = self._places[1].get(word.lower())
        return self.usual.get(fold(word), -1) if place is None else place


def read_vectors(
    source: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    advance: Advance = lambda done: None,
) -> VectorTable:
    """Read a text file, plain or compressed, or else a spaCy pipeline by folder or by name."""
    path = Path(source)
    if path.is_dir():
        return _read_pipeline(path)
    if path.exists():
        return _read_text(path, encoding, advance)
    package = find_spec(str(source)) if str(source).isidentifier() else None
    if package is None or package.origin is None:
        raise IntoneError(f"{source} is neither a file of vectors nor an installed spaCy pipeline")
    return _read_pipeline(Path(package.origin).parent)


def _read_pipeline(folder: Path) -> VectorTable:
    # A package keeps its pipeline one level down.
    found = [*folder.glob("vocab/key2row"), *folder.glob("*/vocab/key2row")]
    if not found:
        raise IntoneError(f"{folder} is not a spaCy pipeline with word vectors")
    from spacy.vocab import Vocab

    vocab = Vocab().from_disk(found[0].parent, exclude=["lookups"])
    key_rows = vocab.vectors.key2row
    if not key_rows:
        raise IntoneError(f"{folder} has no word vectors: take a pipeline named _md or _lg")
    return VectorTable(
        [vocab.strings[key] for key in key_rows],
        np.fromiter(key_rows.values(), np.intp),
        np.asarray(vocab.vectors.data, np.float32),
    )


def _read_text(path: Path, encoding: str | None, advance: Advance) -> VectorTable:
    if path.suffix == ".bin" or ".bin" in path.suffixes[-2:]:
        raise IntoneError(f"{path} is a binary model: give its text form, a .vec or .txt file")
    words: list[str] = []
    blocks: list[NDArray[np.float32]] = []
    for text in read_blocks(path, encoding=encoding, advance=advance):
        header = None if words else _COUNT_AND_WIDTH.match(text)
        lines = text[header.end() if header else 0 :].replace("\r", "\n").split("\n")
        rows = [line.replace("\t", " ").partition(" ") for line in lines if line.strip()]
        if rows:
            width = blocks[0].shape[1] if blocks else len(rows[0][2].split())
            block_words, block = _parse(rows, width, path)
            words += block_words
            blocks.append(block)
    if not words:
        raise IntoneError(f"{path} holds no vectors")
    return VectorTable(words, np.arange(len(words)), np.concatenate(blocks))


def _parse(
    rows: list[tuple[str, str, str]], width: int, path: Path
) -> tuple[list[str], NDArray[np.float32]]:
    with suppress(ValueError), warnings.catch_warnings(action="ignore"):
        block = np.loadtxt([numbers for _, _, numbers in rows], np.float32, comments=None, ndmin=2)
        if block.shape == (len(rows), width) and np.isfinite(block).all():
            return [word for word, _, _ in rows], block
    # Line by line is slow, but names the bad line and reads GloVe's few words with spaces.
    words, block = [], np.empty((len(rows), width), np.float32)
    for row, line in enumerate(map("".join, rows)):
        word, *numbers = line.rstrip().rsplit(" ", width)
        try:
            block[row] = numbers if len(numbers) == width > 0 else np.nan
        except ValueError:
            block[row] = np.nan
        extra = _NUMBER_AT_END.search(word)
        if extra or not width or not np.isfinite(block[row]).all():
            raise IntoneError(
                f"{path}: the line {line[:40]!r} is not a word and {width or 'its'} numbers, "
                "as in a word2vec or fastText text file"
            )
        words.append(word)
    return words, block
