"""From a model's chances to labels. Doubt reads as `neutral`, or as `general`."""

import numpy as np

from intone.classify.emotion import likeliest_emotions
from intone.data import EMOTIONS, Prediction
from intone.rate import GENERAL, TOPICS
from intone.rate.arithmetic import Matrix

_FAINT_VALENCE = 0.1  # so near to 0 it is on neither side
_TOPIC_NAMES = np.array([*TOPICS, GENERAL], object)


def polarity_predictions(
    shares: Matrix, valence: Matrix, threshold: float | None = None
) -> list[Prediction]:
    """A feeling is named only if the valence is on its side and its chance above the threshold.

    By default it must be likelier than not.
    """
    least = 0.5 if threshold is None else threshold

    def decided(valence: float, negative: float, neutral: float, positive: float) -> Prediction:
        if valence > _FAINT_VALENCE and positive > least:
            return Prediction("positive", positive)
        if valence < -_FAINT_VALENCE and negative > least:
            return Prediction("negative", negative)
        return Prediction("neutral", neutral)

    return list(map(decided, valence.tolist(), *shares.T.tolist()))


def feeling_predictions(feelings: Matrix) -> list[Prediction]:
    """Whole predictions from the columns of `intone.rate.blended`."""
    labelled = polarity_predictions(feelings[:, 3:6], feelings[:, 0])
    labels, confidences = [each.label for each in labelled], [each.confidence for each in labelled]
    emotions, chances = likeliest_emotions(feelings[:, 6:13], labels, confidences)
    return [
        Prediction(label, sure, v, a, d, EMOTIONS[emotion], intensity, chance, urgency)
        for label, sure, (v, a, d, *_, intensity, urgency), emotion, chance in zip(
            labels, confidences, feelings.tolist(), emotions.tolist(), chances.tolist(), strict=True
        )
    ]


def topic_predictions(shares: Matrix, threshold: Matrix | float) -> list[Prediction]:
    """The likeliest topic, or `general` if its probability is below the threshold."""
    top = shares.max(axis=1)
    sure = top >= threshold
    names = _TOPIC_NAMES[np.where(sure, shares.argmax(axis=1), len(TOPICS))]
    return list(map(Prediction, names.tolist(), np.where(sure, top, 1 - top).tolist()))
