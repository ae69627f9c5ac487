"""What the step "rate sentences" finds, and the batch that carries it on to the classifier."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intone.data import Sentence

Matrix = NDArray[np.float64]

_VAD, _EMOTIONS, _INTENSITY, _URGENCY = slice(0, 3), slice(3, 10), 10, 11


class Rating(NamedTuple):
    """A row of `features` for each sentence. The properties name its first columns."""

    features: Matrix

    @property
    def vad(self) -> Matrix:
        return self.features[:, _VAD]

    @property
    def emotions(self) -> Matrix:
        """The chance of each of `EMOTIONS`."""
        return self.features[:, _EMOTIONS]

    @property
    def polarities(self) -> Matrix:
        """The chances of the emotions, added up by `POLARITIES`. Surprise counts as neutral."""
        neutral, joy, sadness, anger, fear, surprise, disgust = self.emotions.T
        return np.array([sadness + anger + fear + disgust, neutral + surprise, joy]).T

    @property
    def intensity(self) -> Matrix:
        """How strongly the feeling is expressed, if there is one."""
        return self.features[:, _INTENSITY]

    @property
    def urgency(self) -> Matrix:
        return self.features[:, _URGENCY]


class RatedSentences(list[Sentence]):
    """A batch with its rating, so that a classifier which asks for it costs nothing more."""

    __slots__ = ("_rated", "rating")

    def __init__(self, sentences: Sequence[Sentence], rating: Rating) -> None:
        super().__init__(sentences)
        self._rated = list(sentences)
        self.rating = rating

    @property
    def is_intact(self) -> bool:
        """A plugin may have sorted the list, or changed it otherwise."""
        return self == self._rated

    def __copy__(self) -> "RatedSentences":
        return RatedSentences(self, self.rating)
