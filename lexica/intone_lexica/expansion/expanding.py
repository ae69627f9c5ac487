"""Rates a vocabulary from rated words and their similarities."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from intone_lexica.entries import LONGEST_WORD
from intone_lexica.errors import IntoneError
from intone_lexica.expansion.regression import Fit, Method
from intone_lexica.expansion.similarity import Advance, Points, Similarity
from intone_lexica.files.norms import Norms
from intone_lexica.folding import fold
from intone_lexica.lexicon import FullLexicon, Lexicon
from intone_lexica.ratings import DIMENSIONS

FEWEST_RATED = 10
# The cosines between rated words are held whole: at this size they take 1.6 GB.
MOST_RATED = 20_000
_CELLS_A_BATCH = 1 << 22


@dataclass(frozen=True)
class RatedWords:
    """Norms placed by the similarities, ready to be fitted."""

    norms: Norms
    points: Points
    cosines: NDArray[np.float32]
    prior: NDArray[np.float32]

    @classmethod
    def of(
        cls, norms: Norms, similarities: Sequence[Similarity], transfer: Lexicon | None = None
    ) -> "RatedWords":
        """`transfer` is a lexicon whose estimates serve as further features."""
        if not similarities:
            raise IntoneError("no similarity: give a corpus, vectors or an encoder")
        if len(norms.words) > MOST_RATED:
            raise IntoneError(f"{len(norms.words):,} rated words are over the limit of 20,000")
        points = Points.of(similarities, norms.words)
        if points.covered.sum() < FEWEST_RATED:
            raise IntoneError(
                f"the similarity knows {points.covered.sum()} of the {len(points)} rated words, "
                f"and at least {FEWEST_RATED} are needed: check that both are of one language"
            )
        return cls(norms, points, points.cosines(points), _prior(transfer, norms.words))

    def usable(self, dimension: int) -> NDArray[np.bool_]:
        """The words that are rated on this dimension and that the similarity knows."""
        return self.points.covered & ~np.isnan(self.norms.values[:, dimension])

    def fit(self, method: Method, dimension: int, rows: NDArray[np.intp]) -> Fit:
        """Fit to some of the words. The anchors are numbered among all of them."""
        ratings = self.norms.values[rows, dimension].astype(np.float64)
        fit = method.fit(self.cosines[np.ix_(rows, rows)], ratings, self.prior[rows])
        return replace(fit, anchors=rows[fit.anchors])


def vocabulary_of(similarities: Sequence[Similarity], limit: int | None = None) -> list[str]:
    """The first spelling of each word that the similarities list, up to `limit` words."""
    spellings = _distinct(chain.from_iterable(each.vocabulary for each in similarities))
    words = (word for key, word in spellings.items() if any(map(str.isalpha, key)))
    return list(islice(words, limit))


def expand(
    norms: Norms,
    similarities: Sequence[Similarity],
    *,
    words: Sequence[str] | None = None,
    method: Method | None = None,
    transfer: Lexicon | None = None,
    advance: Advance = lambda done: None,
) -> FullLexicon:
    """Rate `words`, by default all that the similarities list. Rated words keep their ratings.

    A word that no similarity knows gets no entry, and so is estimated from its parts.
    """
    rated = RatedWords.of(norms, similarities, transfer)
    words = vocabulary_of(similarities) if words is None else words
    if not words:
        raise IntoneError("no words to rate: an encoder lists none, so give a list with --words")
    fits = {
        dimension: rated.fit(method or Method(), dimension, rows)
        for dimension in range(len(DIMENSIONS))
        if len(rows := np.flatnonzero(rated.usable(dimension))) >= FEWEST_RATED
    }
    if not fits:
        raise IntoneError(f"no dimension has {FEWEST_RATED} rated words that the similarity knows")
    spellings = _distinct(chain(words, norms.words))
    keys, words = list(spellings), list(spellings.values())
    values = np.full((len(keys), len(DIMENSIONS)), np.nan, np.float32)
    anchors = np.unique(np.concatenate([fit.anchors for fit in fits.values()]))
    anchor_points = rated.points[anchors]
    fits = {dimension: fit.over(anchors) for dimension, fit in fits.items()}
    size = _CELLS_A_BATCH // max(len(anchors), 1000)
    for start in range(0, len(words), size):
        batch = words[start : start + size]
        points = Points.of(similarities, batch)
        cosines, prior = points.cosines(anchor_points), _prior(transfer, batch)
        for dimension, fit in fits.items():
            estimates = np.where(points.covered, fit.predict(cosines, prior), np.nan)
            values[start : start + size, dimension] = estimates
        advance(len(batch))
    places = {key: place for place, key in enumerate(keys)}
    for word, rating in zip(norms.words, norms.values, strict=True):
        if (place := places.get(fold(word))) is not None:
            values[place] = np.where(np.isnan(rating), values[place], rating)
    kept = np.flatnonzero(~np.isnan(values).all(axis=1))
    return FullLexicon.build([keys[place] for place in kept], values[kept])


def _distinct(words: Iterable[str]) -> dict[str, str]:
    spellings: dict[str, str] = {}
    for word in words:
        if 0 < len(key := fold(word)) <= LONGEST_WORD:
            spellings.setdefault(key, word)
    return spellings


def _prior(transfer: Lexicon | None, words: Sequence[str]) -> NDArray[np.float32]:
    if transfer is None:
        return np.zeros((len(words), 0), np.float32)
    values = transfer.rate(words).values
    # Arousal follows the strength of a feeling more than its sign.
    return np.column_stack([values, np.abs(values[:, 0])])
