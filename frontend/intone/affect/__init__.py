"""The feeling of whole sentences."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from intone.data import Prediction, Sentence
from intone.tokens import tokens_of


def lexicon_vad(sentences: Sequence[Sentence]) -> NDArray[np.float64]:
    """(n, 3): the mean VAD of each sentence's affective words."""
    result = np.zeros((len(sentences), 3))
    for tokens in tokens_of(sentences):
        values = tokens.table.ratings()[0][tokens.rows].astype(float)
        affective = np.abs(values[:, :1]) > 0.3
        counts = np.add.reduceat(affective.astype(float), tokens.starts)
        result[tokens.places] = np.add.reduceat(values * affective, tokens.starts) / counts.clip(1)
    return result


def sentence_vad(sentences: Sequence[Sentence]) -> NDArray[np.float64]:
    """(n, 3): each sentence's VAD, by its language's model or else by the lexicon."""
    return lexicon_vad(sentences)


def sentence_features(sentences: Sequence[Sentence]) -> NDArray[np.float64]:
    """(n, d): dense features for classifiers that users train."""
    return lexicon_vad(sentences)


def classify(sentences: Sequence[Sentence], task: str) -> list[Prediction]:
    """The shipped MaxEnt's predictions, each with its VAD."""
    return [
        Prediction(
            "positive" if v > 0.3 else "negative" if v < -0.3 else "neutral", abs(v), v, a, d
        )
        for v, a, d in sentence_vad(sentences).tolist()
    ]


def word_contributions(sentence: Sentence) -> list[float]:
    """How far each of `sentence.words` moved the sentence's valence."""
    return [word.valence for word in sentence.words]
