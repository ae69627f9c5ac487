"""Sentences as rows of a word table, so that each distinct word is worked on once."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, compress, count
from struct import Struct
from threading import RLock
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from intone.data import Sentence, Word
from intone.language import Language
from intone.words.function_words import mark_function_words
from intone.words.tokenizer import tokenizer_for
from intone_lexica import Kind, Lexicon, Source

_MOST_ENTRIES = 150_000
_MOST_CHARACTERS = 1_500_000

_pack_row = Struct("n").pack  # as an `np.intp`
_ROW_SIZE = len(_pack_row(0))

Columns = tuple[NDArray[Any], ...]

# As plain numbers, which NumPy compares many times faster than members of an enum.
IS_CONTENT, IS_FUNCTION, IS_NUMBER, IS_NAME, IS_GROUP, IS_PUNCTUATION = map(int, Kind)
PERSONAL = IS_NAME, IS_GROUP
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
        self.split = language.tokenizer or tokenizer_for(language.code)
        self._chunks = _ChunkRows(self.split)
        self.forms = self._chunks.forms
        self.keys: list[str] = []  # the lexicon entry of each form; filled by `ratings`
        self._columns: dict[Hashable, tuple[int, Columns]] = {}
        self._lock = RLock()

    @property
    def full(self) -> bool:
        entries = len(self._chunks) + len(self.forms)
        return entries > _MOST_ENTRIES or self._chunks.characters > _MOST_CHARACTERS

    def tokenize(self, sentences: Sequence[Sentence]) -> None:
        """Give each sentence its words. They are looked up only when someone needs them."""
        for sentence in sentences:
            text, unspoken = sentence.text, sentence.unspoken
            sentence.words = TableWords(self, text, f"{text} {unspoken}" if unspoken else text)

    def packed_rows(self, texts: Sequence[Sequence[Word]]) -> list[bytes]:
        """For each text that is ours, the rows of all its tokens: punctuation and unspoken too."""
        rows_of, join, packed = self._chunks.__getitem__, b"".join, []
        with self._lock:
            for each in texts:
                if type(each) is TableWords and each.table is self:
                    each.rows = each.rows or join(map(rows_of, each.felt.split()))
                    packed.append(each.rows)
                else:
                    packed.append(b"")
        return packed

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

    def words(self, of: TableWords) -> list[Word]:
        rows = np.frombuffer(self.packed_rows([of])[0], np.intp)
        values, sources, kinds = (column[rows] for column in self.ratings())
        rounded = values.astype(float).round(3).tolist()
        forms = [self.forms[row] for row in rows.tolist()]
        found = zip(forms, offsets_in(of.text, forms), rounded, sources, kinds, strict=True)
        return [
            Word(form, offset, vad[0], vad[1], vad[2], _SOURCE_NAMES[source])
            for form, offset, vad, source, kind in found
            if offset >= 0 and kind != IS_PUNCTUATION
        ]

    def _rate(self, rows: slice) -> Columns:
        rated = self.lexicon.rate(self.forms[rows], estimate_names=False)
        mark_function_words(rated, self.language.code, self.lexicon)
        self.keys += rated.keys
        rated.values[rated.kinds.nonzero()] = 0  # all but content words
        return rated.values, rated.sources, rated.kinds


_SOURCE_NAMES = {source.value: source.name for source in Source}


def offsets_in(text: str, forms: Sequence[str]) -> Iterator[int]:
    """Where each of a sentence's tokens begins in its text, or -1 if it is not there."""
    end = 0
    for form in forms:
        offset = text.find(form, end)
        if offset >= 0:
            end = offset + len(form)
        yield offset


@dataclass(slots=True, eq=False, repr=False)
class TableWords(Sequence[Word]):
    """A sentence's words as rows of a table. Each `Word` is made only when someone asks."""

    table: WordTable
    text: str
    felt: str  # the text, and what counts toward its feeling unspoken
    rows: bytes = b""  # kept by `WordTable.packed_rows`
    _made: list[Word] | None = None

    def _listed(self) -> list[Word]:
        if self._made is None:
            self._made = self.table.words(self)
        return self._made

    @overload
    def __getitem__(self, index: int) -> Word: ...
    @overload
    def __getitem__(self, index: slice) -> list[Word]: ...
    def __getitem__(self, index: int | slice) -> Word | list[Word]:
        return self._listed()[index]

    def __iter__(self) -> Iterator[Word]:
        return iter(self._listed())

    def __len__(self) -> int:
        return len(self._listed())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._listed() == list(other)

    def __repr__(self) -> str:
        return repr(self._listed())

    def __deepcopy__(self, memo: object) -> TableWords:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the sentence's words, not the front end's whole table."""
        return list, (self._listed(),)


def table_of(sentence: Sentence) -> WordTable | None:
    """The table that holds a sentence's tokens. None if it has no text in a known language."""
    words = sentence.words
    return words.table if type(words) is TableWords and words.felt else None


@dataclass(slots=True)
class Tokens:
    """The tokens of some sentences that share a table, end to end. No sentence is empty."""

    table: WordTable
    sentences: Sequence[Sentence]
    places: Sequence[int]  # of those sentences in the batch that they came from
    rows: NDArray[np.intp]  # of each token in the table
    starts: NDArray[np.intp]  # of each sentence in `rows`
    lengths: NDArray[np.intp]


class Tokenized(list[Sentence]):
    """A batch that may keep its `Tokens`, so that whoever asks for them again pays nothing."""

    __slots__ = ("_original", "groups")

    def __init__(self, sentences: Sequence[Sentence], groups: Sequence[Tokens]) -> None:
        super().__init__(sentences)
        self._original = list(sentences)
        self.groups = groups

    @property
    def is_intact(self) -> bool:
        """A plugin may have sorted the list, or changed it otherwise."""
        return self == self._original


def tokens_of(sentences: Sequence[Sentence]) -> Iterator[Tokens]:
    """A batch's tokens, table by table. Sentences without tokens are in no group."""
    if isinstance(sentences, Tokenized) and sentences.groups and sentences.is_intact:
        yield from sentences.groups
        return
    words = [each.words for each in sentences]
    for table in dict.fromkeys([each.table for each in words if type(each) is TableWords]):
        packed = table.packed_rows(words)
        if not (places := list(compress(count(), packed))):
            continue
        members = sentences if len(places) == len(sentences) else [sentences[i] for i in places]
        lengths = [len(each) // _ROW_SIZE for each in packed if each]
        starts, rows = [0, *accumulate(lengths[:-1])], bytearray().join(packed)
        arrays = np.frombuffer(rows, np.intp), np.array(starts, np.intp), np.array(lengths, np.intp)
        yield Tokens(table, members, places, *arrays)
