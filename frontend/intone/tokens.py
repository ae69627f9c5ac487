"""Sentences as rows of a word table, so that each distinct word is worked on once."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from struct import Struct
from threading import RLock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intone.data import Sentence, Word
from intone.language import Language
from intone.tokenizer import tokenizer_for
from intone_lexica import Kind, Lexicon, Source

_MOST_ENTRIES = 150_000
_MOST_CHARACTERS = 1_500_000

_pack_row = Struct("i").pack

Columns = tuple[NDArray[Any], ...]

# As plain numbers, which NumPy compares many times faster than members of an enum.
IS_CONTENT, IS_FUNCTION, IS_NUMBER, IS_NAME, IS_GROUP, IS_PUNCTUATION = map(int, Kind)
FROM_USER, ESTIMATED = int(Source.user), int(Source.estimated)


class _ChunkRows(dict[str, bytes]):
    """The packed rows of each run between spaces. It adds what it lacks, so a hit stays in C."""

    __slots__ = ("_rows", "_tokenize", "characters", "forms")

    def __init__(self, tokenize: Callable[[str], Sequence[str]]) -> None:
        self.forms: list[str] = []
        self.characters = 0
        self._rows: dict[str, bytes] = {}
        self._tokenize = tokenize

    def __missing__(self, chunk: str) -> bytes:
        rows, packed = self._rows, b""
        for form in self._tokenize(chunk):
            row = rows.get(form)
            if row is None:
                row = rows[form] = _pack_row(len(rows))
                self.forms.append(form)
            packed += row
        self[chunk] = packed
        self.characters += len(chunk)
        return packed


class WordTable:
    """The distinct tokens seen so far in one language, a row each, as they were written.

    Rows are only ever added. A full table is replaced, and lives on while a sentence needs it.
    """

    def __init__(self, language: Language, lexicon: Lexicon) -> None:
        self.language = language
        self.lexicon = lexicon
        self._chunks = _ChunkRows(language.tokenizer or tokenizer_for(language.code))
        self.forms = self._chunks.forms
        self.keys: list[str] = []  # the lexicon entry of each form; filled by `ratings`
        self._columns: dict[Hashable, tuple[int, Columns]] = {}
        self._lock = RLock()

    @property
    def full(self) -> bool:
        entries = len(self._chunks) + len(self.forms)
        return entries > _MOST_ENTRIES or self._chunks.characters > _MOST_CHARACTERS

    def tokenize(self, sentences: Sequence[Sentence]) -> None:
        """Point each sentence at its rows."""
        rows_of, join = self._chunks.__getitem__, b"".join
        with self._lock:
            for sentence in sentences:
                chunks = sentence.chunks or sentence.text.split()
                if sentence.unspoken:
                    chunks += sentence.unspoken.split()
                sentence.token_ids = join(map(rows_of, chunks))
                sentence.table, sentence.chunks = self, None

    def columns(self, owner: Hashable, compute: Callable[[WordTable, slice], Columns]) -> Columns:
        """Arrays with a row for each word, kept under `owner`. They may have spare rows.

        `compute(table, rows)` is called for the rows that are new since the last call.
        """
        done, arrays = self._columns.get(owner, (-1, ()))
        if done == len(self.forms):
            return arrays
        with self._lock:
            done, arrays = self._columns.get(owner, (0, ()))
            size = len(self.forms)
            if arrays and done == size:
                return arrays
            fresh = compute(self, slice(done, size))
            if not arrays or size > len(arrays[0]):
                grown = tuple(np.empty((2 * size, *new.shape[1:]), new.dtype) for new in fresh)
                for larger, old in zip(grown, arrays, strict=False):
                    larger[:done] = old[:done]
                arrays = grown
            for array, new in zip(arrays, fresh, strict=True):
                array[done:size] = new
            self._columns[owner] = (size, arrays)
            return arrays

    def ratings(self) -> Columns:
        """By row: the VAD that a word carries into a sentence, its `Source` and its `Kind`."""
        return self.columns("ratings", WordTable._rate)

    def words(self, sentence: Sentence) -> list[Word]:
        rows = np.frombuffer(sentence.token_ids, np.int32)
        values, sources, kinds = (column[rows] for column in self.ratings())
        rounded = values.astype(float).round(3).tolist()
        words = []
        end = 0
        for row, vad, source, kind in zip(rows.tolist(), rounded, sources, kinds, strict=True):
            form = self.forms[row]
            offset = sentence.text.find(form, end)
            if offset < 0:  # unspoken
                continue
            end = offset + len(form)
            if kind != IS_PUNCTUATION:
                words.append(Word(form, offset, vad[0], vad[1], vad[2], _SOURCE_NAMES[source]))
        return words

    def _rate(self, rows: slice) -> Columns:
        rated = self.lexicon.rate(self.forms[rows], estimate_names=False)
        self.keys += rated.keys
        felt = rated.values.copy()
        felt[rated.kinds != IS_CONTENT] = 0
        return felt, rated.sources, rated.kinds

    def __deepcopy__(self, memo: object) -> WordTable:
        return self


_SOURCE_NAMES = {source.value: source.name for source in Source}


@dataclass(slots=True)
class Tokens:
    """The tokens of some sentences that share a table, end to end. No sentence is empty."""

    table: WordTable
    sentences: Sequence[Sentence]
    places: Sequence[int]  # of those sentences in the batch that they came from
    rows: NDArray[np.intp]  # of each token in the table
    starts: NDArray[np.intp]  # of each sentence in `rows`

    @property
    def lengths(self) -> NDArray[np.intp]:
        return np.diff(self.starts, append=len(self.rows))


def tokens_of(sentences: Sequence[Sentence]) -> Iterator[Tokens]:
    """A batch's tokens, table by table. Sentences without tokens are in no group."""
    groups: dict[WordTable | None, list[int]] = {}
    for place, sentence in enumerate(sentences):
        if sentence.token_ids:
            groups.setdefault(sentence.table, []).append(place)
    for table, places in groups.items():
        assert table is not None
        members = sentences if len(places) == len(sentences) else [sentences[i] for i in places]
        packed = [sentence.token_ids for sentence in members]
        bounds = np.array([0, *accumulate(map(len, packed))], np.intp) >> 2
        rows = np.frombuffer(b"".join(packed), np.int32).astype(np.intp)
        yield Tokens(table, members, places, rows, bounds[:-1])
