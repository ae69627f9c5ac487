"""What the step "rate sentences" finds, and the batch that carries it on to the classifier."""

from collections.abc import Sequence
from typing import NamedTuple

from intone.data import Sentence
from intone.rate.arithmetic import Matrix
from intone.words.word_table import Tokenized, Tokens

POLARITIES = ("negative", "neutral", "positive")

VAD, POLARITY, EMOTION = slice(0, 3), slice(3, 6), slice(6, 13)
INTENSITY, URGENCY, GRAVITY = 13, 14, 15
NO_FEELING = (0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, *(0.0,) * 9)


class Rating(NamedTuple):
    """A row for each sentence. The properties name the columns."""

    columns: Matrix

    @property
    def vad(self) -> Matrix:
        return self.columns[:, VAD]

    @property
    def polarities(self) -> Matrix:
        """The chance of each of `POLARITIES`."""
        return self.columns[:, POLARITY]

    @property
    def emotions(self) -> Matrix:
        """The chance of each of `EMOTIONS`."""
        return self.columns[:, EMOTION]

    @property
    def intensity(self) -> Matrix:
        """How strongly the feeling is expressed, if there is one."""
        return self.columns[:, INTENSITY]

    @property
    def urgency(self) -> Matrix:
        """The chance that the sentence is an alarm or an urgent command."""
        return self.columns[:, URGENCY]

    @property
    def gravity(self) -> Matrix:
        """The chance that cheer would be out of place, however pleasant the words."""
        return self.columns[:, GRAVITY]


class RatedSentences(Tokenized):
    """A batch with its rating, so that a classifier which asks for it costs nothing more."""

    __slots__ = ("rating",)

    def __init__(
        self, sentences: Sequence[Sentence], rating: Rating, groups: Sequence[Tokens] = ()
    ) -> None:
        super().__init__(sentences, groups)
        self.rating = rating

    def __copy__(self) -> "RatedSentences":
        return RatedSentences(self, self.rating, self.groups)
