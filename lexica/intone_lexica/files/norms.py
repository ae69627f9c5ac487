"""Affective norms as people save them, read onto -1..1."""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from intone_lexica.errors import IntoneError
from intone_lexica.files.scales import Scale, settle_scales
from intone_lexica.files.tables import Table, read_table
from intone_lexica.folding import fold
from intone_lexica.ratings import DIMENSIONS

_NAMES = {
    "word": "word words term terms token lemma item stimulus description wort palabra palabras "
    "palavra palavras λεξη λεξεισ mot parola woord",
    "valence": "valence val v valenz valencia valência σθενοσ emo pleasure pleasantness evaluation",
    "arousal": "arousal arou aro aros ar a erregung activación activacion ativação activação "
    "alerta διεγερση activation activity",
    "dominance": "dominance dom d dominanz dominancia dominância κυριαρχια potency",
}
# What may stand beside a dimension's name when the column holds the mean of all raters.
_MEAN = frozenset(
    "m mn mean means avg average media média mittelwert mw sum all total tot overall score rating "
    "ratings norm value scale to".split()
)
_SPREAD = frozenset("sd std stdev dev se sem var variance n rat count dp dt".split())
_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", ".", "?"})


@dataclass(frozen=True)
class Norms:
    """Distinct words, and their (n, 3) ratings from -1 to 1. NaN means not rated.

    `notes` hold, for each word, its cell in the columns "fold" and "source", where there are any.
    """

    words: list[str]
    values: NDArray[np.float32]
    notes: Mapping[str, list[str]] = field(default_factory=dict)

    @classmethod
    def merged(
        cls,
        words: list[str],
        values: NDArray[np.floating],
        notes: Mapping[str, list[str]] | None = None,
    ) -> "Norms":
        """Average the rows of words with one lookup key, and drop words with no rating."""
        first: dict[str, tuple[int, int]] = {}
        rows = [first.setdefault(fold(word), (len(first), at))[0] for at, word in enumerate(words)]
        sums, counts = np.zeros((2, len(first), len(DIMENSIONS)))
        np.add.at(sums, rows, np.nan_to_num(values))
        np.add.at(counts, rows, ~np.isnan(values))
        means = np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0)
        rated = np.flatnonzero(counts.sum(axis=1))
        kept = np.array([at for _, at in first.values()], np.intp)[rated].tolist()
        kept_notes = {name: [cells[at] for at in kept] for name, cells in (notes or {}).items()}
        return cls([words[at] for at in kept], means[rated].astype(np.float32), kept_notes)


def read_norms(
    path: str | os.PathLike[str],
    *,
    columns: Mapping[str, str] | None = None,
    scales: Mapping[str, Scale] | None = None,
    encoding: str | None = None,
) -> Norms:
    """Read a table of words and ratings.

    `columns` maps "word" or a dimension to a column's name, and `scales` maps a dimension to
    its (lowest, highest) rating. Both are needed only where the file leaves doubt.
    """
    named = {fold(name) for name in (columns or {}).values()}

    def is_header(cells: list[str]) -> bool:
        if sum(map(bool, cells)) < 2:
            return False
        if named:
            return named <= set(map(fold, cells))
        return any(_candidates(cells, dimension)[0] for dimension in DIMENSIONS) and (
            any(_candidates(cells, "word")) or all(len(cell) < 25 for cell in cells)
        )

    table = read_table(path, encoding=encoding, is_header=is_header)
    return _norms_of(table, columns or {}, scales or {})


def _norms_of(table: Table, columns: Mapping[str, str], scales: Mapping[str, Scale]) -> Norms:
    found = {role: _find_column(table, role, columns.get(role)) for role in _NAMES}
    rated = {name: index for name in DIMENSIONS if (index := found[name]) is not None}
    if not rated:
        raise IntoneError(
            f"{table.name} has no column of valence, arousal or dominance among "
            f"{table.listing()}: name one with --valence-column, or head it 'valence'"
        )
    word_column = _only_text_column(table) if found["word"] is None else found["word"]
    kept = [row for row, cells in enumerate(table.rows) if fold(cells[word_column])]
    raw = {
        name: np.array([_number(table, row, index) for row in kept])
        for name, index in rated.items()
    }
    raw = {name: ratings for name, ratings in raw.items() if not np.isnan(ratings).all()}
    if not raw:
        raise IntoneError(f"{table.name} has no rated word")
    headings = {name: table.header[rated[name]] for name in raw}
    values = np.full((len(kept), len(DIMENSIONS)), np.nan)
    for name, (low, high) in settle_scales(table.name, raw, headings, scales).items():
        values[:, DIMENSIONS.index(name)] = (raw[name] - low) / (high - low) * 2 - 1
    notes = {
        name: [table.rows[row][index] for row in kept]
        for index, name in enumerate(map(fold, table.header))
        if name in ("fold", "source")
    }
    return Norms.merged([table.rows[row][word_column] for row in kept], values, notes)


def _candidates(header: list[str], role: str) -> tuple[list[int], list[int]]:
    """Columns that plainly have this role, and columns that only mention it."""
    plain, mentions = [], []
    names = set(_NAMES[role].split())
    for index, heading in enumerate(header):
        parts = re.findall(r"[^\W\d_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)))
        hits = [at for at, part in enumerate(parts) if part in names]
        if not hits:
            continue
        rest = parts[: hits[0]] + parts[hits[0] + 1 :]
        # In Warriner's norms V.Mean.M is the men's mean: there, a second "mean" is a group.
        if _MEAN.issuperset(rest) and not ("m" in rest and "mean" in rest):
            plain.append(index)
        elif _SPREAD.isdisjoint(rest) and (len(parts[hits[0]]) > 1 or "mean" in rest):
            mentions.append(index)
    return plain, mentions


def _find_column(table: Table, role: str, named: str | None) -> int | None:
    option = f"--{role}-column"
    if named is not None:
        return table.index(named, option=option)
    plain, mentions = _candidates(table.header, role)
    if role == "word":
        mentions = [index for index in mentions if _holds_words(table, index)]
    found = plain or mentions
    if len(found) > 1:
        names = " or ".join(repr(table.header[index]) for index in found[:6])
        raise IntoneError(
            f"{table.name}: the {role} column could be {names}; choose one with {option}"
        )
    return found[0] if found else None


def _holds_words(table: Table, index: int) -> bool:
    cells = [row[index] for row in table.rows[:200]]
    return len({cell for cell in cells if any(map(str.isalpha, cell))}) > len(cells) / 2


def _only_text_column(table: Table) -> int:
    found = [index for index in range(len(table.header)) if _holds_words(table, index)]
    if len(found) != 1:
        raise IntoneError(
            f"{table.name}: cannot tell which of {table.listing()} holds the words; "
            "name it with --word-column, or head it 'word'"
        )
    return found[0]


def _number(table: Table, row: int, column: int) -> float:
    cell = table.rows[row][column]
    if cell.casefold() in _MISSING:
        return math.nan
    try:
        # No rating reaches a thousand, so a comma is a decimal comma.
        number = float(cell.lstrip("'").replace(",", ".").replace("−", "-").replace("–", "-"))
    except ValueError:
        number = math.inf
    if not math.isfinite(number):
        raise IntoneError(
            f"{table.name}, line {table.lines[row]}: {cell[:40]!r} in column "
            f"{table.header[column]!r} is not a number"
        )
    return number
