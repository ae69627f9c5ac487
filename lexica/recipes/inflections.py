"""Drawing the forms of one word together. Vectors know a lemma far better than its inflections."""

import tomllib
import unicodedata
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from scipy import sparse

from intone_lexica import fold
from intone_lexica.expansion.regression import Floats
from intone_lexica.expansion.similarity import Matrix
from lexica.recipes.core import Core

# For rated words, dictionary words, other core words and rare ones: how much each says of its
# stem, and how firmly it keeps its own estimate.
_VOICE = np.array([3, 0.4, 0.2, 0.05])
_FIRMNESS = np.array([1000, 4, 0.6, 0.3])
_STRONGEST_PULL = 2.0
_SHORTEST_STEM = 3
_FALL_A_LETTER = 0.3


def share_among_forms(core: Core, ratings: Mapping[str, Floats]) -> dict[str, Floats]:
    """`ratings` begin with the core's words, in order. Forms with one Snowball stem are a group."""
    import Stemmer

    keys, values = list(ratings), np.array(list(ratings.values()))
    spellings = dict(zip(core.vocabulary.keys, core.vocabulary.spellings, strict=True))
    spellings |= zip(core.keys, core.spellings, strict=True)
    stems = map(fold, Stemmer.Stemmer(core.code).stemWords([spellings[k].lower() for k in keys]))
    standing = np.full(len(keys), 3)
    standing[: len(core.keys)] = [1 if senses else 2 for senses in core.senses]
    standing[np.flatnonzero(core.training.weights[:, 0] >= 1)] = 0
    voices = np.column_stack([values, np.ones(len(keys))]) * _VOICE[standing, None]
    beginnings = _beginnings(keys, list(stems))
    others = (beginnings != 0) @ (beginnings.T @ voices) - voices
    # The sums of the group's other forms, scaled down so that their weight never passes the limit.
    pull = others / (1 + others[:, 3:] / _STRONGEST_PULL)
    firmness = _FIRMNESS[standing, None]
    shared = (values * firmness + pull[:, :3]) / (firmness + pull[:, 3:])
    mended = dict(zip(keys, shared, strict=True))
    mended |= {form: mended[lemma] for form, lemma in _irregular_forms(core.code).items()}
    return mended | {plain: mended[word] for plain, word in _lost_accents(core).items()}


def _irregular_forms(code: str) -> dict[str, str]:
    path = Path(__file__).with_name("irregular_forms.toml")
    lemmas = tomllib.loads(path.read_text(encoding="utf-8"))[code]
    return {fold(form): fold(lemma) for lemma, forms in lemmas.items() for form in forms.split()}


def _lost_accents(core: Core) -> dict[str, str]:
    """Spellings such as "otimo", which are no word but for a far commoner one with accents."""
    if core.code not in ("es", "pt"):
        return {}
    ranks = {key: rank for rank, key in enumerate(core.vocabulary.keys, 1)}
    words = {key for key, senses in zip(core.keys, core.senses, strict=True) if senses}
    words.update(core.keys[: len(core.training.words)])
    meant: dict[str, str] = {}
    for key, rank in ranks.items():
        plain = unicodedata.normalize("NFD", key).encode("ascii", "ignore").decode()
        if plain not in words and ranks.get(plain, 0) > 2 * rank:
            meant.setdefault(plain, key)
    return meant


def _beginnings(keys: list[str], stems: list[str]) -> Matrix:
    """A column for each way that a stem goes on, so that close forms need no search for pairs.

    Summed over the columns that two forms share, a row gives 1 if they part at its last letter
    or later, and less for each letter before: podrá learns little from podrido.
    """
    numbers: dict[tuple[str, str], int] = {}
    cells = []
    for row, (key, stem) in enumerate(zip(keys, stems, strict=True)):
        group = stem if len(stem) >= _SHORTEST_STEM else f"={key}"
        reached = 0.0
        for end in range(len(group), max(len(key), len(group)) + 1):
            closeness = _FALL_A_LETTER ** max(len(key) - end - 1, 0)
            column = numbers.setdefault((group, key[len(group) : end]), len(numbers))
            cells.append((max(closeness - reached, 1e-9), row, column))
            reached = closeness
    steps, rows, columns = zip(*cells, strict=True)
    return sparse.csr_array((steps, (rows, columns)))
