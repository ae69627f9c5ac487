"""Rating the core words of all five languages together.

Each language is first rated alone, by kernel ridge regression from its rated words. It is then
rated again, starting from what the other four say of its words' translations and of their nearest
neighbours in a multilingual encoder's space.
"""

import operator
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from intone_lexica.expansion.regression import Floats, radial
from intone_lexica.expansion.similarity import Points
from lexica.recipes.core import Core
from lexica.recipes.embeddings import EmbeddingCache
from lexica.recipes.vocabulary import PIPELINES

_ENCODERS = ("labse", "minilm")
_SHARPNESS = 1.5
_NOISE = 0.2
_BATCH = 2000
_NEIGHBOUR_SHARPNESS = 20
_NEIGHBOUR_DIMENSIONS = 256


def rate_cores(cores: Sequence[Core], cache: Path) -> dict[str, Floats]:
    encoders = [EmbeddingCache(name, cache) for name in _ENCODERS]
    alone = {core.code: regress(core, place(core, encoders), None) for core in cores}
    aligned = {core.code: centred(encoders[0].vectors(core.spellings)) for core in cores}
    nearby = neighbour_ratings(cores, aligned, alone)
    translated = translation_ratings(cores, alone)
    return {
        core.code: regress(
            core, place(core, encoders), foreign_features(nearby[core.code], translated[core.code])
        )
        for core in cores
    }


def centred(vectors: Floats) -> NDArray[np.float32]:
    """Unit vectors about their mean, which in an encoder's space mostly tells the language."""
    units: NDArray[np.float32] = normalize(vectors.astype(np.float32))
    known = units.any(axis=1)
    units[known] = normalize(units[known] - units[known].mean(axis=0))
    return units


def place(core: Core, encoders: Sequence[EmbeddingCache]) -> Points:
    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 5), dtype=np.float32)
    # The small pipelines share each vector among 25 words, so theirs count for less.
    shares = np.array([2 if PIPELINES[core.code].endswith("_lg") else 1, 1, 0.5, 0.6], np.float32)
    blocks = (
        centred(core.vectors),
        *(centred(encoder.vectors(core.spellings)) for encoder in encoders),
        sparse.csr_array(grams.fit_transform(core.keys)),
    )
    scaled = map(operator.mul, blocks, np.sqrt(shares / shares.sum()))
    return Points(tuple(scaled), np.ones(len(core.keys), bool))


def regress(core: Core, points: Points, features: Floats | None) -> Floats:
    """Fit a line through `features`, then a kernel through what it leaves, trusting good sets."""
    training = core.training
    rated = points[: len(training.words)]
    kernel = radial(rated.cosines(rated), _SHARPNESS)
    design = np.ones((len(points), 1))
    if features is not None:
        design = np.hstack([design, features])
    estimates, weights = np.zeros((len(points), 3)), np.zeros((len(rated), 3), np.float32)
    for dimension in range(3):
        rows = np.flatnonzero(training.weights[:, dimension])
        system = kernel[np.ix_(rows, rows)]
        system.flat[:: len(rows) + 1] += _NOISE / training.weights[rows, dimension]
        targets = np.column_stack([design[rows], training.values[rows, dimension]])
        factors = linalg.cho_factor(system.T, overwrite_a=True, check_finite=False)
        solved = linalg.cho_solve(factors, targets.astype(np.float32), check_finite=False)
        # Generalized least squares: the line is fitted knowing what the kernel will explain.
        normal = design[rows].T @ solved
        line = np.linalg.solve(normal[:, :-1] + np.eye(design.shape[1]), normal[:, -1])
        estimates[:, dimension] = design @ line
        weights[rows, dimension] = solved[:, -1] - solved[:, :-1] @ line
    for start in range(0, len(points), _BATCH):
        batch = slice(start, start + _BATCH)
        estimates[batch] += radial(points[batch].cosines(rated), _SHARPNESS) @ weights
    return estimates.clip(-1, 1)


def neighbour_ratings(
    cores: Sequence[Core], aligned: Mapping[str, Floats], ratings: Mapping[str, Floats]
) -> dict[str, Floats]:
    """For each word, the mean rating of the most similar rated words of the other languages."""
    sample = np.vstack([vectors[::5] for vectors in aligned.values()])
    axes = linalg.eigh(sample.T @ sample)[1][:, -_NEIGHBOUR_DIMENSIONS:]
    reduced = {code: normalize(vectors @ axes) for code, vectors in aligned.items()}
    nearby: dict[str, Floats] = {}
    for code, points in reduced.items():
        others = [(core.code, len(core.training.words)) for core in cores if core.code != code]
        anchors = np.vstack([reduced[other][:size] for other, size in others])
        values = np.vstack([ratings[other][:size] for other, size in others])
        values = np.column_stack([values, np.ones(len(values))]).astype(np.float32)
        # Small batches stay in the processor's cache.
        batches = np.array_split(points, len(points) // 200)
        sums = np.vstack([radial(x @ anchors.T, _NEIGHBOUR_SHARPNESS) @ values for x in batches])
        nearby[code] = sums[:, :3] / sums[:, 3:]
    return nearby


def translation_ratings(cores: Sequence[Core], ratings: Mapping[str, Floats]) -> dict[str, Floats]:
    """For each word, the weighted sum of its translations' ratings, and last the sum of weights."""
    concepts = DictVectorizer().fit(senses for core in cores for senses in core.senses)
    links = {core.code: normalize(concepts.transform(core.senses), "l1") for core in cores}
    evidence = {}
    for core in cores:
        trust = np.full((len(core.keys), 1), 1.0 if core.code == "en" else 0.4)
        trust[: len(core.training.words), 0] += core.training.weights[:, 0]
        weighted = np.hstack([ratings[core.code] * trust, trust])
        evidence[core.code] = links[core.code].T @ weighted
    return {
        code: link @ sum(each for other, each in evidence.items() if other != code)
        for code, link in links.items()
    }


def foreign_features(nearby: Floats, translated: Floats) -> Floats:
    """Translations count for more the more of them there are, and neighbours fill the rest."""
    shift = (translated[:, :3] - nearby * translated[:, 3:]) / (translated[:, 3:] + 0.5)
    return np.hstack([nearby, shift])
