"""Names each sentence's emotion, among those that its label allows."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from intone.data import EMOTIONS
from intone.rate.arithmetic import Matrix
from intone.rate.lexicon_mean import columns_of
from intone.rate.rating import VAD, Rating

_LEAST_SURPRISE = 0.3
_UNSEEN = 0.15
_NEGATIVE = ("sadness", "anger", "fear", "disgust")
AGREEING = {
    "negative": (*_NEGATIVE, "surprise"),
    "neutral": ("neutral", "surprise"),
    "positive": ("joy", "surprise"),
}
"""The emotions that go with each sentiment label."""

_SIDES = {label: side for side, label in enumerate(AGREEING)}
_SURPRISE = EMOTIONS.index("surprise")
_OWN = np.array([[each in names for each in EMOTIONS] for names in AGREEING.values()], float)
_OWN[:, _SURPRISE] = 0
_NEUTRAL = _SIDES["neutral"]
_NO_SIDE = -1


def likeliest_emotions(
    chances: Matrix, labels: Sequence[str], confidences: Sequence[float]
) -> tuple[NDArray[np.intp], Matrix]:
    """The place of each sentence's emotion in `EMOTIONS`, and its chance.

    A sentiment label says how likely its side is, and `chances` divide that among its emotions.
    Where no such label decides, a side is taken only if it is likelier than not.
    """
    listed = list(map(_SIDES.get, labels, repeat(_NO_SIDE)))
    sides, surprise = np.array(listed), chances[:, _SURPRISE]
    sure = np.array(confidences) * (1.0 - surprise)
    if _NO_SIDE in listed:
        weights = (chances[:, None] * _OWN).sum(axis=2)
        likely = np.where(weights.max(axis=1) > 0.5, weights.argmax(axis=1), _NEUTRAL)
        sure = np.where(sides == _NO_SIDE, weights[np.arange(len(likely)), likely], sure)
        sides = np.where(sides == _NO_SIDE, likely, sides)
    own = (chances + 1e-9) * _OWN.take(sides, axis=0)
    best = own.argmax(axis=1)
    chance = own[np.arange(len(best)), best] / np.add.reduce(own, axis=1) * sure
    if len(surprised := (surprise > np.maximum(chance, _LEAST_SURPRISE)).nonzero()[0]):
        best[surprised], chance[surprised] = _SURPRISE, surprise[surprised]
    return best, chance


def follow_given_vad(rating: Rating, vad: Matrix) -> Rating:
    """The rating, after a classifier has given its own VAD. NaN marks what it left out."""
    given = ~np.isnan(vad)
    columns = rating.columns.copy()
    np.copyto(columns[:, VAD], vad, where=given)
    changed = Rating(columns)
    rows = given[:, :2].any(axis=1)
    changed.emotions[rows] += Rating(columns_of(changed.vad[rows])).emotions
    changed.emotions[rows] /= 2
    changed.intensity[rows] = np.maximum(np.abs(columns[rows, 0]), columns[rows, 1])
    return changed


def overruled(rating: Rating, labels: Sequence[str]) -> list[int]:
    """Which sentences are labelled with a feeling that the rating does not find in them."""
    chances, sides = rating.polarities.data, map(_SIDES.get, labels, repeat(_NEUTRAL))
    return [place for place, side in enumerate(sides) if chances[place, side] < _UNSEEN]
