"""An intone classifier that tells questions from statements."""

from collections.abc import Sequence

import intone
from intone.hookspecs import Register


class Questions:
    def __init__(self, arousal: float = 0.4) -> None:  # --option arousal=0.8
        self.arousal = arousal

    def predict(self, sentences: Sequence[intone.Sentence]) -> list[intone.Prediction]:
        return [
            intone.Prediction("question", 1.0, arousal=self.arousal)
            if "?" in sentence.text
            else intone.Prediction("neutral", 1.0)
            for sentence in sentences
        ]


@intone.hookimpl
def register_classifiers(register: Register) -> None:
    register("questions", Questions)
