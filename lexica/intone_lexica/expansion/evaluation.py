"""How well a method rates words that it has not seen."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intone_lexica.errors import IntoneError
from intone_lexica.expansion.expanding import FEWEST_RATED, RatedWords
from intone_lexica.expansion.regression import Floats, Method
from intone_lexica.ratings import DIMENSIONS
from intone_lexica.storage import atomic_write

# For each estimator and number of seeds, the score of each dimension.
Curves = dict[str, dict[int, dict[str, "Score"]]]


class Score(NamedTuple):
    """Pearson's r, the share of right signs, and the number of words behind them."""

    r: float
    accuracy: float
    words: int


def score(estimates: Floats, ratings: Floats) -> Score:
    """Words with no rating are left out. One rated exactly neutral has no sign to get right."""
    rated = ~np.isnan(ratings)
    estimates, ratings = estimates[rated], ratings[rated]
    varied = np.ptp(estimates) > 0 and np.ptp(ratings) > 0
    right = ((estimates > 0) == (ratings > 0))[ratings != 0]
    return Score(
        float(np.corrcoef(estimates, ratings)[0, 1]) if varied else 0.0,
        float(right.mean()) if len(right) else 0.0,
        len(ratings),
    )


def cross_validate(
    rated: RatedWords, method: Method | None = None, folds: int | None = None
) -> dict[str, Score]:
    """Score each rated dimension. By default the folds are those of the norms, or else 10.

    Seeds and settings are chosen within each training fold. Words that the similarity does not
    know count too, at the mean rating of the training fold.
    """
    size = len(rated.norms.words)
    if folds is None and "fold" in rated.norms.notes:
        fold_of = np.unique(rated.norms.notes["fold"], return_inverse=True)[1]
    else:
        fold_of = np.random.default_rng(0).permutation(size) % (folds or 10)
    if fold_of.max() < 1:
        raise IntoneError("cross-validation needs at least 2 folds")
    return {
        name: score(_held_out(rated, method or Method(), at, fold_of), rated.norms.values[:, at])
        for at, name in enumerate(DIMENSIONS)
        if rated.usable(at).sum() >= FEWEST_RATED
    }


def _held_out(
    rated: RatedWords, method: Method, dimension: int, fold_of: NDArray[np.integer]
) -> Floats:
    estimates = np.zeros(len(fold_of))
    for fold in np.unique(fold_of):
        train = np.flatnonzero(rated.usable(dimension) & (fold_of != fold))
        if len(train) < FEWEST_RATED // 2:
            raise IntoneError(f"one fold leaves only {len(train)} words to train on")
        test = np.flatnonzero(rated.points.covered & (fold_of == fold))
        fit = rated.fit(method, dimension, train)
        estimates[fold_of == fold] = rated.norms.values[train, dimension].mean()
        estimates[test] = fit.predict(rated.cosines[np.ix_(test, fit.anchors)], rated.prior[test])
    return estimates.clip(-1, 1)


def seed_curves(
    rated: RatedWords,
    counts: Sequence[int],
    folds: int | None = None,
    factor: float | None = None,
) -> Curves:
    """Cross-validate least squares and ridge at each number of seeds."""
    return {
        name: {count: cross_validate(rated, Method(name, count, factor), folds) for count in counts}
        for name in ("least-squares", "ridge")
    }


def check_plot(path: str | os.PathLike[str]) -> str:
    """Return the image format that `path` names, so that a bad one is refused before the work."""
    try:
        from matplotlib.backend_bases import FigureCanvasBase
    except ImportError:
        raise IntoneError("a plot needs an extra: pip install 'intone[plot]'") from None
    image_format = Path(path).suffix.lstrip(".").lower()
    if image_format not in FigureCanvasBase.get_supported_filetypes():
        raise IntoneError(f"cannot draw {path}: end its name in .png, .svg or .pdf")
    return image_format


def plot_curves(
    curves: Mapping[str, Mapping[int, Mapping[str, Score]]], path: str | os.PathLike[str]
) -> None:
    """Draw r and sign accuracy against the number of seeds, a column for each dimension."""
    image_format = check_plot(path)
    from matplotlib.figure import Figure

    dimensions = list({name: None for c in curves.values() for s in c.values() for name in s})
    figure = Figure(figsize=(4 * len(dimensions), 6), layout="constrained")
    axes = figure.subplots(2, len(dimensions), sharex=True, squeeze=False)
    for (top, bottom), dimension in zip(axes.T, dimensions, strict=True):
        for estimator, curve in curves.items():
            scores = [each[dimension] for each in curve.values()]
            top.plot(list(curve), [each.r for each in scores], "o-", label=estimator)
            bottom.plot(list(curve), [100 * each.accuracy for each in scores], "o-")
        top.set(title=dimension, ylabel="r")
        bottom.set(xlabel="seeds", ylabel="sign accuracy, %")
    axes[0, 0].legend()
    with atomic_write(path) as file:
        figure.savefig(file, format=image_format)
