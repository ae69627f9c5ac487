"""A lexicon: the valence, arousal and dominance of any word."""

import os
import re
from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from intone_lexica import LANGUAGES
from intone_lexica.entries import (
    LONGEST_WORD,
    NAME_IF_CAPITALIZED,
    Entries,
    is_stretched,
    unstretched,
)
from intone_lexica.errors import IntoneError
from intone_lexica.files.lexicon_file import (
    EXPANDED,
    Contents,
    dequantized,
    quantized,
    read_lexicon,
    write_lexicon,
    write_table,
)
from intone_lexica.folding import fold
from intone_lexica.ratings import DIMENSIONS, Kind, Ratings, Source
from intone_lexica.storage import is_container

if TYPE_CHECKING:
    from intone_lexica.files.norms import Norms

DATA = Path(__file__).parent / "data"
_ESTIMATED = int(Source.estimated)

# Python does not count the vowel signs of Arabic, Indic and Thai script as letters.
_LETTERS = r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f\u064b-\u065f\u0900-\u0e4e])*+"
_WORD = re.compile(rf"(?!@)[\W_]{{0,3}}({_LETTERS}(?:['*-]{_LETTERS})*)[\W_]{{0,3}}").fullmatch
_HAS_LETTER = re.compile(r"[^\W\d_]").search
_NUMERIC = re.compile(r"\W{0,3}\d").match
_POSSESSIVE = re.compile(r"'s$")


class Lexicon(ABC):
    """Read-only, so safe to share between threads. Make one with the static methods."""

    path: Path | None = None
    """The file of a stored lexicon, or of the one beneath overrides. It holds all of it."""

    @abstractmethod
    def rate(self, words: Sequence[str], *, estimate_names: bool = True) -> Ratings:
        """Rate each word by itself: its result does not depend on the others.

        Without `estimate_names` an unknown name gets 0, which is faster.
        """

    @abstractmethod
    def __len__(self) -> int:
        """The number of entries."""

    @abstractmethod
    def _apply(self, words: Sequence[str], base: Ratings) -> None:
        """Write this lexicon's entries over `base`."""

    def overridden_by(self, other: "Lexicon") -> "Lexicon":
        """Prefer the entries of `other`. A dimension that it does not rate stays as it is here."""
        return _Overridden(self, other)

    def own_entries(self) -> Mapping[str, NDArray[np.float32]]:
        """What the user rated by hand, phrases too, by folded key. NaN marks what is not rated."""
        return {}

    def with_base(self, base: "Lexicon") -> "Lexicon":
        """The same overrides, if there are any, over another lexicon."""
        return base

    @staticmethod
    def shipped(code: str) -> "Lexicon":
        """The lexicon of en, de, el, es or pt, opened once and then shared."""
        if code not in LANGUAGES:
            raise IntoneError(f"no lexicon for {code!r}: there are {', '.join(LANGUAGES)}")
        return _open_shipped(code)

    @staticmethod
    def open(path: str | os.PathLike[str], *, encoding: str | None = None) -> "Lexicon":
        """Open the output of `intone lexicon expand`, or a table of words and ratings."""
        if is_container(path):
            return FullLexicon(read_lexicon(path), Path(path))
        from intone_lexica.files.norms import read_norms

        return _WordList(read_norms(path, encoding=encoding))

    @staticmethod
    def from_entries(
        entries: Mapping[str, Sequence[float | None] | Mapping[str, float]],
    ) -> "Lexicon":
        """Take `{word: (valence, arousal, dominance)}`. None leaves a dimension unrated.

        A rating may also name its dimensions: `{"valence": 0.8}`.
        """
        from intone_lexica.files.norms import Norms

        values = np.full((len(entries), 3), np.nan)
        for row, (word, rating) in enumerate(entries.items()):
            try:
                for at, value in (
                    rating.items() if isinstance(rating, Mapping) else enumerate(rating)
                ):
                    values[row, DIMENSIONS.index(at) if isinstance(at, str) else at] = value
                valid = not (np.abs(values[row]) > 1).any()
            except (IndexError, TypeError, ValueError):
                valid = False
            if not valid:
                raise IntoneError(
                    f"{word!r} needs valence, arousal and dominance from -1 to 1, not {rating!r}"
                )
        return _WordList(Norms.merged(list(entries), values))


class _WordList(Lexicon):
    """A user's own entries. Each is meant, so each carries feeling, even a name."""

    def __init__(self, norms: "Norms") -> None:
        self._rows = {fold(word): row for row, word in enumerate(norms.words)}
        self._values = norms.values
        self._is_expanded = set(norms.notes.get("source", ())) == {EXPANDED}
        self._own = (
            {} if self._is_expanded else {k: self._values[row] for k, row in self._rows.items()}
        )

    def own_entries(self) -> Mapping[str, NDArray[np.float32]]:
        return self._own

    def __len__(self) -> int:
        return len(self._rows)

    def rate(self, words: Sequence[str], *, estimate_names: bool = True) -> Ratings:
        keys = list(map(fold, words))
        ratings = Ratings(
            np.zeros((len(keys), 3), np.float32),
            np.full(len(keys), Source.estimated, np.uint8),
            np.array([_kind_by_shape(key) for key in keys], np.uint8),
            keys,
        )
        self._apply(words, ratings)
        return ratings

    def _apply(self, words: Sequence[str], base: Ratings) -> None:
        own = self._rows
        found: dict[int, int] = {}
        for row, word in enumerate(words):
            key = fold(word)
            if key not in own and base.sources[row] == Source.estimated:
                key = next((plain for plain in unstretched(key) if plain in own), key)
            if key in own:
                found[row] = own[key]
        if found:
            _overwrite(base, list(found), self._values[list(found.values())])
            if not self._is_expanded:
                base.kinds[list(found)] = Kind.content


class FullLexicon(Lexicon):
    """A whole vocabulary, with an estimator for the words that it lacks."""

    def __init__(self, contents: Contents, path: Path | None = None) -> None:
        self.path = path
        self.entries, self._estimator, self.metadata = self._contents = contents
        # Folding merges a few words of feeling with words that carry none: μίσος and μισός.
        self._content_spellings = frozenset(self.metadata.get("content_spellings", ()))

    @classmethod
    def build(
        cls,
        keys: list[str],
        values: NDArray[np.floating],
        *,
        kinds: NDArray[np.uint8] | None = None,
        metadata: Mapping[str, Any] | None = None,
        examples: int = 40_000,
    ) -> "FullLexicon":
        """Index distinct folded `keys`, most frequent first, and fit the estimator to them."""
        from intone_lexica.estimator_training import fit_estimator

        entries = Entries.of(keys, dequantized(quantized(values)), kinds)
        estimator = fit_estimator(entries, keys, examples=examples)
        return cls(Contents(entries, estimator, dict(metadata or {})))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write our own format, or for a name that ends in .tsv or .csv a table of the entries."""
        delimiter = {".tsv": "\t", ".csv": ","}.get(Path(path).suffix.lower())
        if delimiter:
            write_table(path, self.entries, delimiter)
        else:
            write_lexicon(path, self._contents)

    def __len__(self) -> int:
        return len(self.entries.trie)

    def rate(self, words: Sequence[str], *, estimate_names: bool = True) -> Ratings:
        keys = list(map(fold, words))
        numbers = list(map(self.entries.trie.get, keys, repeat(-1)))
        sources = np.zeros(len(keys), np.uint8)
        shaped: dict[int, int] = {}
        estimated: list[int] = []
        for row in [row for row, found in enumerate(numbers) if found < 0]:
            sources[row] = _ESTIMATED
            keys[row], numbers[row] = self._respell(keys[row])
            if numbers[row] < 0:
                kind = _kind_by_shape(keys[row])
                if kind is Kind.content and not estimate_names and self._is_name(words[row]):
                    kind = Kind.name
                if kind is Kind.content and len(keys[row]) <= LONGEST_WORD:
                    estimated.append(row)
                else:
                    shaped[row] = int(kind)
        index = np.array(numbers, np.intp)
        values, kinds = self.entries.rated(index), self.entries.kinds.take(index)
        for row, code in shaped.items():
            values[row], kinds[row] = 0, code
        if estimated:
            wanted = [keys[row] for row in estimated]
            values[estimated], nearest = self._estimator.estimate(self.entries, wanted)
            for row, key, near in zip(estimated, wanted, nearest, strict=True):
                keys[row], kinds[row] = near, int(self._kind_by_part(words[row], key, near))
        for row in (kinds == NAME_IF_CAPITALIZED).nonzero()[0].tolist():
            kinds[row] = int(Kind.name if words[row].istitle() else Kind.content)
        if self._content_spellings:
            for row in kinds.nonzero()[0].tolist():
                if normalize("NFC", words[row].lower()) in self._content_spellings:
                    kinds[row] = Kind.content
        return Ratings(values, sources, kinds, keys)

    def _respell(self, key: str) -> tuple[str, int]:
        """Find the entry behind "sooo", "#happy" or ":)))". Its number is -1 if there is none."""
        trie = self.entries.trie
        if not key.isalpha():
            word = _WORD(key)
            if word is None:
                # A repeated emoji or mouth says what a single one does.
                starts = [] if _HAS_LETTER(key) or _NUMERIC(key) else trie.prefixes(key)
                if starts and self.entries.kinds[trie[starts[-1]]] == Kind.content:
                    return starts[-1], trie[starts[-1]]
                return key, -1
            key = _POSSESSIVE.sub("", word[1])
            if key in trie:
                return key, trie[key]
        if not is_stretched(key):
            return key, -1
        spellings = list(unstretched(key))
        known = [spelling for spelling in spellings if spelling in trie]
        if not known:
            return spellings[0], -1
        # "goood" is not "god", but "baaad" is not "baad", nor "sooo" "soo".
        kinds, is_common = self.entries.kinds, self.entries.is_common
        best = max(known, key=lambda word: (kinds[trie[word]] == Kind.function, is_common(word)))
        return best, trie[best]

    def _is_name(self, unknown: str) -> bool:
        """A capital on an unknown word marks a name, except where every noun has one."""
        return unknown.istitle() and not self.metadata.get("capitalized_nouns")

    def _kind_by_part(self, word: str, key: str, nearest: str) -> int:
        if self._is_name(word):
            return Kind.name
        if nearest == key:
            return Kind.content
        kind = self.entries.kinds.item(self.entries.trie[nearest])
        return Kind.content if kind == Kind.function else int(kind)

    def _apply(self, words: Sequence[str], base: Ratings) -> None:
        # An expanded lexicon rates every name and pronoun too, without meaning them to carry
        # feeling, so the kinds stay as they are.
        number = self.entries.trie.get
        numbers = np.array([number(fold(word), -1) for word in words], np.intp)
        rows = np.flatnonzero(numbers >= 0)
        _overwrite(base, rows.tolist(), self.entries.values[numbers[rows]])


class _Shipped(FullLexicon):
    def __reduce__(self) -> tuple[Any, ...]:
        return _open_shipped, (self.metadata["language"],)


class _Overridden(Lexicon):
    def __init__(self, base: Lexicon, overrides: Lexicon) -> None:
        self._base, self._overrides = base, overrides
        self.path = base.path

    def own_entries(self) -> Mapping[str, NDArray[np.float32]]:
        return ChainMap(self._overrides.own_entries(), self._base.own_entries())  # type: ignore[arg-type]

    def with_base(self, base: Lexicon) -> Lexicon:
        return self._base.with_base(base).overridden_by(self._overrides)

    def __len__(self) -> int:
        return max(len(self._base), len(self._overrides))

    def rate(self, words: Sequence[str], *, estimate_names: bool = True) -> Ratings:
        ratings = self._base.rate(words, estimate_names=estimate_names)
        self._overrides._apply(words, ratings)
        return ratings

    def _apply(self, words: Sequence[str], base: Ratings) -> None:
        self._base._apply(words, base)
        self._overrides._apply(words, base)


@cache
def _open_shipped(code: str) -> Lexicon:
    path = DATA / code / "lexicon.npz"
    contents = read_lexicon(path)
    if (listed := path.with_name("degree_endings.txt")).exists():
        endings = tuple(map(fold, listed.read_text(encoding="utf-8").split()))
        contents = contents._replace(estimator=replace(contents.estimator, degree_endings=endings))
    return _Shipped(contents, path)


def _kind_by_shape(key: str) -> Kind:
    if key.isalpha() or _WORD(key):
        return Kind.content
    if _NUMERIC(key):
        return Kind.number
    # Addresses, handles and part numbers name something.
    return Kind.name if _HAS_LETTER(key) else Kind.punctuation


def _overwrite(base: Ratings, rows: list[int], values: NDArray[np.float32]) -> None:
    base.values[rows] = np.where(np.isnan(values), base.values[rows], values)
    base.sources[rows] = Source.user
