"""From similarities to ratings: the seed-word formula, and kernel ridge regression.

Each function takes the cosines between the rated words, so it cannot tell where they came from.
A `prior` holds other estimates of the same words, one column each, and may have no columns.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from intone_lexica.errors import IntoneError
from intone_lexica.expansion.choices import DEFAULT_SEEDS, ESTIMATORS

Floats = NDArray[np.floating]

_FACTORS = np.logspace(-3, 3, 19)
_INNER_FOLDS = 4
_SHARPNESSES = (0.25, 1.0, 2.5)
_TUNING_WORDS = 1500
# Large enough that ridge does not shrink the prior along with the similarities.
_PRIOR_GAIN = 10.0


@dataclass(frozen=True)
class Method:
    """`seeds` is for the seed-word formula. With no `factor`, ridge tunes its own."""

    estimator: str = "kernel"
    seeds: int = DEFAULT_SEEDS
    factor: float | None = None

    def __post_init__(self) -> None:
        if self.estimator not in ESTIMATORS:
            names = ", ".join(ESTIMATORS)
            raise IntoneError(f"unknown estimator {self.estimator!r}: there are {names}")
        if self.seeds < 1 or not (self.factor is None or 0 < self.factor < np.inf):
            raise IntoneError("the number of seeds and the ridge factor must be above 0")

    def fit(self, cosines: Floats, ratings: Floats, prior: Floats) -> "Fit":
        """Fit one dimension. Whatever is tuned is tuned on these words alone."""
        if self.estimator == "kernel":
            return _fit_kernel(cosines, ratings, prior, self.factor)
        factor = 0.0 if self.estimator == "least-squares" else self.factor
        if factor is None:
            factor = _tune_formula(cosines, ratings, prior, self.seeds)
        return _fit_formula(cosines, ratings, prior, self.seeds, [factor])[0]


@dataclass(frozen=True)
class Fit:
    """A weighted sum of a word's similarities to the rated words numbered in `anchors`."""

    anchors: NDArray[np.intp]
    weights: Floats
    intercept: float
    prior_weights: Floats
    sharpness: float | None = None

    def over(self, anchors: NDArray[np.intp]) -> "Fit":
        """The same fit over a sorted superset of its anchors, so that fits can share cosines."""
        weights = np.zeros(len(anchors))
        weights[np.searchsorted(anchors, self.anchors)] = self.weights
        return replace(self, anchors=anchors, weights=weights)

    def predict(self, cosines: Floats, prior: Floats) -> Floats:
        """`cosines` has a column for each anchor."""
        features = cosines if self.sharpness is None else radial(cosines, self.sharpness)
        weights = self.weights.astype(features.dtype)
        return np.asarray(self.intercept + features @ weights + prior @ self.prior_weights)


def select_seeds(ratings: Floats, count: int) -> NDArray[np.intp]:
    """Take the most extreme ratings, each time from the side that brings their sum nearer 0."""
    order = np.argsort(ratings, kind="stable")
    low, high = 0, len(order)
    balance = 0.0
    for _ in range(min(count, len(order))):
        if balance > 0:
            balance += ratings[order[low]]
            low += 1
        else:
            high -= 1
            balance += ratings[order[high]]
    return np.concatenate([order[:low], order[high:]])


def radial(cosines: Floats, sharpness: float) -> Floats:
    """The Gaussian kernel of unit vectors."""
    kernel = cosines - 1
    kernel *= sharpness
    return np.exp(kernel, out=kernel)


def _fit_formula(
    cosines: Floats, ratings: Floats, prior: Floats, count: int, factors: Sequence[float]
) -> list[Fit]:
    """estimate(w) = a_0 + sum of a_i * v(s_i) * S(w, s_i), once for each ridge factor."""
    seeds = select_seeds(ratings, count)
    design = np.hstack([cosines[:, seeds] * ratings[seeds], prior * _PRIOR_GAIN], dtype=np.float64)
    centre = design.mean(axis=0)
    design -= centre
    spectrum, basis = linalg.eigh(design.T @ design, driver="evd")
    # Without the empty directions, a factor of 0 gives the shortest least-squares solution.
    kept = spectrum > spectrum[-1] * 1e-12
    spectrum, basis = spectrum[kept], basis[:, kept]
    projected = basis.T @ (design.T @ ratings)
    solutions = (basis @ (projected / (spectrum + factor)) for factor in factors)
    return [
        Fit(
            seeds,
            a[: len(seeds)] * ratings[seeds],
            float(ratings.mean() - centre @ a),
            a[len(seeds) :] * _PRIOR_GAIN,
        )
        for a in solutions
    ]


def _tune_formula(cosines: Floats, ratings: Floats, prior: Floats, count: int) -> float:
    """Seeds are chosen afresh in each inner fold, since a seed's own rating is a feature."""
    errors = np.zeros(len(_FACTORS))
    folds = np.argsort(np.argsort(ratings, kind="stable")) % _INNER_FOLDS
    for fold in range(_INNER_FOLDS):
        train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        known = cosines[np.ix_(train, train)]
        fits = _fit_formula(known, ratings[train], prior[train], count, list(_FACTORS))
        to_seeds = cosines[np.ix_(test, train[fits[0].anchors])]
        errors += [
            np.sum((fit.predict(to_seeds, prior[test]) - ratings[test]) ** 2) for fit in fits
        ]
    return float(_FACTORS[errors.argmin()])


def _fit_kernel(cosines: Floats, ratings: Floats, prior: Floats, factor: float | None) -> Fit:
    # A straight line through the prior comes first, and the kernel learns what it leaves.
    design = np.column_stack([np.ones(len(ratings)), prior])
    line = np.linalg.lstsq(design, ratings)[0]
    residuals = ratings - design @ line
    sample = slice(None, None, len(ratings) // _TUNING_WORDS + 1)
    factors = _FACTORS if factor is None else np.array([factor])
    sharpness, factor = _tune_kernel(cosines[sample, sample], residuals[sample], factors)
    kernel = radial(cosines.astype(np.float64), sharpness)
    kernel.flat[:: len(kernel) + 1] += factor
    weights = linalg.solve(kernel.T, residuals, assume_a="sym", overwrite_a=True)
    return Fit(np.arange(len(ratings)), weights, float(line[0]), line[1:], sharpness)


def _tune_kernel(cosines: Floats, targets: Floats, factors: Floats) -> tuple[float, float]:
    """Choose by leave-one-out error, which one eigendecomposition gives for every factor."""
    # Some sources put all words close together, so sharpness is relative to their mean distance.
    distance = max(1 - float(cosines.mean()), 1e-3)
    trials = []
    for sharpness in np.divide(_SHARPNESSES, distance).tolist():
        spectrum, basis = linalg.eigh(radial(cosines, sharpness), driver="evd")
        inverses = 1 / (spectrum.clip(min=0)[:, None] + factors)
        errors = basis @ (inverses * (targets @ basis)[:, None]) / (basis**2 @ inverses)
        squares = (errors**2).sum(axis=0)
        trials.append((squares.min(), sharpness, float(factors[squares.argmin()])))
    return min(trials)[1:]
