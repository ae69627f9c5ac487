"""Names each sentence's emotion, among those that its label allows."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from intone.data import EMOTIONS

_NEGATIVE = ("sadness", "anger", "fear", "disgust")
AGREEING = {
    "negative": (*_NEGATIVE, "surprise"),
    "neutral": ("neutral", "surprise"),
    "positive": ("joy", "surprise"),
}
"""The emotions that go with each sentiment label."""

_SIDES = {label: side for side, label in enumerate(AGREEING)}
_ALLOWED = np.array([[each in names for each in EMOTIONS] for names in AGREEING.values()], float)
_OWN = _ALLOWED * [each != "surprise" for each in EMOTIONS]
_NEUTRAL = _SIDES["neutral"]
_NO_SIDE = -1


def likeliest_emotions(
    chances: NDArray[np.float64], labels: Sequence[str]
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """The place of each sentence's emotion in `EMOTIONS`, and its chance.

    Where no sentiment label decides, a side is taken only if it is likelier than not.
    """
    listed = [_SIDES.get(label, _NO_SIDE) for label in labels]
    sides = np.array(listed)
    if _NO_SIDE in listed:
        weights = (chances[:, None] * _OWN).sum(axis=2)
        likely = np.where(weights.max(axis=1) > 0.5, weights.argmax(axis=1), _NEUTRAL)
        sides = np.where(sides == _NO_SIDE, likely, sides)
    allowed = (chances + 1e-9) * _ALLOWED[sides]
    return allowed.argmax(axis=1), allowed.max(axis=1)
