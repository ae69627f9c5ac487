"""MaxEnt: multinomial logistic regression."""

from collections.abc import Sequence

from intone.affect import classify
from intone.data import Prediction, Sentence


class MaxEnt:
    """Until it is fitted, the shipped model of each sentence's language."""

    def __init__(self, task: str = "sentiment") -> None:
        self.task = task

    def predict(self, sentences: Sequence[Sentence]) -> list[Prediction]:
        return classify(sentences, self.task)
