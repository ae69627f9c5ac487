"""The words, parts of words and collocations that ARN-R and MaxEnt count."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from intone import Sentence
from intone.words import Columns, Tokens, WordTable, read, tokens_of
from intone_lexica import Kind, fold

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_PERSONAL = np.isin(np.arange(256), [Kind.name, Kind.group, Kind.number])


@dataclass(frozen=True, slots=True)
class Presence:
    """Each sentence's distinct terms, end to end. Every sentence ends with the blank term."""

    terms: NDArray[np.intp]
    starts: NDArray[np.intp]

    def sums(self, table: NDArray[Any]) -> NDArray[Any]:
        """(columns, sentences): a (terms, columns) table, summed over each sentence's terms."""
        return np.add.reduceat(table.take(self.terms, axis=0), self.starts).T

    @property
    def informed(self) -> NDArray[np.bool_]:
        """Which sentences have a known term."""
        return np.less(self.terms[self.starts], self.terms[-1])  # type: ignore[no-any-return]


class Terms:
    """Numbers the terms of a model: words and their parts, then pairs, then one blank.

    The blank stands for everything unknown. Each cut gives a part of a word: 5 its first five
    letters, -4 its last four. `impersonal` terms leave out names, numbers and words for groups.
    `affirmed` ones leave out negated words, which then count only in a pair with their negator.
    """

    def __init__(
        self,
        words: Sequence[str],
        pairs: NDArray[np.int64],
        cuts: Sequence[int],
        impersonal: bool,
        affirmed: bool,
    ) -> None:
        self.words = list(words)
        self.pairs = pairs  # (n, 2) numbers of words, in order
        self.cuts = tuple(map(int, cuts))
        self.impersonal = impersonal
        self.affirmed = affirmed
        self.blank = len(words) + len(pairs)
        self._numbers = {word: number for number, word in enumerate(words)}
        self._bits = self.blank.bit_length()
        # A last code above all others, so that a search always lands on an entry.
        self._codes = np.append(pairs[:, 0] << self._bits | pairs[:, 1], np.iinfo(np.int64).max)
        self._leads, self._follows = np.zeros((2, self.blank + 1), bool)
        self._leads[pairs[:, 0]] = self._follows[pairs[:, 1]] = True

    @classmethod
    def learn(
        cls,
        sentences: Sequence[Sentence],
        *,
        collocations: bool,
        cuts: Sequence[int] = (),
        impersonal: bool = False,
        affirmed: bool = False,
    ) -> Terms:
        """Every term that the sentences hold."""
        groups = list(tokens_of(sentences))
        words: set[str | None] = set()
        for tokens in groups:
            rows = np.unique(tokens.rows)
            if impersonal:
                rows = rows[~_PERSONAL[tokens.table.ratings()[2][rows]]]
            for row in rows.tolist():
                words.update(_parts(tokens.table.forms[row], cuts))
        terms = cls(
            sorted(filter(None, words)), np.empty((0, 2), np.int64), cuts, impersonal, affirmed
        )
        if not collocations or not groups:
            return terms
        found = []
        for tokens in groups:
            first = terms._number(tokens.table, slice(None))[0][tokens.rows, 0].astype(np.int64)
            second = np.roll(first, -1)
            second[tokens.starts - 1] = terms.blank
            found.append((first << 32 | second)[np.maximum(first, second) < terms.blank])
        pairs = np.stack(np.divmod(np.unique(np.concatenate(found)), 1 << 32), axis=1)
        return cls(terms.words, pairs, cuts, impersonal, affirmed)

    def subset(self, keep: NDArray[np.bool_]) -> tuple[Terms, NDArray[np.bool_]]:
        """The terms of a mask, and that mask less the pairs that lost a word."""
        words, pairs = np.split(keep, [len(self.words)])
        pairs = pairs & words[self.pairs].all(axis=1)
        kept = [word for word, stays in zip(self.words, words, strict=True) if stays]
        renumbered = (words.cumsum() - 1)[self.pairs[pairs]]
        cuts = self.cuts if any(map(is_part, kept)) else ()
        terms = Terms(kept, renumbered, cuts, self.impersonal, self.affirmed)
        return terms, np.concatenate([words, pairs])

    def presence(self, tokens: Tokens) -> Presence:
        keys = self._keys(tokens).ravel()
        keys.sort()
        distinct = np.empty(len(keys), bool)
        distinct[0] = True
        np.not_equal(keys[1:], keys[:-1], out=distinct[1:])
        keys = keys.compress(distinct)
        starts = keys.searchsorted(np.arange(len(tokens.starts), dtype=keys.dtype) << self._bits)
        return Presence((keys & ((1 << self._bits) - 1)).astype(np.intp), starts)

    def counts(self, sentences: Sequence[Sentence]) -> csr_matrix:
        """(sentences, terms): how often each term occurs in each, without the blank."""
        from scipy.sparse import csr_matrix

        total = csr_matrix((len(sentences), self.blank), dtype=np.float64)
        for tokens in tokens_of(sentences):
            keys, counts = np.unique(self._keys(tokens), return_counts=True)
            owners, terms = np.divmod(keys, 1 << self._bits)
            known = terms < self.blank
            cells = (np.asarray(tokens.places)[owners[known]], terms[known])
            total += csr_matrix((counts[known], cells), shape=total.shape)
        return total

    def _keys(self, tokens: Tokens) -> NDArray[np.signedinteger[Any]]:
        """(tokens, terms of a token): the sentence in the high bits, the term in the low ones."""
        count = len(tokens.starts)
        numbers = tokens.table.columns(self, self._number)[0].take(tokens.rows, axis=0)
        if len(self.pairs):
            words = numbers[:, 0].astype(np.int64)
            possible = self._leads[words[:-1]] & self._follows[words[1:]]
            possible[tokens.starts[1:] - 1] = False
            at = possible.nonzero()[0]
            codes = words[at] << self._bits | words[at + 1]
            found = self._codes.searchsorted(codes)
            numbers[at, -1] = np.where(
                self._codes[found] == codes, found + len(self.words), self.blank
            )
        if self.affirmed:
            reading = read(tokens)
            numbers[reading.negated + reading.reversed] = self.blank
        narrow: Any = np.int32 if count << self._bits < 1 << 31 else np.int64  # sorts twice as fast
        owners = (np.arange(count, dtype=narrow) << self._bits).repeat(tokens.lengths)
        keys: NDArray[np.signedinteger[Any]] = numbers | owners[:, None]
        return keys

    def _number(self, table: WordTable, rows: slice) -> Columns:
        """The terms of each form, and a blank place for the pair that it may begin."""
        get, blank = self._numbers.get, self.blank
        forms = table.forms[rows]
        numbers = np.full((len(forms), len(self.cuts) + 2), blank, np.int32)
        numbers[:, :-1] = np.array(
            [
                get(part, blank) if part else blank
                for form in forms
                for part in _parts(form, self.cuts)
            ],
            np.int32,
        ).reshape(len(forms), len(self.cuts) + 1)
        if self.impersonal:
            numbers[_PERSONAL[table.ratings()[2][rows][: len(forms)]]] = blank
        return (numbers,)

    def stored(self) -> tuple[dict[str, Any], NDArray[np.int32]]:
        """The arguments of `restored`."""
        metadata = {
            name: getattr(self, name) for name in ("words", "cuts", "impersonal", "affirmed")
        }
        return metadata, self.pairs.astype(np.int32)

    @classmethod
    def restored(cls, metadata: dict[str, Any], pairs: NDArray[Any]) -> Terms:
        return cls(pairs=pairs.astype(np.int64), **metadata)


def is_part(term: str) -> bool:
    """Whether a term is a part of a word, and not a whole one."""
    return "\t" in term


def _parts(form: str, cuts: Sequence[int]) -> Iterator[str | None]:
    word = fold(form)
    yield word
    for cut in cuts:
        # A shorter word would only be counted twice.
        if len(word) < max(3, abs(cut) - 1):
            yield None
        else:
            yield f"{cut}\t{word[:cut] if cut > 0 else word[cut:]}"
