"""The open word ratings of each language, brought to one scale and averaged."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from intone_lexica import DIMENSIONS, fold
from intone_lexica.files.norms import Norms, read_norms
from intone_lexica.word_lists import read_lists

LABELLED = Path(__file__).parent / "labelled"
# How far one rating of each set is trusted for valence, arousal and dominance, where a
# model-labelled rating counts 1.
PUBLIC_SETS = {
    "en-glasgow": (2.0, 0.7, 1.0),
    "en-act-surveyor2015": (0.7, 0.3, 0.3),
    "en-vader": (0.6, 0, 0),
    "de-polart": (0.25, 0, 0),
    "el-tsakalidis": (0.25, 0, 0),
}
# The model-labelled tables put an everyday word here on their arousal scale. Ours has it at 0.
_EVERYDAY_AROUSAL = -0.3


@dataclass(frozen=True)
class TrainingWords:
    """`weights` are 0 where a word is not rated."""

    words: list[str]
    values: NDArray[np.float64]
    weights: NDArray[np.float64]


def read_labelled(name: str) -> Norms:
    norms = read_norms(LABELLED / f"{name}.tsv", scales=dict.fromkeys(DIMENSIONS, (1, 9)))
    norms.values[:, 1] = (norms.values[:, 1] - _EVERYDAY_AROUSAL) / (1 - _EVERYDAY_AROUSAL)
    return norms


def read_public(name: str, data: Path) -> Norms:
    """Read a set on a scale wide enough for any. `training_words` then fits it to ours."""
    path = data / "open" / "words" / f"{name}.tsv"
    norms = read_norms(path, scales=dict.fromkeys(DIMENSIONS, (-10, 10)))
    return Norms(norms.words, norms.values * 10)


def training_words(code: str, data: Path) -> TrainingWords:
    reference = read_labelled(code)
    sets = [(reference, np.ones(3))]
    for name, trust in PUBLIC_SETS.items():
        if name.startswith(code):
            sets.append((_rescaled(read_public(name, data), reference), np.array(trust)))
    sets.append((_neutral_words(code, [norms for norms, _ in sets]), np.array([1, 0.3, 0.3])))
    spellings: dict[str, str] = {}
    for norms, _ in sets:
        for word in norms.words:
            if word.replace("-", "").isalpha():
                spellings.setdefault(fold(word), word)
    rows = {key: row for row, key in enumerate(spellings)}
    sums, weights = np.zeros((2, len(rows), 3))
    for norms, weight in sets:
        for key, values in zip(map(fold, norms.words), np.nan_to_num(norms.values), strict=True):
            if key in rows:
                sums[rows[key]] += weight * values
                weights[rows[key]] += weight
    return TrainingWords(list(spellings.values()), sums / np.maximum(weights, 1e-9), weights)


def _neutral_words(code: str, sets: list[Norms]) -> Norms:
    """The sets are rich in feeling. Without these, any word would be thought to have some."""
    lists = read_lists(code)
    forms = tomllib.loads((LABELLED.parent / "neutral_forms.toml").read_text(encoding="utf-8"))
    words = [*forms[code].split(), *lists["function"], *lists["numbers"][::3]]
    words += [word.title() for word in lists["names"][::3] + lists["groups"][::3]]
    rated = {fold(word) for norms in sets for word in norms.words}
    rated |= set(map(fold, lists.get("content", [])))
    words = [word for word in words if fold(word) not in rated]
    return Norms.merged(words, np.tile([0, -0.1, 0], (len(words), 1)))


def _rescaled(norms: Norms, reference: Norms) -> Norms:
    """Regress the reference on a set's columns, over the words that both rate.

    This also takes out the valence that the Glasgow Norms mix into arousal.
    """
    columns = np.nan_to_num(norms.values)
    design = np.column_stack([columns, np.ones(len(columns))])
    rows = {fold(word): row for row, word in enumerate(norms.words)}
    shared = [(rows[key], at) for at, key in enumerate(map(fold, reference.words)) if key in rows]
    ours, theirs = np.array(shared).T
    values = design @ np.linalg.lstsq(design[ours], reference.values[theirs])[0]
    extremity = np.column_stack([design, np.abs(values[:, 0])])
    values[:, 1] = extremity @ np.linalg.lstsq(extremity[ours], reference.values[theirs, 1])[0]
    return Norms(norms.words, values.clip(-1, 1).astype(np.float32))
